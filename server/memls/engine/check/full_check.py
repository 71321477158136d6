"""Checking all that a workspace has left to check, for a command that waits for the result."""

from memls.checking.checker import Checker
from memls.checking.store_wide import StoreWideChecker
from memls.checking.workers import Status, check_in_parallel, counting
from memls.engine.workspace.workspace import Workspace

_LARGE = 600
"""From this many files on, it pays to write the cache for an operation."""


def check_all(workspace: Workspace, status: Status, store_wide: bool, wants_infos: bool = False) -> None:
    for checker in workspace.checkers.values():
        stages = checker.stages(wants_infos)
        check_in_parallel(checker, workspace.host, stages, status=status)
        _finish(checker, stages if store_wide else [], status)


def _finish(checker: Checker, stages: list[StoreWideChecker], status: Status) -> None:
    for _ in counting("Reading", range(checker.store.unread), status):
        checker.store.read_one()
    for _ in counting("Checking", range(len(checker.dirty)), status):
        checker.step()
    while checker.has_work():
        checker.step()
    for stage in stages:
        for _ in counting("Comparing", range(len(stage.without_fingerprint) + len(stage.dirty)), status):
            checker.store_wide_step(stage)


def warm_up(workspace: Workspace, status: Status) -> None:
    """Check large stores before an operation, which then parses only what it touches, and cache the result."""
    if any(len(store.files) >= _LARGE for store in workspace.stores):
        check_all(workspace, status, store_wide=False)
        workspace.save_caches()

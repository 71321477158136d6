"""Checking all that a workspace has left to check, for a command that waits for the result."""

from memls.checking.checker import Checker
from memls.checking.workers import Status, check_in_parallel, counting
from memls.engine.workspace.workspace import Workspace
from memls.store.repository import history_of

_LARGE = 600
"""From this many files on, it pays to start worker processes, and to write the cache for an operation."""


def check_all(workspace: Workspace, status: Status, store_wide: bool) -> None:
    for checker in workspace.checkers.values():
        if len(checker.dirty) >= _LARGE:
            if history := history_of(checker.store):
                status("Reading the git history")
                history.load()  # Otherwise each worker would read it.
            check_in_parallel(checker, workspace.host, status=status)
        _finish(checker, status, store_wide)


def _finish(checker: Checker, status: Status, store_wide: bool) -> None:
    for _ in counting("Reading", range(checker.store.unread), status):
        checker.store.read_one()
    for _ in counting("Checking", range(len(checker.dirty)), status):
        checker.step()
    checker.all_findings()
    if store_wide:
        steps = len(checker.store_wide.without_fingerprint) + len(checker.store_wide.dirty)
        for _ in counting("Comparing", range(steps), status):
            checker.store_wide_step()


def warm_up(workspace: Workspace, status: Status) -> None:
    """Check large stores before an operation, which then parses only what it touches, and cache the result."""
    if any(len(store.files) >= _LARGE for store in workspace.stores):
        check_all(workspace, status, store_wide=False)
        workspace.save_caches()

"""Handing each store the history of its project, and saying what could not be read or kept."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from threading import Thread
from typing import NamedTuple

from memls.agents.claude_memory import is_in_claude_projects
from memls.checking.checker import Checker
from memls.drift.history import GitHistory
from memls.model.host import repository_of
from memls.store import keys
from memls.system.cache_files import take_write_failure
from memls.system.folders import cache_folder
from memls.system.git.failures import FETCH_ALL, has_failed, take_failures
from memls.text.prose import list_first_few

_RULES = ("code-drift", "dead-evidence", "broken-link", "broken-import", "index-dangling", "relative-date")
_NO_COMMITS = "has no commits"


class Notice(NamedTuple):
    message: str
    is_failure: bool = False
    """Whether git refused or failed, so that a strict check must not pass."""
    is_expected: bool = False
    """Whether this is only how every repository starts, which is no reason to interrupt anyone."""


def histories_for(
    checkers: Iterable[Checker], uses_cache: bool, revision: str = "", begun: Iterable[GitHistory] = ()
) -> Iterator[tuple[Checker, GitHistory]]:
    """A History for each store that needs one, shared within a repository. It is new unless it is among `begun`."""
    made = {history.repository: history for history in begun}
    for checker in checkers:
        store = checker.store
        is_wanted = any(store.settings.levels.get(name) != "off" for name in _RULES)
        if is_wanted and store.project and (repository := repository_of(store.host, store.project)):
            yield checker, made.setdefault(repository, GitHistory(repository, uses_cache, revision))


def take_notices(checkers: Collection[Checker]) -> list[Notice]:
    """What the checks since the last call could not see or keep, each with its cause and its remedy."""
    gaps = dict.fromkeys(notice for checker in checkers for notice in _gaps(checker))
    stores = [checker.store for checker in checkers]
    projects = (repository_of(store.host, store.project) for store in stores if store.project)
    failures = take_failures(set(filter(None, (*projects, *(store.repository for store in stores)))))
    lost = "Until then, `code-drift` and the other checks that ask git are incomplete."
    notices = [*(Notice(f"{failure} {lost}", is_failure=True) for failure in failures), *gaps]
    if alone := [checker.store.root for checker in checkers if _lacks_its_project(checker)]:
        subject = f"The project of {list_first_few(alone)}"
        notices.append(Notice(f"{subject} was not found, so its notes were not compared with the code."))
    if cause := take_write_failure(cache_folder()):
        remedy = "Make that folder writable, or set XDG_CACHE_HOME to one that is."
        notices.append(
            Notice(f"The cache in {cache_folder()} cannot be written ({cause}), so each run starts afresh. {remedy}")
        )
    return notices


def _lacks_its_project(checker: Checker) -> bool:
    is_alone = is_in_claude_projects(checker.store.root) and not checker.store.layout.project
    return is_alone and bool(checker.store_wide.dependencies.dependents_of([keys.HISTORY]))


def _gaps(checker: Checker) -> Iterator[Notice]:
    """How the history falls short, if a note of this store cites code."""
    history = checker.store.history
    if not checker.store_wide.dependencies.dependents_of([keys.HISTORY]):
        return

    if not isinstance(history, GitHistory):
        return
    effect = "so `code-drift` cannot see all that the code has lost."
    if history.gap == _NO_COMMITS:
        yield Notice(f"The repository {history.gap}, {effect}", is_expected=True)
    elif history.gap:
        yield Notice(f"The repository {history.gap}, {effect} `git fetch --unshallow` gets the rest.")
    if history.lacks_blobs:
        yield Notice(f"The repository is a partial clone, and lacks some versions of its files, {effect} {FETCH_ALL}")


def renew_histories(
    checkers: Iterable[Checker], uses_cache: bool, revision: str = "", begun: Iterable[GitHistory] = ()
) -> None:
    for checker, history in histories_for(checkers, uses_cache, revision, begun):
        checker.set_history(history)
        if has_failed(checker.store.repository):
            checker.invalidate([keys.GIT])


@contextmanager
def asking_git_meanwhile(repository: str | None, uses_cache: bool) -> Iterator[list[GitHistory]]:
    """Let `git status` run during the block. In a large repository it takes a fifth of a warm check."""
    begun = [GitHistory(repository, uses_cache)] if repository else []
    asking = Thread(target=lambda: [history.state_in_git for history in begun])
    asking.start()
    try:
        yield begun
    finally:
        asking.join()

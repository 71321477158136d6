"""Handing each store the history of its project."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Thread

from memls.cache.history import GitHistory
from memls.checking.checker import Checker
from memls.model.host import repository_of
from memls.store.store import Store

_RULES = ("code-drift", "dead-evidence")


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


def history_gaps(stores: Iterable[Store]) -> Iterator[str]:
    """A sentence for each repository whose notes cite code, and whose history is not whole."""
    asked = (store.history for store in stores if store.history and store.history_state is not None)
    for gap in dict.fromkeys(history.gap for history in asked if history.gap):
        remedy = " `git fetch --unshallow` gets the rest." * ("shallow" in gap)
        yield f"The repository {gap}, so `code-drift` cannot see all that the code has lost.{remedy}"


def renew_histories(
    checkers: Iterable[Checker], uses_cache: bool, revision: str = "", begun: Iterable[GitHistory] = ()
) -> None:
    for checker, history in histories_for(checkers, uses_cache, revision, begun):
        checker.set_history(history)


@contextmanager
def asking_git_meanwhile(repository: str | None, uses_cache: bool) -> Iterator[list[GitHistory]]:
    """Let `git status` run during the block. In a large repository it takes a fifth of a warm check."""
    begun = [GitHistory(repository, uses_cache)] if repository else []
    asking = Thread(target=lambda: [history.state for history in begun])
    asking.start()
    try:
        yield begun
    finally:
        asking.join()

"""Following a claim back through the versions of the files that could bear it out."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from typing import TypeVar, TypeVarTuple
from weakref import WeakKeyDictionary

from memls.drift.claims import first_without
from memls.model.entry import digest
from memls.model.history import History, Loss
from memls.text.patterns import regex

_Arguments = TypeVarTuple("_Arguments")
_Answer = TypeVar("_Answer")

_MOST_FILES = 200
_ASIDE = regex(
    r"(?i)(?:^|/)(?:_*tests?_*|specs?|e2e|testdata|_*fixtures?_*|_*mocks?_*|examples?|samples?|node_modules|vendor)/"
    r"|(?:^|/)(?:test_|conftest)|[._-](?:tests?|spec|stories)[./]|(?-i:Tests?\.\w+$)"
)


def once_per_history(
    ask: Callable[[History, *_Arguments], _Answer],
) -> Callable[[History, *_Arguments], _Answer]:
    """A History never changes, so an answer is kept for as long as it lives."""
    answers: WeakKeyDictionary[History, dict[object, _Answer]] = WeakKeyDictionary()

    @wraps(ask)
    def remembering(history: History, /, *arguments: *_Arguments) -> _Answer:
        known = answers.setdefault(history, {})
        if arguments not in known:
            known[arguments] = ask(history, *arguments)
        return known[arguments]

    return remembering


def is_aside(path: str) -> bool:
    """Whether a file belongs to a test, an example or a library, whose values are not the project's."""
    return bool(_ASIDE.search(path))


def nearest_the_root(files: Iterable[str]) -> list[str]:
    """The project's own files come first, and a repository with thousands is not read whole."""
    return sorted(files, key=distance_from_the_root)[:_MOST_FILES]


def distance_from_the_root(path: str) -> tuple[bool, int, str]:
    return is_aside(path), path.count("/"), path


def last_loss(history: History, files: Iterable[str], claim: str, holds: Callable[[str, str], bool]) -> Loss | None:
    """The change since which none of these files has passed `holds`, which takes a path and a text.

    `claim` stands for that test, so that the answer can be kept.
    """

    def end(path: str) -> tuple[str, str, str] | None:
        version = first_without(history, path, partial(holds, path))
        return (version.commit, version.day, path) if version else None

    questions = {path: (history.head, claim, path, digest(history.text(path))) for path in files}
    ends = (history.remembered(question, partial(end, path)) for path, question in questions.items())
    losses = [Loss(*found) for found in ends if found]
    return max(losses, key=lambda loss: (not loss.commit, loss.day), default=None)

"""Finding the notes that a new memory may contradict."""

from collections.abc import Iterator
from typing import NamedTuple

from memls.operations.revise import statements
from memls.operations.shaping import points
from memls.store.closest import closest
from memls.store.similarity import figures_and_signs, terms
from memls.store.store import Store
from memls.text.prose import plain
from memls.trust.lineage import is_withheld

_COMPARED = 20
_MOST_NAMED = 3
_SHARED = 0.6


class Opposing(NamedTuple):
    path: str
    statement: str


def opposing_notes(store: Store, text: str) -> list[Opposing]:
    """The entries with a sentence on the same subject as one of `text`, but with another value or a denial."""
    claims = [plain(point) for point in points(text)]

    def search() -> Iterator[Opposing]:
        for path, _ in closest(store, text, _COMPARED, floor=0):
            entry = store.entry(path)
            stated = [words for _, words in statements(entry)] + [
                entry.value("description", "summary"),
                entry.facts.title,
            ]
            other = next((each for each in stated if any(_differs(claim, each) for claim in claims)), None)
            if other and not entry.secrets and not is_withheld(store, entry):
                yield Opposing(path, other)

    return list(search())[:_MOST_NAMED]


def _differs(claim: str, other: str) -> bool:
    """A sentence that only says more than the other is no conflict."""
    ours, theirs = set(terms(claim)), set(terms(other))
    shared = len(ours & theirs)
    if shared < max(2, _SHARED * min(len(ours), len(theirs)), _SHARED / 2 * max(len(ours), len(theirs))):
        return False
    return (
        bool(ours - theirs and theirs - ours)
        or _is_denial(claim) != _is_denial(other)
        or (ours == theirs and figures_and_signs(claim) != figures_and_signs(other))
    )


def _is_denial(sentence: str) -> bool:
    return any(map(str.isalpha, figures_and_signs(sentence)))

"""Finding the notes that a new memory may contradict."""

from collections.abc import Iterator
from itertools import chain, islice
from math import ceil
from typing import NamedTuple

from memls.compare.closest import closest, live_texts
from memls.compare.similarity import figures_and_signs, terms
from memls.operations.notes.revise import statements
from memls.operations.notes.shaping import points
from memls.store.store import Store
from memls.text.prose import plain
from memls.trust.lineage import is_withheld

_NEAREST = 20
_MOST_NAMED = 3
_SHARED = 0.6


class Opposing(NamedTuple):
    path: str
    statement: str


def opposing_notes(store: Store, text: str) -> list[Opposing]:
    """The entries with a sentence on the same subject as one of `text`, but with another value or a denial."""
    claims, live = [plain(point) for point in points(text)], live_texts(store)
    subjects = [set(terms(claim)) for claim in claims]
    holders = (path for words in subjects for path in live.holding_together(words, _least_shared(len(words))))
    nearest = (match.path for match in closest(store, text, _NEAREST, floor=0))

    def search() -> Iterator[Opposing]:
        for path in dict.fromkeys(chain(nearest, holders)):
            entry = store.entry(path)
            stated = [words for _, words in statements(entry)] + [
                entry.value("description", "summary"),
                entry.facts.title,
            ]
            other = next((each for each in stated if any(_differs(claim, each) for claim in claims)), None)
            if other and not entry.secrets and not is_withheld(store, entry):
                yield Opposing(path, other)

    return list(islice(search(), _MOST_NAMED))


def _least_shared(term_count: int) -> int:
    """How many of a sentence's terms another must have to be on the same subject."""
    return max(2, ceil(_SHARED / 2 * term_count))


def _differs(claim: str, other: str) -> bool:
    """A sentence that only says more than the other is no conflict."""
    ours, theirs = set(terms(claim)), set(terms(other))
    shared = len(ours & theirs)
    if shared < max(_SHARED * min(len(ours), len(theirs)), _least_shared(max(len(ours), len(theirs)))):
        return False
    return (
        bool(ours - theirs and theirs - ours)
        or _is_denial(claim) != _is_denial(other)
        or (ours == theirs and figures_and_signs(claim) != figures_and_signs(other))
    )


def _is_denial(sentence: str) -> bool:
    return any(map(str.isalpha, figures_and_signs(sentence)))

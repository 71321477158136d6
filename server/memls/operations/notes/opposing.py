"""Finding the notes that a new memory may contradict."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from memls.compare.closest import closest, live_texts
from memls.compare.conflict import Strength, conflict, least_shared
from memls.compare.similarity import terms
from memls.compare.statements import read_statement
from memls.operations.notes.revise import statements
from memls.operations.notes.shaping import points
from memls.store.store import Store
from memls.text.prose import plain
from memls.trust.lineage import is_withheld

_NEAREST = 20
_MOST_NAMED = 3


class Opposing(NamedTuple):
    path: str
    statement: str


def opposing_notes(store: Store, text: str) -> list[Opposing]:
    """The entries with a sentence on the same subject as one of `text`, but with another value or a denial."""
    claims, live = [read_statement(plain(point)) for point in points(text)], live_texts(store)
    holders = (path for claim in claims for path in live.holding_together(claim.terms, least_shared(len(claim.terms))))
    nearest = (match.path for match in closest(store, text, _NEAREST, floor=0))

    def is_opposed(words: str) -> bool:
        # Reading a statement takes several times as long as finding its terms.
        held = set(terms(words))
        near = (claim for claim in claims if len(claim.terms & held) >= 2)
        return any(conflict(claim, read_statement(words)).strength >= Strength.POSSIBLE for claim in near)

    def search() -> Iterator[Opposing]:
        for path in dict.fromkeys(chain(nearest, holders)):
            entry = store.entry(path)
            stated = [
                *(words for _, words in statements(entry)),
                entry.value("description", "summary"),
                entry.facts.title,
            ]
            other = next(filter(is_opposed, stated), None)
            if other and not entry.secrets and not is_withheld(store, entry):
                yield Opposing(path, other)

    return list(islice(search(), _MOST_NAMED))

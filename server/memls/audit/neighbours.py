"""Which notes are about the same thing. Only notes that share a rare word are ever compared."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest

from memls.audit.notes import AuditedNote
from memls.compare.similarity import Rarity, cosine

Pair = tuple[AuditedNote, AuditedNote]

_NEAREST = 8
_MOST_HOLDERS = 50
_TELLING_WORDS = 40
_WEIGHT_OF_CROWDING = 0.35
_UNRELATED_COSINE = 0.35
"""The embedding model gives about this much to any two notes of one project."""


def pair_of(one: AuditedNote, other: AuditedNote) -> Pair:
    return (one, other) if one.path < other.path else (other, one)


class Neighbours:
    def __init__(
        self, notes: list[AuditedNote], rarity: Rarity, by_meaning: Iterable[tuple[AuditedNote, AuditedNote, float]]
    ) -> None:
        self._vectors = {note: rarity.vector(note.words) for note in notes}
        self.meaning = {pair_of(one, other): nearness for one, other, nearness in by_meaning}
        self._known: dict[Pair, float] = {}
        self.pairs = list(dict.fromkeys((*self._sharing_rare_words(rarity), *self.meaning)))
        """Each note with its nearest few."""
        self._closest: dict[AuditedNote, float] = defaultdict(float)
        for pair in self.pairs:
            for note in pair:
                self._closest[note] = max(self._closest[note], self.similarity(*pair))

    def relative_similarity(self, one: AuditedNote, other: AuditedNote) -> float:
        """Like `similarity`, but higher where neither note has a closer one. A crowded subject then hides no other."""
        closeness = self.similarity(one, other)
        return closeness / (self._closest[one] * self._closest[other]) ** _WEIGHT_OF_CROWDING if closeness else 0.0

    def similarity(self, one: AuditedNote, other: AuditedNote) -> float:
        """How much two notes are about the same thing, from 0 to 1."""
        pair = pair_of(one, other)
        if pair not in self._known:
            by_words = cosine(self._vectors[one], self._vectors[other])
            by_meaning = (self.meaning.get(pair, 0.0) - _UNRELATED_COSINE) / (1 - _UNRELATED_COSINE)
            self._known[pair] = max(by_words, (by_words + by_meaning) / 2)
        return self._known[pair]

    def _sharing_rare_words(self, rarity: Rarity) -> Iterable[Pair]:
        holders: dict[str, list[tuple[AuditedNote, float]]] = defaultdict(list)
        for note, vector in self._vectors.items():
            for word, weight in vector.items():
                if 1 < rarity.holders[word] <= _MOST_HOLDERS:
                    holders[word].append((note, weight))
        for note, vector in self._vectors.items():
            shared: dict[AuditedNote, float] = defaultdict(float)
            for word in nlargest(_TELLING_WORDS, sorted(vector.keys() & holders.keys()), key=vector.__getitem__):
                for other, weight in holders[word]:
                    shared[other] += vector[word] * weight
            shared.pop(note, None)
            yield from (pair_of(note, other) for other in nlargest(_NEAREST, shared, key=shared.__getitem__))

"""Finding the entries that are most like a text."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache
from heapq import nlargest
from typing import NamedTuple

from memls.compare.similarity import content_of, terms
from memls.store.store import Store

MOST_COMPARED = 300
"""In a store with more live entries, only those that hold the text's rarest words are parsed and compared."""

_SHORTLIST = 60
_SAMPLE = 100
_PROBES = 16
_SAMPLED_LENGTH = 5000
_NEAR_IN_MEANING = 0.65


class Match(NamedTuple):
    path: str
    score: float
    """How alike the texts are, from 0 to 1."""


class LiveTexts:
    """The live entries of a store as plain text, which is far quicker to search than to parse."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.paths = [path for path, facts in store.all_facts() if facts.is_live and not facts.is_quarantined]
        self._holding: dict[str, list[str]] = {}

    @cached_property
    def texts(self) -> dict[str, bytes]:
        return {path: _folded(self._store.text(path)) for path in self.paths}

    def holding(self, part: str) -> list[str]:
        """The entries that have `part` anywhere in their text, in any letter case."""
        if part not in self._holding:
            wanted = _folded(part)
            self._holding[part] = [path for path, text in self.texts.items() if wanted in text]
        return self._holding[part]

    def holding_together(self, stems: set[str], least: int) -> list[str]:
        """The entries with a paragraph that may have `least` of these terms, those with the most of them first."""
        parts = [_folded(_as_written(stem)) for stem in stems]
        counts = Counter(path for stem in stems for path in self.holding(_as_written(stem)))

        def has_paragraph(path: str) -> bool:
            return any(sum(part in block for part in parts) >= least for block in self.texts[path].split(b"\n\n"))

        return [path for path, count in counts.most_common() if count >= least and has_paragraph(path)]

    @cached_property
    def likely_holders(self) -> Counter[str]:
        """How many entries have each term, as estimated from a sample."""
        step = len(self.paths) // _SAMPLE + 1
        sample = (terms(self._store.text(path)[:_SAMPLED_LENGTH]) for path in self.paths[::step])
        counts = Counter(term for found in sample for term in set(found))
        # A term that one sampled entry has is most likely a rare one.
        return Counter({term: count * step for term, count in counts.items() if count > 1})


def live_texts(store: Store) -> LiveTexts:
    return _live_texts(store, store.revision)


@lru_cache(maxsize=1)
def _live_texts(store: Store, revision: int) -> LiveTexts:
    return LiveTexts(store)


def _folded(text: str) -> bytes:
    return text.casefold().encode(errors="replace")


def _as_written(stem: str) -> str:
    """What every form of a word has of its stem. That of "policy" is "polici", and that of "hoping" is "hope"."""
    return stem[:-1] if len(stem) > 2 and stem.endswith(("i", "e")) else stem


def closest(store: Store, text: str, most: int = 3, floor: float = 0.12) -> list[Match]:
    """The live entries most like `text`, by their weighted words or, with a model, by meaning."""
    live, asked = live_texts(store), Counter(terms(text))
    is_large = len(live.paths) > MOST_COMPARED
    likely = live.likely_holders if is_large else Counter()
    chosen = _shortlist(live, _weighted(asked, len(live.paths), likely.__getitem__)) if is_large else live.paths
    compared = {path: Counter(terms(content_of(store.entry(path)))) for path in chosen}
    holders = likely | Counter(term for counts in compared.values() for term in counts)
    wanted = _weighted(asked, len(live.paths), holders.__getitem__)
    scores = {}
    for path, counts in compared.items():
        if not wanted.keys().isdisjoint(counts):
            weights = _weighted(counts, len(live.paths), holders.__getitem__)
            scores[path] = sum(weight * wanted.get(term, 0.0) for term, weight in weights.items())
    for path, cosine in store.by_meaning(text):
        if cosine >= _NEAR_IN_MEANING and path in live.paths:
            scores[path] = max(cosine, scores.get(path, 0.0))
    matches = (Match(path, score) for path, score in scores.items() if score >= floor)
    return sorted(matches, key=lambda match: (-match.score, match.path))[:most]


def _weighted(counts: Counter[str], total: int, holders: Callable[[str], int]) -> dict[str, float]:
    """The TF-IDF weights of a text's terms, as a vector of length 1."""
    weights = {term: (1 + math.log(n)) * _rarity(holders(term), total) for term, n in counts.items()}
    length = math.hypot(*weights.values()) or 1.0
    return {term: weight / length for term, weight in weights.items()}


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (total + 1) / (holders + 1))


def _shortlist(live: LiveTexts, wanted: dict[str, float]) -> list[str]:
    """The entries that hold most of the weightiest terms, for their length."""
    scores: dict[str, float] = {}
    for term in nlargest(_PROBES, wanted, key=wanted.__getitem__):
        holding = live.holding(_as_written(term))
        weight = wanted[term] * _rarity(len(holding), len(live.paths))
        scores.update((path, scores.get(path, 0.0) + weight) for path in holding)
    return nlargest(_SHORTLIST, scores, key=lambda path: scores[path] / len(live.texts[path]) ** 0.25)

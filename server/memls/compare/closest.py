"""Finding the entries that are most like a text."""

from collections import Counter
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from memls.compare.similarity import Rarity, content_of, cosine, terms
from memls.store.store import Store

MOST_COMPARED = 300
"""In a store with more live entries, only those that hold the text's rarest words are parsed and compared."""

_SHORTLIST = 60
_SAMPLE = 100
_PROBES = 16
_LENGTH_PENALTY = 0.25
_SAMPLED_LENGTH = 5000
_NEAR_IN_MEANING = 0.65


class Neighbour(NamedTuple):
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

    def holding_together(self, stems: frozenset[str], least: int) -> list[str]:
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


def _folded(text: str) -> bytes:
    return text.casefold().encode(errors="replace")


def _as_written(stem: str) -> str:
    """What every form of a word has of its stem. That of "policy" is "polici", and that of "hoping" is "hope"."""
    return stem[:-1] if len(stem) > 2 and stem.endswith(("i", "e")) else stem


def closest(store: Store, text: str, most: int = 3, floor: float = 0.12) -> list[Neighbour]:
    """The live entries most like `text`, by their weighted words or, with a model, by meaning."""
    scores, live = _scores(store, text), store.cached(LiveTexts)
    for path, nearness in store.by_meaning(text):
        if nearness >= _NEAR_IN_MEANING and path in live.paths:
            scores[path] = max(nearness, scores.get(path, 0.0))
    return _best(scores, most, floor)


def closest_in_words(store: Store, text: str, most: int, floor: float) -> list[Neighbour]:
    """The live entries most like a whole document, which shares words with any entry on its subject.

    The model is not asked. It reads only an opening, and finds all texts alike in a language that it does not know.
    """
    return _best(_scores(store, text), most, floor)


def _scores(store: Store, text: str) -> dict[str, float]:
    live, asked = store.cached(LiveTexts), Counter(terms(text))
    is_large = len(live.paths) > MOST_COMPARED
    likely = live.likely_holders if is_large else Counter()
    chosen = _shortlist(live, Rarity(likely, len(live.paths)).vector(asked)) if is_large else live.paths
    compared = {path: Counter(terms(content_of(store.entry(path)))) for path in chosen}
    rarity = Rarity(likely | Counter(term for counts in compared.values() for term in counts), len(live.paths))
    wanted = rarity.vector(asked)
    return {path: cosine(wanted, rarity.vector(counts)) for path, counts in compared.items() if asked & counts}


def _best(scores: dict[str, float], most: int, floor: float) -> list[Neighbour]:
    matches = (Neighbour(path, score) for path, score in scores.items() if score >= floor)
    return sorted(matches, key=lambda match: (-match.score, match.path))[:most]


def _shortlist(live: LiveTexts, wanted: dict[str, float]) -> list[str]:
    """The entries that hold most of the weightiest terms, for their length."""
    scores: dict[str, float] = {}
    probes = {term: live.holding(_as_written(term)) for term in nlargest(_PROBES, wanted, key=wanted.__getitem__)}
    rarity = Rarity({term: len(holding) for term, holding in probes.items() if holding}, len(live.paths))
    for term, holding in probes.items():
        scores.update((path, scores.get(path, 0.0) + wanted[term] * rarity.of(term)) for path in holding)
    return nlargest(_SHORTLIST, scores, key=lambda path: scores[path] / len(live.texts[path]) ** _LENGTH_PENALTY)

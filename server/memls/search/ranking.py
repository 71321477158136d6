"""Putting the entries that match a query in order: by words, by meaning and by links."""

import logging
import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate, pairwise
from typing import NamedTuple

from memls.search import semantic
from memls.search.keywords import HEADING_WEIGHT, Filters, Found, IndexedPart, find_parts
from memls.search.relevance import RELEVANT, Relevance, subject_of
from memls.search.vectors import Near
from memls.search.words import SearchQuery, Word, read_query
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.text.edits import Span
from memls.trust.lineage import is_withheld

_WEAKEST_MEANING = 0.2
_KEYWORD_SHARE = 0.25
_LEAST_CONFIDENCE = 0.05
_LINKING_HITS = 3
_LINK_SHARE = 0.2
_SPARE_FOR_FILTERS = 10
# The usual constants of BM25.
_K1 = 1.2
_B = 0.75

_PASSAGE_TERMS = 40
_PASSAGE_WEIGHT = 2
_NEAR_TERMS = 4
_DATE_WEIGHT = 2
_DATE_HALF_LIFE_DAYS = 7


class RankedEntry(NamedTuple):
    store: Store
    path: str
    score: float
    passage: Span
    """Where the entry matches best."""


class Ranking(NamedTuple):
    candidates: list[RankedEntry]
    """The best first."""
    weights: dict[Word, float]
    """How much each word of the query tells."""
    relevance: dict[str, float]
    """That of each entry that has a word of the query."""


def rank(stores: list[Store], query: str, filters: Filters, most: int, today: date) -> Ranking:
    question = read_query(query, today)
    found = [find_parts(store, question, filters, most) for store in stores]
    if problem := next((matches.cache_problem for matches in found if matches.cache_problem), ""):
        notice = "The search index cannot be written in %s, so each search reads every note. Make that folder writable."
        logging.getLogger(__name__).warning(notice, problem)
    scorer = _Scorer(question, found)
    by_words = _best_of_each_entry(
        [
            RankedEntry(store, part.path, *scorer.match(part))
            for store, matches in zip(stores, found, strict=True)
            for part in matches.parts
        ]
    )
    by_words = [hit._replace(score=hit.score / by_words[0].score) for hit in by_words]
    blended = _with_meaning(by_words, stores, query, most * (_SPARE_FOR_FILTERS if any(filters) else 1))
    relevance = _relevance(query, found)
    if blended is by_words:
        # The best of some poor matches must not score as a good one does.
        confidence = min(1, max([_LEAST_CONFIDENCE, *(value / RELEVANT for value in relevance.values())]))
        blended = [hit._replace(score=hit.score * confidence) for hit in by_words]
    return Ranking(_with_links(blended), scorer.weights, relevance)


def _relevance(query: str, found: Sequence[Found]) -> dict[str, float]:
    holders = sum((Counter(matches.holders) for matches in found), Counter[Word]())
    counts = {term: count for word, count in holders.items() for term in word.terms}
    measure = Relevance(subject_of(query), counts, sum(matches.part_count for matches in found))
    half_typed = next((word.terms[0] for word in holders if word.is_prefix), None)

    def as_typed(terms: list[str]) -> list[str]:
        return [half_typed if term.startswith(half_typed) else term for term in terms] if half_typed else terms

    best: dict[str, float] = {}
    for part in (part for matches in found for part in matches.parts):
        match = measure.of(as_typed(part.heading), list(map(as_typed, part.pieces)))
        best[part.path] = max(best.get(part.path, 0), match.relevance)
    return best


def _best_of_each_entry(candidates: list[RankedEntry]) -> list[RankedEntry]:
    best: dict[tuple[Store, str], RankedEntry] = {}
    for hit in sorted(candidates, key=lambda hit: (-hit.score, hit.path, hit.passage)):
        best.setdefault((hit.store, hit.path), hit)
    return list(best.values())


def _with_meaning(by_words: list[RankedEntry], stores: list[Store], query: str, most: int) -> list[RankedEntry]:
    """With a model, the keyword score, as a share of the best one, is blended with the cosine of the best passage."""
    by_meaning: dict[tuple[Store, str], Near] = {}
    for store in stores:
        likely = {hit.path: hit.passage for hit in by_words if hit.store is store}
        by_meaning |= {(store, p): near for p, near in semantic.nearest_passages(store, query, most, likely).items()}
    if not by_meaning:
        return by_words
    floor = min(near.cosine for near in by_meaning.values())
    blended = []
    for hit in by_words:
        near = by_meaning.pop((hit.store, hit.path), Near(floor, hit.passage))
        blended.append(hit._replace(score=_KEYWORD_SHARE * hit.score + (1 - _KEYWORD_SHARE) * near.cosine))
    blended += [
        RankedEntry(store, path, (1 - _KEYWORD_SHARE) * near.cosine, near.passage)
        for (store, path), near in by_meaning.items()
        if near.cosine >= _WEAKEST_MEANING
    ]
    return _best_of_each_entry(blended)


def _with_links(candidates: list[RankedEntry]) -> list[RankedEntry]:
    """Move an entry part of the way up to one of the best hits, if the passage that matches there links to it."""
    linked_from: dict[str | None, float] = {}
    for store, path, score, passage in candidates[:_LINKING_HITS]:
        entry = store.entry(path)
        if is_withheld(store, entry):
            continue
        for link in entry.links:
            if passage.start <= link.start < passage.end:
                linked_from.setdefault(resolve(store, path, link).path, score)
    return _best_of_each_entry(
        [
            hit._replace(score=hit.score + _LINK_SHARE * max(linked_from.get(hit.path, 0) - hit.score, 0))
            for hit in candidates
        ]
    )


class _Scorer:
    """Scores by BM25 of the whole and of its best passage, by phrases and by dates.

    It pools the counts of all the stores that were searched, so that their scores can be compared.
    """

    def __init__(self, question: SearchQuery, found: Sequence[Found]) -> None:
        self._question = question
        self._days = question.days
        parts = sum(matches.part_count for matches in found)
        self._mean_length = sum(matches.term_count for matches in found) / max(parts, 1) or 1
        holders = sum((Counter(matches.holders) for matches in found), Counter[Word]())
        self.weights = {word: _rarity(count, parts) for word, count in holders.items()}
        """The inverse document frequency of each word that was found."""
        self._date_weight = _DATE_WEIGHT * _rarity(max(holders[self._days], 1), parts) if self._days else 0

    def match(self, part: IndexedPart) -> tuple[float, Span]:
        body = [term for piece in part.pieces for term in piece]
        in_heading, in_body = self._positions(part.heading), self._positions(body)
        headed = Counter({word: HEADING_WEIGHT * len(places) for word, places in in_heading.items()})
        counts = headed + Counter({word: len(places) for word, places in in_body.items()})
        whole = self._bm25(counts, len(body) / self._mean_length)
        best, passage = self._best_passage(part, headed, in_body)
        score = whole + _PASSAGE_WEIGHT * best + self._phrases(in_heading, in_body)
        score += self._date_weight * (1 if self._days in counts else self._nearness(part))
        return score * part.weight, passage

    def _positions(self, terms: list[str]) -> dict[Word, list[int]]:
        present = set(terms)
        meanings = {word: found for word in self.weights if (found := word.among(present))}
        wanted = set[str]().union(*meanings.values())
        places = [(place, term) for place, term in enumerate(terms) if term in wanted]
        return {word: [place for place, term in places if term in found] for word, found in meanings.items()}

    def _bm25(self, counts: Mapping[Word, int], relative_length: float = 1) -> float:
        damping = _K1 * (1 - _B + _B * relative_length)
        return sum(self.weights[word] * count * (_K1 + 1) / (count + damping) for word, count in counts.items())

    def _best_passage(
        self, part: IndexedPart, headed: Mapping[Word, int], in_body: Mapping[Word, list[int]]
    ) -> tuple[float, Span]:
        """A passage starts at any piece with a match, and takes whole pieces. The heading counts as part of each."""
        starts = [0, *accumulate(map(len, part.pieces))]
        firsts = {bisect_right(starts, place) - 1 for places in in_body.values() for place in places}
        best = (-1.0, Span(0, 0))
        for first in sorted(firsts) or [0]:
            past = min(bisect_left(starts, starts[first] + _PASSAGE_TERMS), len(part.pieces))
            counts = dict(headed)
            for word, places in in_body.items():
                if count := bisect_left(places, starts[past]) - bisect_left(places, starts[first]):
                    counts[word] = counts.get(word, 0) + count
            if (score := self._bm25(counts)) > best[0]:
                best = (score, Span(part.offsets[first], part.offsets[past]))
        return best

    def _phrases(self, *fields: Mapping[Word, list[int]]) -> float:
        """A reward for each two words that are neighbours in the query and stand close together in the text."""
        return sum(
            min(self.weights[one], self.weights[other])
            for one, other in pairwise(self._question.words)
            if any(_are_near(field.get(one, []), field.get(other, [])) for field in fields)
        )

    def _nearness(self, part: IndexedPart) -> float:
        """From 1 down to 0 as the note's date lies further from the period. People write some days before or after."""
        period = self._question.period
        return 0.5 ** (period.distance(part.updated) / _DATE_HALF_LIFE_DAYS) if period and part.updated else 0


def _rarity(holders: int, parts: int) -> float:
    """Lucene's form of the inverse document frequency. That of FTS5 is zero for a word in half of a small store."""
    return math.log(1 + (parts - holders + 0.5) / (holders + 0.5))


def _are_near(these: list[int], those: list[int]) -> bool:
    return any(bisect_left(those, place - _NEAR_TERMS) < bisect_right(those, place + _NEAR_TERMS) for place in these)

"""Putting the entries that match a query in order: by words, by meaning and by links."""

import logging
from datetime import date
from typing import NamedTuple

from memls.search import semantic
from memls.search.keywords import Filters, find_parts
from memls.search.scoring import Scorer
from memls.search.vectors import Near
from memls.search.words import Word, read_query
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.text.edits import Span
from memls.trust.lineage import is_withheld

_WEAKEST_MEANING = 0.2
_KEYWORD_SHARE = 0.25
_LINKING_HITS = 3
_LINK_SHARE = 0.2


class Candidate(NamedTuple):
    store: Store
    path: str
    score: float
    passage: Span
    """Where the entry matches best."""


class Ranking(NamedTuple):
    candidates: list[Candidate]
    """The best first."""
    weights: dict[Word, float]
    """How much each word of the query tells."""


def rank(stores: list[Store], query: str, filters: Filters, most: int, today: date) -> Ranking:
    question = read_query(query, today)
    found = [find_parts(store, question, filters, most) for store in stores]
    if problem := next((matches.cache_problem for matches in found if matches.cache_problem), ""):
        notice = "The search index cannot be written in %s, so each search reads every note. Make that folder writable."
        logging.getLogger(__name__).warning(notice, problem)
    scorer = Scorer(question, found)
    by_words = _best_of_each_entry(
        [
            Candidate(store, part.path, *scorer.match(part))
            for store, matches in zip(stores, found, strict=True)
            for part in matches.parts
        ]
    )
    by_words = [hit._replace(score=hit.score / by_words[0].score) for hit in by_words]
    blended = _with_meaning(by_words, stores, query, most * (10 if any(filters) else 1))
    return Ranking(_with_links(blended), scorer.weights)


def _best_of_each_entry(candidates: list[Candidate]) -> list[Candidate]:
    best: dict[tuple[Store, str], Candidate] = {}
    for hit in sorted(candidates, key=lambda hit: (-hit.score, hit.path, hit.passage)):
        best.setdefault((hit.store, hit.path), hit)
    return list(best.values())


def _with_meaning(by_words: list[Candidate], stores: list[Store], query: str, most: int) -> list[Candidate]:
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
        Candidate(store, path, (1 - _KEYWORD_SHARE) * near.cosine, near.passage)
        for (store, path), near in by_meaning.items()
        if near.cosine >= _WEAKEST_MEANING
    ]
    return _best_of_each_entry(blended)


def _with_links(candidates: list[Candidate]) -> list[Candidate]:
    """Move an entry part of the way up to one of the best hits, if the passage that matches there links to it."""
    linked_from: dict[str | None, float] = {}
    for store, path, score, passage in candidates[:_LINKING_HITS]:
        entry = store.entry(path)
        for link in entry.links if not is_withheld(store, entry) else ():
            if passage.start <= link.start < passage.end:
                linked_from.setdefault(resolve(store, path, link).path, score)
    return _best_of_each_entry(
        [
            hit._replace(score=hit.score + _LINK_SHARE * max(linked_from.get(hit.path, 0) - hit.score, 0))
            for hit in candidates
        ]
    )

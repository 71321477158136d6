"""How sure it is that a prompt is on a note's subject. The measure holds across prompts and stores of any size.

The prompt's hook loads this module, so it imports no store and no parser.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from memls.language.everyday import COMMON_WORDS, EMPTY_WORDS, WORKING_WORDS
from memls.language.words import STOP_WORDS
from memls.search.words import plain_terms
from memls.text.patterns import regex

RELEVANT = 0.5
"""From this relevance on, a prompt is on a note's subject."""

_LONGEST_PROMPT = 4000
_MOST_WORDS = 120
_ADDED_CONTEXT = ("<hook_context>", "</hook_context>")
_UNSPACED = regex("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")


class Match(NamedTuple):
    relevance: float
    """From 0 to 1."""
    words: list[str]
    """The terms that the note shares with the prompt, the most telling first."""
    piece: int
    """The piece of the note that holds the most of them."""


def prompt_terms(prompt: str) -> list[str]:
    """The terms that may name the prompt's subject, in order."""
    if prompt.lstrip().startswith(_ADDED_CONTEXT[0]):
        prompt = prompt.rpartition(_ADDED_CONTEXT[1])[2]
    if len(prompt) > _LONGEST_PROMPT:
        # The request stands before or after what was pasted.
        prompt = f"{prompt[: _LONGEST_PROMPT // 2]} {prompt[-_LONGEST_PROMPT // 2 :]}"
    if _UNSPACED.search(prompt):
        empty = set(EMPTY_WORDS.split())
        prompt = _unspaced_words().sub(lambda word: " " if word[0] in empty else f" {word[0]} ", prompt)
    terms = [term for term in plain_terms(prompt) if _weight_anywhere(term)]
    kept = set(list(dict.fromkeys(terms))[:_MOST_WORDS])
    return [term for term in terms if term in kept]


class Relevance:
    def __init__(self, terms: Sequence[str], holders: Mapping[str, int], note_count: int) -> None:
        """`terms` are a prompt's. `holders` says how many of the notes have each."""
        self.weights = {term: _weight_anywhere(term) * _rarity(holders.get(term, 0), note_count) for term in terms}
        self._pairs = {(one, other) for one, other in pairwise(terms) if one != other}

    def of(self, heading: Sequence[str], pieces: Sequence[Sequence[str]]) -> Match:
        """`heading` has the terms of the note's name and description, and `pieces` those of its text."""
        weights = self.weights
        headed, held = weights.keys() & heading, [weights.keys() & piece for piece in pieces]
        counts = Counter(term for terms in held for term in terms)
        best = max(range(len(held)), key=lambda number: self.weight_of(held[number]), default=0)
        near = held[best] if held else set()
        shared = {
            term: weights[term] * (1 if term in headed else 0.7 if term in near else 0.4) for term in {*headed, *counts}
        }
        evidence = sum(shared.values())
        score = evidence * math.sqrt(evidence / sum(weights.values())) if shared else 0
        return Match(score / (score + 1.1), sorted(shared, key=lambda term: (-shared[term], term)), best)

    def weight_of(self, terms: Iterable[str]) -> float:
        return sum(self.weights[term] for term in sorted(self.weights.keys() & terms))


def _rarity(holders: int, note_count: int) -> float:
    """It is 1 for a word of one note. In a handful of notes, no word counts as common."""
    return min(1, math.log((note_count + 10) / max(holders, 1)) / math.log(min(note_count, 30) + 10))


def _weight_anywhere(term: str) -> float:
    """How much a term says of a subject, whatever the store."""
    if len(term) == 1 or term.replace(".", "").isdigit():
        return 0 if len(term) < 3 else 0.3
    return _everyday().get(term, 0.7 if _UNSPACED.match(term) else 1)


@cache
def _everyday() -> dict[str, float]:
    lists = ((COMMON_WORDS, 0.6), (WORKING_WORDS, 0.25), (f"{EMPTY_WORDS} {' '.join(STOP_WORDS)}", 0))
    return {term: weight for words, weight in lists for term in plain_terms(words)}


@cache
def _unspaced_words() -> re.Pattern[str]:
    words = filter(_UNSPACED.match, f"{EMPTY_WORDS} {WORKING_WORDS} {COMMON_WORDS}".split())
    return re.compile("|".join(sorted(words, key=len, reverse=True)))

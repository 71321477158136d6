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
from memls.language.function_words import without_function_words
from memls.language.words import STOP_WORDS
from memls.search.words import plain_terms
from memls.text.patterns import regex

RELEVANT = 0.5
"""From this relevance on, a prompt is on a note's subject."""

_LONGEST_PROMPT = 4000
_MOST_TERMS = 120
_ADDED_CONTEXT = ("<hook_context>", "</hook_context>")
_UNSPACED = regex("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
_HIRAGANA = regex("[\u3040-\u309f]")
_KATAKANA_WORD = regex("[\u30a1-\u30fa\u30fc]{2,}")
_KOREAN_WORD = regex("[\uac00-\ud7a3]{2,}")
_SIGNS_OF_A_MACHINE = regex(r"^\s|[=(){}\[\]<>]|:\d|\b[A-Z]{3,}\b[:!]|\w(?:Error|Exception)\b")

# What a term of a prompt weighs, where an uncommon word weighs 1. `tests/evaluation/prompts.py` measures these values.
_WORKING_WORD = 0.25
_COMMON_WORD = 0.5
_PAIR_OF_CHARACTERS = 0.7
_WITH_AN_ENDING = 0.25
_AFTER_THE_STEM = 0.25
_PAIRS_IN_A_WORD = 1.6
_PART_OF_A_NAME = 0.5
_PASTED = 0.6
_UNKNOWN_WORD = 0.8
_UNKNOWN_PAIR = 0.35
"""A pair of characters that no note has mostly lies across two words."""

# How much of that weight counts as evidence for a note.
_IN_BEST_PIECE = 0.75
_ELSEWHERE = 0.4
_REPEATED = 0.25
_PHRASE = 0.35
_LEAST_IN_HEADING = 0.75
_LEAST_IN_TEXT = 0.4
"""A word that all notes have still shows that the prompt is about this project."""
_ONLY_WORKING_WORDS = 0.6
_ENOUGH_EVIDENCE = 0.54


class PromptSubject(NamedTuple):
    """What a prompt is about."""

    weights: dict[str, float]
    """How much each of its terms says, whatever the store."""
    phrases: set[frozenset[str]]
    """The terms that follow each other."""


class Match(NamedTuple):
    odds: float
    """The evidence, as a multiple of what is enough."""
    terms: list[str]
    """Those that the note shares with the prompt, the most telling first."""
    piece: int
    """The piece of the note that holds the most of them."""

    @property
    def relevance(self) -> float:
        """From 0 to 1."""
        return self.odds / (self.odds + 1)


def subject_of(prompt: str) -> PromptSubject:
    if prompt.lstrip().startswith(_ADDED_CONTEXT[0]):
        prompt = prompt.rpartition(_ADDED_CONTEXT[1])[2]
    if len(prompt) > _LONGEST_PROMPT:
        # The request stands before or after what was pasted.
        prompt = f"{prompt[: _LONGEST_PROMPT // 2]}\n{prompt[-_LONGEST_PROMPT // 2 :]}"
    lines = prompt.strip().splitlines()
    pasted = [line for line in lines if _SIGNS_OF_A_MACHINE.search(line)] if lines[1:] else []
    weights: dict[str, float] = {}
    phrases: set[frozenset[str]] = set()
    for share, part in ((1, [line for line in lines if line not in pasted]), (_PASTED, pasted)):
        text = _with_spaces(without_function_words("\n".join(part)))
        terms, whole = list(filter(_weight_anywhere, plain_terms(text))), set(plain_terms(text.lower()))
        shares = _shares_of_pairs(text)
        for term in terms:
            if len(weights) < _MOST_TERMS:
                of_word = shares.get(term, 1) if term in whole else _PART_OF_A_NAME
                weights.setdefault(term, share * _weight_anywhere(term) * of_word)
        phrases.update(pair for pair in map(frozenset, pairwise(terms)) if len(pair) == 2 and pair <= weights.keys())
    return PromptSubject(weights, phrases)


class Relevance:
    def __init__(self, subject: PromptSubject, holders: Mapping[str, int], note_count: int) -> None:
        """`holders` says how many of the notes have each term."""
        self._phrases = subject.phrases
        rarities = {term: _rarity(holders.get(term, 0), note_count) for term in subject.weights}
        self.in_heading, self.in_text = (
            {term: weight * (least + (1 - least) * rarities[term]) for term, weight in subject.weights.items()}
            for least in (_LEAST_IN_HEADING, _LEAST_IN_TEXT)
        )
        self._whole = sum(
            weight * (1 if holders.get(term) else _UNKNOWN_PAIR if _UNSPACED.match(term) else _UNKNOWN_WORD)
            for term, weight in self.in_text.items()
        )
        # Among more notes, one is more likely to share some words by chance.
        self._enough = _ENOUGH_EVIDENCE * ((note_count + 10) / 40) ** 0.2

    def of(self, heading: Sequence[str], pieces: Sequence[Sequence[str]]) -> Match:
        """`heading` has the terms of the note's name and description, and `pieces` those of its text.

        The evidence is the weight of what the two share. It counts for less if much of the prompt is left unexplained.
        """
        headed, held = self.in_text.keys() & heading, [self.in_text.keys() & piece for piece in pieces]
        if not (headed or any(held)):
            return Match(0, [], 0)
        fits = [self.weight_of(terms - headed) + self.weight_of(terms & headed) / 2 for terms in held]
        best = fits.index(max(fits)) if fits else 0
        # A long note has more words by chance.
        brevity = (max(len(pieces), 8) / 8) ** -0.15
        shared = {
            term: self.in_text[term]
            * ((_IN_BEST_PIECE if term in held[best] else _ELSEWHERE) + _REPEATED * (1 - 1 / count))
            * brevity
            for term, count in Counter(term for terms in held for term in terms).items()
        } | {term: self.in_heading[term] for term in headed}
        texts = (heading, *(piece for piece, terms in zip(pieces, held, strict=True) if len(terms) > 1))
        phrases = self._phrases.intersection(frozenset(pair) for text in texts for pair in pairwise(text))
        evidence = math.fsum((*shared.values(), *(_PHRASE * min(self.in_text[t] for t in pair) for pair in phrases)))
        odds = evidence * math.sqrt(min(1, evidence / self._whole)) / self._enough
        if all(_weight_anywhere(term) <= _WORKING_WORD for term in shared):
            odds *= _ONLY_WORKING_WORDS
        return Match(odds, sorted(shared, key=lambda term: (-shared[term], term)), best)

    def weight_of(self, terms: Iterable[str]) -> float:
        return math.fsum(self.in_text[term] for term in self.in_text.keys() & terms)


def _rarity(holders: int, note_count: int) -> float:
    """It is 1 for a word of few notes. In a handful of notes, no word counts as very common."""
    return min(1, math.log((note_count + 10) / max(holders, 1)) / math.log(min(note_count, 30) + 10))


def _weight_anywhere(term: str) -> float:
    if len(term) == 1 or term.replace(".", "").isdigit():
        return 0 if len(term) < 3 else _WORKING_WORD
    if len(term) == 2 and (endings := len(_HIRAGANA.findall(term))):
        return 0 if endings == 2 else _WITH_AN_ENDING
    return _everyday().get(term, _PAIR_OF_CHARACTERS if _UNSPACED.match(term) else 1)


def _shares_of_pairs(text: str) -> dict[str, float]:
    """A word that is spelled by its sounds has many pairs of characters, and is still one word."""
    shares: dict[str, float] = {}
    for word in _KATAKANA_WORD.findall(text):
        shares |= dict.fromkeys(plain_terms(word), min(1, _PAIRS_IN_A_WORD / (len(word) - 1)))
    for word in _KOREAN_WORD.findall(text):
        stem, *endings = plain_terms(word)
        shares = dict.fromkeys(endings, _AFTER_THE_STEM) | shares | {stem: 1}
    return shares


@cache
def _everyday() -> dict[str, float]:
    lists = ((COMMON_WORDS, _COMMON_WORD), (WORKING_WORDS, _WORKING_WORD), (f"{EMPTY_WORDS} {' '.join(STOP_WORDS)}", 0))
    return {term: weight for words, weight in lists for term in plain_terms(words)}


def _with_spaces(text: str) -> str:
    """In scripts without spaces, the everyday words are set apart, so that fewer terms lie across two words."""
    if text.isascii() or not _UNSPACED.search(text):
        return text
    empty = set(EMPTY_WORDS.split())
    return _unspaced_words().sub(lambda word: " " if word[0] in empty else f" {word[0]} ", text)


@cache
def _unspaced_words() -> re.Pattern[str]:
    words = filter(_UNSPACED.match, f"{EMPTY_WORDS} {WORKING_WORDS} {COMMON_WORDS}".split())
    return re.compile("|".join(sorted(words, key=len, reverse=True)))

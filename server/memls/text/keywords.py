"""Finds many fixed strings in one pass over a text, with a native Aho-Corasick automaton.

Importing the library and building an automaton take some milliseconds, which a hook or a warm check would not win
back. So a search is done in plain Python until it has been given `PLAIN_BUDGET` characters in all.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick, BytesAhoCorasick

PLAIN_BUDGET = 50_000


class Keywords:
    """Finds ASCII strings anywhere, also where they overlap."""

    def __init__(self, keywords: Iterable[str]) -> None:
        self._keywords = list(dict.fromkeys(keywords))
        self._searched = 0

    def offsets_in(self, text: str) -> list[tuple[int, str]]:
        """The start and the keyword of each occurrence in an ASCII text, in order."""
        self._searched += len(text)
        if self._searched <= PLAIN_BUDGET:
            return sorted((at, word) for word in self._keywords if word in text for at in offsets_of(word, text))
        found = self._automaton.find_matches_as_indexes(text.encode(), overlapping=True)
        return sorted((start, self._keywords[number]) for number, start, _ in found)

    @cached_property
    def _automaton(self) -> "BytesAhoCorasick":
        from ahocorasick_rs import BytesAhoCorasick, Implementation

        return BytesAhoCorasick(map(str.encode, self._keywords), implementation=Implementation.DFA)


class Vocabulary:
    """Finds whole words, and gives the number that each stands for."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self._numbers = numbers
        self._searched = 0

    def numbers_in(self, text: str) -> Iterator[int]:
        """The number of each known word, in order. Every word of `text` must have a space on both sides."""
        self._searched += len(text)
        if self._searched <= PLAIN_BUDGET:
            return (self._numbers[word] for word in text.split(" ") if word in self._numbers)
        return map(self._spaced.__getitem__, self._automaton.find_matches_as_strings(text, overlapping=True))

    @cached_property
    def _spaced(self) -> dict[str, int]:
        return {f" {word} ": number for word, number in self._numbers.items()}

    @cached_property
    def _automaton(self) -> "AhoCorasick":
        from ahocorasick_rs import AhoCorasick, Implementation

        return AhoCorasick(self._spaced, store_patterns=True, implementation=Implementation.DFA)


def offsets_of(word: str, text: str) -> Iterator[int]:
    offset = text.find(word)
    while offset >= 0:
        yield offset
        offset = text.find(word, offset + 1)

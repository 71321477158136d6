"""Finds any number of fixed strings in one pass over a text, with a native Aho-Corasick automaton."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick, BytesAhoCorasick


class Keywords:
    """Every occurrence counts, also one that overlaps another. Occurrences come in the order in which they end.

    The library is imported at the first search, so a command that searches nothing does not wait for it.
    """

    def __init__(self, keywords: Iterable[str]) -> None:
        self._keywords = list(dict.fromkeys(keywords))

    def found_in(self, text: str) -> list[str]:
        """The keyword of each occurrence. `text` must hold no lone surrogate."""
        return self._in_text.find_matches_as_strings(text, overlapping=True)

    def offsets_in(self, text: bytes) -> list[tuple[str, int]]:
        """The keyword and the start of each occurrence."""
        found = self._in_bytes.find_matches_as_indexes(text, overlapping=True)
        return [(self._keywords[number], start) for number, start, _ in found]

    @cached_property
    def _in_text(self) -> "AhoCorasick":
        from ahocorasick_rs import AhoCorasick, Implementation

        return AhoCorasick(self._keywords, store_patterns=True, implementation=Implementation.DFA)

    @cached_property
    def _in_bytes(self) -> "BytesAhoCorasick":
        from ahocorasick_rs import BytesAhoCorasick, Implementation

        return BytesAhoCorasick(map(str.encode, self._keywords), implementation=Implementation.DFA)

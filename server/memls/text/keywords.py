"""Finds many fixed strings in one pass over a text, with a native Aho-Corasick automaton where that is installed.

Importing the library and building an automaton take some milliseconds, which a hook or a warm check would not win
back. So a search is done in plain Python until it has been given `PLAIN_BUDGET` characters in all.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

PLAIN_BUDGET = 50_000


class Keywords:
    """Finds ASCII strings anywhere, also where they overlap."""

    def __init__(self, keywords: Iterable[str]) -> None:
        self._keywords = list(dict.fromkeys(keywords))
        self._searched = 0

    def offsets_in(self, text: str) -> list[tuple[int, str]]:
        """The start and the keyword of each occurrence in an ASCII text, in order."""
        self._searched += len(text)
        if self._searched <= PLAIN_BUDGET or self._automaton is None:
            return sorted((at, word) for word in self._keywords if word in text for at in offsets_of(word, text))
        return sorted((last + 1 - len(word), word) for last, word in self._automaton.iter(text))

    @cached_property
    def _automaton(self) -> Any:
        try:
            from ahocorasick import Automaton
        except ImportError:
            return None
        automaton = Automaton()
        for word in self._keywords:
            automaton.add_word(word, word)
        automaton.make_automaton()
        return automaton


def offsets_of(word: str, text: str) -> Iterator[int]:
    offset = text.find(word)
    while offset >= 0:
        yield offset
        offset = text.find(word, offset + 1)

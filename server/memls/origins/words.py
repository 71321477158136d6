"""The words of a text in any script, and the digests of their runs."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from zlib import crc32

from memls.origins.addresses import ADDRESS_MARK, with_addresses_as_words
from memls.text.patterns import regex

RUN = 12
"""The weight of the words that one digest covers. A word weighs 3, and a sign of a script without spaces less."""
WORD_WEIGHT = 3

_SIGNS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_LETTERS_WITHOUT_SPACES = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0971-\u0dff"
_UNSPACED = regex(f"[{_SIGNS}{_LETTERS_WITHOUT_SPACES}]")
_WORD = regex(rf"[{_SIGNS}{_LETTERS_WITHOUT_SPACES}]|(?:[^\W_{_SIGNS}{_LETTERS_WITHOUT_SPACES}]++|[{_MARKS}])++")
_ASCII_WORD = regex(r"[a-z0-9]+")
_INVISIBLE = regex("[\u00ad\u200b-\u200f\u2060\ufeff\ufe00-\ufe0f]")
_LINK_TARGET = regex(r"\]\([^()\s]*+\)")


def one_spelling(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def words_of(text: str) -> list[str]:
    """An address is one word, so that two on one site share no run."""
    text = with_addresses_as_words(_LINK_TARGET.sub("]", one_spelling(text))).casefold()
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def weight_of(word: str) -> int:
    if len(word) > 1 or not _UNSPACED.match(word):
        return WORD_WEIGHT
    return 1 if word < "\u3040" else 2


def digest_of(words: Sequence[str]) -> int:
    return crc32(" ".join(words).encode(errors="replace"))


def runs_in(words: list[str]) -> Iterator[tuple[int, int, int]]:
    """The start, end and digest of the run that begins at each word."""
    weights, end, weight = list(map(weight_of, words)), 0, 0
    for start in range(len(words)):
        while weight < RUN and end < len(words):
            weight, end = weight + weights[end], end + 1
        if weight < RUN:
            return
        yield start, end, digest_of(words[start:end])
        weight -= weights[start]


def run_digests(text: str) -> set[int]:
    words = words_of(text)
    if not text.isascii() and _UNSPACED.search(one_spelling(text)):
        return {digest for _, _, digest in runs_in(words)}
    runs = zip(*(words[first:] for first in range(RUN // WORD_WEIGHT)), strict=False)
    return set(map(crc32, map(str.encode, map(" ".join, runs))))


def pair_digests(words: list[str]) -> frozenset[int]:
    """What a light edit leaves of a passage: its pairs of words, and its addresses."""
    addresses = ((word,) for word in words if word.startswith(ADDRESS_MARK))
    return frozenset(map(digest_of, chain(pairwise(words), addresses)))


def is_everyday(word: str) -> bool:
    return (len(word) < 2 and word.isascii()) or not _everyday().isdisjoint((word, word.removesuffix("s")))


@cache
def _everyday() -> frozenset[str]:
    from memls.language.everyday import COMMON_WORDS, EMPTY_WORDS, WORKING_WORDS
    from memls.language.words import STOP_WORDS

    return STOP_WORDS.union(f"{EMPTY_WORDS} {WORKING_WORDS} {COMMON_WORDS}".split())

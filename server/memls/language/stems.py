"""Snowball's English stems, from its native build where that is installed, and otherwise from its Python build.

Snowball changes some stems between releases, so `pyproject.toml` allows only releases of the two that agree.
"""

from collections.abc import Callable
from functools import cache, lru_cache

_MOST_REMEMBERED = 200_000


def stems_of(words: list[str]) -> list[str]:
    return _stemmer()(words)


@cache
def _stemmer() -> Callable[[list[str]], list[str]]:
    try:
        from Stemmer import Stemmer
    except ImportError:
        return lambda words: list(map(_stem_in_python, words))
    native: Callable[[list[str]], list[str]] = Stemmer("english", 0).stemWords
    return native


@lru_cache(_MOST_REMEMBERED)
def _stem_in_python(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer

    # It keeps the word that it works on, so threads cannot share one.
    stem: str = EnglishStemmer().stemWord(word)
    return stem

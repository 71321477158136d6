"""The words of each kind, from all languages at once, since a store does not say which one it is written in.

To add a language, write a module like `english.py` with the kinds that you know, and name it in `_LANGUAGES`.
Commas part the words. A `*` stands for any letters, and a `?` for one.
"""

import re
from importlib import import_module

_LANGUAGES = (
    "english",
    "chinese",
    "french",
    "german",
    "japanese",
    "korean",
    "portuguese",
    "russian",
    "spanish",
)
_TABLES: list[dict[str, str]] = [import_module(f"memls.language.{name}").WORDS for name in _LANGUAGES]
_AS_PATTERN = str.maketrans({"*": r"\w*", "?": r"\w", ".": r"\.", "'": "['’]"})
_FIRST_UNSPACED_LETTER = "\u3040"


def _listed(table: dict[str, str], kind: str) -> list[str]:
    return [word.strip() for word in table.get(kind, "").split(",") if word.strip()]


def listed_words(*kinds: str) -> list[str]:
    return [word for table in _TABLES for kind in kinds for word in _listed(table, kind)]


def _numbered(kind: str, first: int, step: int = 1) -> dict[str, int]:
    """The value of each word of a kind that is listed in order. Spaces part the spellings of one value."""
    rows = (row for table in _TABLES for row in enumerate(_listed(table, kind)))
    return {word: first + step * position for position, spellings in rows for word in spellings.split()}


def _either(words: list[str]) -> str:
    longest_first = sorted(words, key=len, reverse=True)
    return f"(?:{'|'.join(longest_first).translate(_AS_PATTERN) or '(?!)'})"


def spaced(*kinds: str) -> str:
    """A pattern for these kinds' words in scripts with spaces. The caller says what must lie around them."""
    return _either([word for word in listed_words(*kinds) if word < _FIRST_UNSPACED_LETTER])


def unspaced(*kinds: str) -> str:
    return _either([word for word in listed_words(*kinds) if word >= _FIRST_UNSPACED_LETTER])


def any_word(*kinds: str) -> str:
    """A pattern for a whole word of these kinds, in any script."""
    return rf"(?:\b{spaced(*kinds)}\b|{unspaced(*kinds)})"


STOP_WORDS = frozenset(listed_words("stop words"))
MONTHS = _numbered("months", 1)
MONTH = _either(list(MONTHS))
_TENS = _numbered("tens", 20, 10)
NUMBERS = _numbered("numbers", 0) | _TENS
_UNITS = [word for word, value in NUMBERS.items() if 0 < value < 10]
NUMBER = f"(?:{_either(list(_TENS))}[- ]{_either(_UNITS)}|{_either(list(NUMBERS))})"
"""A pattern for a number below 100 in words."""


def in_digits(number: str) -> str:
    """One spelling for `twenty-one` and `21`, and for `1,000` and `1000`."""
    words = re.split("[- ]", number.casefold())
    return str(sum(NUMBERS[word] for word in words)) if set(words) <= NUMBERS.keys() else number.replace(",", "")

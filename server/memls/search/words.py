"""The terms under which text is indexed, and the words of a query that look for them."""

import unicodedata
from collections.abc import Iterable
from datetime import date
from functools import cache
from typing import NamedTuple

from memls.compare.similarity import search_terms
from memls.search.dates import Period, day_term, days_in, period_of
from memls.search.irregular import IRREGULAR_FORMS
from memls.text.patterns import regex

# Accents, but for the breve of `й`; Hebrew points; Arabic vowels and the tatweel; soft hyphens, joiners and selectors.
_OPTIONAL_MARKS = regex(
    "[\u0300-\u0305\u0307-\u036f]|(?<![Ии])\u0306|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]"
    "|[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]|[\u00ad\u200d\ufe00-\ufe0f]"
)
_STROKED = str.maketrans("øØłŁđĐıٱ", "oOlLdDiا")
"""The letters whose mark Unicode does not take apart."""
_LETTERS = regex("[a-z]+")
_MOST_WORDS = 64


class Word(NamedTuple):
    """One thing that a query asks for. Any of its terms will do."""

    terms: tuple[str, ...]
    is_prefix: bool = False

    def among(self, terms: Iterable[str]) -> set[str]:
        """Those of `terms` that are this word."""
        if self.is_prefix:
            return {term for term in terms if term.startswith(self.terms)}
        return set(self.terms).intersection(terms)


class Question(NamedTuple):
    words: list[Word]
    """The words in the order of the query."""
    period: Period | None

    @property
    def days(self) -> Word | None:
        """The period as one more word, which any of its days matches."""
        return Word(tuple(map(day_term, self.period.days()))) if self.period else None


def index_terms(text: str) -> list[str]:
    """The stems of `text` without their accents, and a term for each day that it names."""
    return search_terms(_unaccented(text)) + [day_term(day) for day in days_in(text)]


def read_query(query: str, today: date) -> Question:
    text = _unaccented(query)
    written = set(_LETTERS.findall(text.lower()))
    terms = search_terms(text, keep_stop_words=False) or search_terms(text)
    # One character of a script without spaces is indexed only as the start of a pair.
    words = (Word(_forms(term, written), is_prefix=len(term) == 1 and not term.isascii()) for term in terms)
    return Question(list(dict.fromkeys(words))[:_MOST_WORDS], period_of(query, today))


def _forms(term: str, written: set[str]) -> tuple[str, ...]:
    """The stems of all forms of a word. An irregular one must be written as it is, or "founded" would mean "find"."""
    forms, stems = _irregular().get(term, ((), (term,)))
    return stems if term == stems[0] or not written.isdisjoint(forms) else (term,)


@cache
def _irregular() -> dict[str, tuple[tuple[str, ...], tuple[str, ...]]]:
    stemmed = ((forms, tuple(dict.fromkeys(search_terms(" ".join(forms))))) for forms in IRREGULAR_FORMS)
    return {stem: (forms, stems) for forms, stems in stemmed for stem in stems}


def _unaccented(text: str) -> str:
    """One spelling for words that differ in optional marks, in how those are composed, or in the width of letters."""
    if text.isascii():
        return text
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)

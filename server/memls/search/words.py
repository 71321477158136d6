"""The terms under which text is indexed, and the words of a query that look for them."""

import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from memls.compare.similarity import search_terms
from memls.language.dates import Period, dates_in, dates_with_year
from memls.language.words import listed_words
from memls.text.patterns import regex

# Accents, but for the breve of `й`; Hebrew points; Arabic vowels and the tatweel; soft hyphens, joiners and selectors.
_OPTIONAL_MARKS = regex(
    "[\u0300-\u0305\u0307-\u036f]|(?<![Ии])\u0306|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]"
    "|[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]|[\u00ad\u200d\ufe00-\ufe0f]"
)
_STROKED = str.maketrans("øØłŁđĐıٱ", "oOlLdDiا")
"""The letters whose mark Unicode does not take apart."""
_LETTERS = regex("[a-z]+")
_SPACED_WORD = regex(r"[^\W_]+")
_MOST_WORDS = 64
_RELATIVE = regex(r"\b(?:yesterday|(?:this|last) (?:week|month))\b")


class Word(NamedTuple):
    """One thing that a query asks for. Any of its terms will do."""

    terms: tuple[str, ...]
    is_prefix: bool = False

    def among(self, terms: Iterable[str]) -> set[str]:
        """Those of `terms` that are this word."""
        if self.is_prefix:
            return {term for term in terms if term.startswith(self.terms)}
        return set(self.terms).intersection(terms)


class SearchQuery(NamedTuple):
    words: list[Word]
    """The words in the order of the query."""
    period: Period | None

    @property
    def days(self) -> Word | None:
        """The period as one more word, which any of its days matches."""
        if not self.period:
            return None
        first, last = self.period
        return Word(tuple(day_term(first + timedelta(number)) for number in range((last - first).days + 1)))


def index_terms(text: str) -> list[str]:
    """The stems of `text` without their accents, and a term for each day that it names."""
    return plain_terms(text) + [day_term(day) for day in days_in(text)]


def plain_terms(text: str) -> list[str]:
    return search_terms(_unaccented(text))


def words_for_terms(terms: list[str], text: str) -> list[str]:
    """Each term as `text` has it, since a stem is often no word."""
    words = {found[0]: word for word in _SPACED_WORD.findall(text[:4000]) if len(found := plain_terms(word)) == 1}
    return [words.get(term, term) for term in terms]


def read_query(query: str, today: date) -> SearchQuery:
    text = _unaccented(query)
    written = set(_LETTERS.findall(text.lower()))
    terms = search_terms(text, keep_stop_words=False) or search_terms(text)
    # One character of a script without spaces is indexed only as the start of a pair.
    words = (Word(_forms(term, written), is_prefix=len(term) == 1 and not term.isascii()) for term in terms)
    return SearchQuery(list(dict.fromkeys(words))[:_MOST_WORDS], period_of(query, today))


def _forms(term: str, written: set[str]) -> tuple[str, ...]:
    """The stems of all forms of a word. An irregular one must be written as it is, or "founded" would mean "find"."""
    forms, stems = _irregular().get(term, ((), (term,)))
    return stems if term == stems[0] or not written.isdisjoint(forms) else (term,)


@cache
def _irregular() -> dict[str, tuple[tuple[str, ...], tuple[str, ...]]]:
    stemmed = ((forms, tuple(dict.fromkeys(search_terms(forms)))) for forms in listed_words("irregular forms"))
    return {stem: (tuple(forms.split()), stems) for forms, stems in stemmed for stem in stems}


def _unaccented(text: str) -> str:
    """One spelling for words that differ in optional marks, in how those are composed, or in the width of letters."""
    if text.isascii():
        return text
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def day_term(day: date) -> str:
    """The search term for a day. It starts with a dot, so that no word or start of a word matches it."""
    return f".{day.toordinal()}"


def days_in(text: str) -> list[date]:
    """The days that `text` names with their month and year."""
    return sorted({written.period.first for written in dates_with_year(text) if written.day and written.period})


def period_of(query: str, today: date) -> Period | None:
    """The day, week or month that a query asks about. Without a year, it is the latest that has begun."""
    named = [written for written in dates_in(query) if written.month]
    if not named:
        return _relative_period(found[0], today) if (found := _RELATIVE.search(query.lower())) else None
    written = max(named, key=lambda written: (written.year > 0, written.day > 0))
    if written.year:
        return written.period
    periods = (written._replace(year=year).period for year in (today.year, today.year - 1))
    return next((period for period in periods if period and period.first <= today), None)


def _relative_period(words: str, today: date) -> Period:
    if words == "yesterday":
        return Period(today - timedelta(1), today - timedelta(1))

    def start_of(day: date) -> date:
        return day - timedelta(day.weekday()) if words.endswith("week") else day.replace(day=1)

    last = today if words.startswith("this") else start_of(today) - timedelta(1)
    return Period(start_of(last), last)

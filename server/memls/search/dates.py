"""The days that a note or a query names, in a form that does not depend on how they are written."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from memls.text.patterns import regex

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_ANY_YEAR = regex(r"(?:19|20)\d\d(?!\d)")
_WHOLE_DATES = (
    regex(rf"(?<!\d){_YEAR}(?:[-/._]|[年년] ?)(?P<month>\d\d?)(?:[-/._]|[月월] ?)(?P<day>\d\d?)(?!\d)"),
    regex(rf"\b{_DAY} (?:of )?{_MONTH},? ?{_YEAR}", re.IGNORECASE),
    regex(rf"\b{_MONTH} {_DAY},? ?{_YEAR}", re.IGNORECASE),
)
# Without a year, only a preposition tells the month from the verb in "step 3 may fail".
_PARTIAL_DATES = (
    regex(rf"\b{_MONTH},? {_YEAR}", re.IGNORECASE),
    regex(rf"\b{_YEAR}-(?P<month>\d\d)(?![\d-])"),
    regex(rf"\b(?:on|from) (?:the )?{_DAY} (?:of )?{_MONTH}", re.IGNORECASE),
    regex(rf"\b(?:on|from) {_MONTH} {_DAY}", re.IGNORECASE),
    regex(rf"\b(?:in|during) {_MONTH}", re.IGNORECASE),
)
_RELATIVE = regex(r"\b(?:yesterday|(?:this|last) (?:week|month))\b")
_AROUND_A_YEAR = 24


class Period(NamedTuple):
    first: date
    last: date

    def days(self) -> list[date]:
        return [self.first + timedelta(number) for number in range((self.last - self.first).days + 1)]

    def distance(self, day: date) -> int:
        """How many days `day` lies outside the period."""
        return max((self.first - day).days, (day - self.last).days, 0)


def day_term(day: date) -> str:
    """The search term for a day. It starts with a dot, so that no word or start of a word matches it."""
    return f".{day.toordinal()}"


def days_in(text: str) -> list[date]:
    """The days that `text` names with their month and year."""
    # Looking only beside a year is several times faster.
    places = [(max(0, year.start() - _AROUND_A_YEAR), year.end() + _AROUND_A_YEAR) for year in _ANY_YEAR.finditer(text)]
    found = (each for start, end in places for form in _WHOLE_DATES for each in form.finditer(text, start, end))
    # A date that ends where the search did may be cut short. It is found whole beside its own year.
    whole = (each for each in found if each.end() < each.endpos or each.endpos == len(text))
    return sorted({period.first for each in whole if (period := _period(each, int(each["year"])))})


def period_of(query: str, today: date) -> Period | None:
    """The day, week or month that a query asks about. Without a year, it is the latest that has begun."""
    for form in (*_WHOLE_DATES, *_PARTIAL_DATES):
        if found := form.search(query):
            if "year" in found.groupdict():
                return _period(found, int(found["year"]))
            periods = (_period(found, year) for year in (today.year, today.year - 1))
            return next((period for period in periods if period and period.first <= today), None)
    return _relative_period(found[0], today) if (found := _RELATIVE.search(query.lower())) else None


def _period(found: re.Match[str], year: int) -> Period | None:
    name, day = found["month"], found.groupdict().get("day")
    with suppress(ValueError):
        month = int(name) if name.isdigit() else _MONTHS.index(name[:3].lower()) + 1
        first = date(year, month, int(day or 1))
        return Period(first, first if day else date(year + month // 12, month % 12 + 1, 1) - timedelta(1))
    return None


def _relative_period(words: str, today: date) -> Period:
    if words == "yesterday":
        return Period(today - timedelta(1), today - timedelta(1))

    def start_of(day: date) -> date:
        return day - timedelta(day.weekday()) if words.endswith("week") else day.replace(day=1)

    last = today if words.startswith("this") else start_of(today) - timedelta(1)
    return Period(start_of(last), last)

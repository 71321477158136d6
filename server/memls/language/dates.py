"""Finding the dates in prose."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memls.language.words import MONTH, MONTHS, spaced
from memls.text.dates import readings
from memls.text.patterns import regex

_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_MONTH = rf"{MONTH}\b"
_DATE = regex(
    rf"(?:\b(?P<lead>{spaced('before a date')}) )?(?P<date>"
    rf"(?<!\d)(?P<numeric>{_YEAR}(?:[-/._]\d\d?[-/._]\d\d?|-\d\d|[年년] ?\d\d?(?:[月월] ?\d\d?)?)"
    rf"|20\d\d[01]\d[0-3]\d|\d\d?[-/.]\d\d?[-/.]{_YEAR})(?!\d)"
    rf"|\b(?:(?:{_DAY} (?:of )?{_MONTH}|{_MONTH}(?:\.? {_DAY}(?![.:]\d))?)(?:\.?,? ?{_YEAR}(?!\d))?"
    rf"|(?:q(?P<quarter>[1-4]) ?|fy ?|(?(lead)|(?!))){_YEAR}\b))",
    re.IGNORECASE,
)
_PART = regex(rf"(?P<year>{_YEAR})|(?P<day>\d+)|\b(?P<month>{_MONTH})", re.IGNORECASE)
_ANY_YEAR = regex(rf"{_YEAR}(?:\d{{4}})?(?!\d)")
_AROUND_A_YEAR = 24


class Period(NamedTuple):
    first: date
    last: date

    def distance(self, day: date) -> int:
        """How many days `day` lies outside the period."""
        return max((self.first - day).days, (day - self.last).days, 0)


class WrittenDate(NamedTuple):
    """A part that is not written is 0."""

    lead_start: int
    """Where a word such as "since" before it starts. Without one, it is `start`."""
    start: int
    end: int
    year: int = 0
    month: int = 0
    day: int = 0
    quarter: int = 0

    @property
    def value(self) -> tuple[int, ...]:
        """It is the same however the date is written."""
        return self[3:]

    @property
    def period(self) -> Period | None:
        """Its day, month or quarter. A year alone has none, and nor has a date that is not in the calendar."""
        months = (3 * self.quarter - 2, 3 * self.quarter) if self.quarter else (self.month, self.month)
        try:
            last_day = self.day or monthrange(self.year, months[1])[1]
            return Period(date(self.year, months[0], self.day or 1), date(self.year, months[1], last_day))
        except ValueError:
            return None


def dates_in(text: str, start: int = 0, end: int | None = None) -> Iterator[WrittenDate]:
    for found in _DATE.finditer(text, start, len(text) if end is None else end):
        written = WrittenDate(found.start(), *found.span("date"), *_parts(found))
        # Only a preposition, or a capital and a day, tells the month from the verb in "step 3 may fail".
        if written.year or found["lead"] or (written.day and not found["date"].islower()):
            yield written


def dates_with_year(text: str) -> Iterator[WrittenDate]:
    """The dates that give a year and a month. In a long text, looking only beside a year is several times faster."""
    position = 0
    for year in _ANY_YEAR.finditer(text):
        for written in dates_in(text, max(position, year.start() - _AROUND_A_YEAR), year.end() + _AROUND_A_YEAR):
            if written.month and written.start <= year.start() < written.end:
                position = written.end
                yield written


def _parts(found: re.Match[str]) -> list[int]:
    """The year, month, day and quarter, as far as they are written."""
    if not found["numeric"]:
        parts = {part.lastgroup: part[0] for part in _PART.finditer(found["date"])}
        year = int(parts.get("year", 0))
        if found["quarter"]:
            return [year, 0, 0, int(found["quarter"])]
        return [year, MONTHS.get(parts.get("month", "").casefold(), 0), int(parts.get("day", 0))]
    numbers = re.findall(r"\d+", found["numeric"])
    if len(numbers[0]) == 4:
        return list(map(int, numbers))
    # `01/02/2026` may be either of two days, and is taken for the earlier.
    days = readings(found["numeric"])
    return [days[0].year, days[0].month, days[0].day] if days else []

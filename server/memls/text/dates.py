"""Reading dates in the many forms that people write."""

import re
from datetime import UTC, date, datetime, time

from memls.text.patterns import regex

_CLOCK = r"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?"
_ZONE = r"(?: ?(?:z|[A-Z]{1,4}))?(?: ?[+-]\d\d?(?::?\d\d)?)?"
_TIME = rf"(?:(?:[Tt] ?|,? (?:at )?){_CLOCK}{_ZONE})?"
_YEAR_FIRST = regex(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)" + _TIME)
_YEAR_LAST = regex(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})" + _TIME)
_EAST_ASIAN = regex(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]" + _TIME)
_IN_WORDS = regex(r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-zA-Z]*[.,]? )?(.*?)" + _TIME)
_LONGEST = 80
_WORDED = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%Y %B %d", "%Y %b %d", "%Y%m%d")
ISO_DATE = regex(r"\d{4}-\d\d-\d\d")
DATE_OF_CHANGE = regex(r"(?:(?:last|date)[ _-]?)?(?:updated?|modified|edited|changed)(?:[ _-]?(?:at|on))?|lastmod")
"""The names of fields that say when a note last changed."""


def readings(text: str) -> list[date]:
    """Every day that `text` can mean: none for a bad date, two for `01/02/2026`."""
    text = " ".join(text.split())
    if len(text) > _LONGEST:
        return []
    if found := _YEAR_FIRST.fullmatch(text) or _EAST_ASIAN.fullmatch(text):
        return _valid([(found[1], found[2], found[3])])
    if found := _YEAR_LAST.fullmatch(text):
        day_first = (found[4], found[3], found[1])
        return _valid([day_first] if found[2] == "." else [day_first, (found[4], found[1], found[3])])
    day = found[1] if (found := _IN_WORDS.fullmatch(text)) else text
    words = " ".join(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|(?<=\b[Ss]ep)t\b|[-,./]", " ", day).split())
    if len(words) < 8:
        return []
    for form in _WORDED:
        try:
            return [datetime.strptime(words, form).date()]
        except ValueError:
            continue
    return []


def read_date(text: str) -> date | None:
    """The day that `text` means, or None if it means no day or several."""
    days = readings(text)
    return days[0] if len(days) == 1 else None


def read_instant(text: str) -> datetime | None:
    """The moment that `text` means. A time without a zone is in UTC, and a day without a time is its start."""
    try:
        instant = datetime.fromisoformat(text.strip())
    except ValueError:
        return datetime.combine(day, time(), UTC) if (day := read_date(text)) else None
    return instant if instant.tzinfo else instant.replace(tzinfo=UTC)


def _valid(candidates: list[tuple[str, str, str]]) -> list[date]:
    days = set()
    for year, month, day in candidates:
        try:
            days.add(date(int(year), int(month), int(day)))
        except ValueError:
            continue
    return sorted(days)


def timestamp(now: datetime) -> str:
    """`now` as ISO 8601 in UTC, to the second."""
    return now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

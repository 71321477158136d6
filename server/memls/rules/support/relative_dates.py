"""Finding words such as "yesterday" in a note that gives no date to count them from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memls.model.entry import Entry
from memls.text.edits import Span
from memls.text.patterns import regex

_PERIOD = r"(?:week|weekend|month|quarter|year|sprint|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
_AMOUNT = r"(?:\d{1,3}|a|a few|a couple of|two|three|four|five|six|seven|eight|nine|ten)"
_RELATIVE = regex(
    r"(?<![\w/.=#@-])(?:(?:the day (?:before|after) )?(?:yesterday|tomorrow)(?: (?:morning|afternoon|evening))?"
    rf"|today|tonight|last night|this (?:morning|afternoon|evening)|(?:next|last|this) {_PERIOD}"
    rf"|{_AMOUNT} (?:day|week|month)s? ago)(?![\w/'’=-]|\.\w| of\b)",
    re.IGNORECASE,
)
_HINTS = ("day", "tomorrow", "night", "this ", "last ", "next ", " ago")
_DAYS_AHEAD = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
}
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DATE = regex(
    rf"(?<!\d)(?:20\d\d[-/._年][01]?\d|20\d\d[01]\d[0-3]\d(?!\d)|\d\d?[-/.]\d\d?[-/.]20\d\d)"
    rf"|\b{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?, )?20\d\d|\(as of "
)
_DATE_FIELDS = ("updated", "modified", "created", "date", "published", "collected", "timestamp", "generated")
_QUOTATION = regex(r"\"[^\"]{1,300}\"|“[^”]{1,300}”|(?<!\w)['‘][^'’]{1,80}['’](?!\w)|<!--.{0,2000}?-->", re.DOTALL)
_SENTENCE_EDGE = regex(r"[.!?;][*_)]*\s|\|")
_HABIT = regex(
    r"\b(?:always|never|every|each|daily|nightly|weekly|if|when|whenever|unless|such as|e\.g|like|means?|defaults?)\b",
    re.IGNORECASE,
)
"""In a sentence with one of these, "yesterday" is the reader's and not the writer's."""
_NOT_A_TIME = regex(r"\b(?:the|a|its|their|our|your|than) \Z|\w's \Z", re.IGNORECASE)
_EVENT = regex(
    r"\b(?:was|were|had|did|went|got|made|ran|broke|found|sent|met|said|told|wrote|began|due|earlier|later"
    r"|(?:I|we|they|he|she) \w+(?<!e)ed)\b|\A[\W_]*\w+(?<!e)ed\b",
    re.IGNORECASE,
)
_LONGEST_SENTENCE = 300


class RelativeDate(NamedTuple):
    start: int
    end: int
    days_ahead: int | None
    """How many days after the day of writing it is. None unless it is one certain day."""


def undated_phrases(entry: Entry) -> list[RelativeDate]:
    """The relative dates in the entry's own prose and description for which it gives no date."""
    if entry.facts.updated or any(key in entry.fields for key in _DATE_FIELDS) or _DATE.search(entry.stem):
        return []
    lowered = entry.text.lower()
    if not any(hint in lowered for hint in _HINTS):
        return []
    return [phrase for passage in _undated_passages(entry) for phrase in phrases_in(entry, passage)]


def _undated_passages(entry: Entry) -> Iterator[Span]:
    """A date in a note holds for all that follows it. In an index it holds for its own row or section only."""
    text, document = entry.text, entry.document
    first_date = _DATE.search(text)
    if not first_date and (field := entry.fields.get("description")):
        is_quoted = text.startswith(("'", '"'), field.start)
        yield Span(field.start + is_quoted, field.end - is_quoted)
    for block in document.blocks:
        if block.start < entry.body_start or block.quoted or block.kind not in ("paragraph", "item", "row"):
            continue
        if entry.role != "index":
            is_dated = first_date is not None and first_date.start() < block.end
        else:
            heading = document.heading_above(block.start)
            is_dated = bool(_DATE.search(text, block.start, block.end) or (heading and _DATE.search(heading.text)))
        if not is_dated:
            yield Span(block.content_start, block.end)


def phrases_in(entry: Entry, passage: Span) -> Iterator[RelativeDate]:
    text = entry.text
    matches = list(_RELATIVE.finditer(text, *passage))
    if not matches:
        return
    cited = [found.span() for found in _QUOTATION.finditer(text, *passage)]
    cited += [(link.start, link.end) for link in entry.links if passage.start <= link.start < passage.end]
    for found in matches:
        start, end = found.span()
        if entry.document.in_code(start) or any(first <= start < last for first, last in cited):
            continue
        before = _SENTENCE_EDGE.split(text[max(passage.start, start - _LONGEST_SENTENCE) : start])[-1]
        after = _SENTENCE_EDGE.split(text[end : min(passage.end, end + _LONGEST_SENTENCE)])[0]
        if _names_a_time(before, found[0], after):
            day = re.sub(r" (?:morning|afternoon|evening)$", "", found[0].lower())
            yield RelativeDate(start, end, _DAYS_AHEAD.get(day))


def _names_a_time(before: str, words: str, after: str) -> bool:
    """Whether `words`, in the sentence around them, count from the day of writing."""
    is_name = words[0].isupper() and bool(re.search(r"\w[*_]* [*_]*\Z", before))
    if is_name or _NOT_A_TIME.search(before) or _HABIT.search(f"{before} {after}"):
        return False
    # "Today" and "this year" mostly mean "at present", which every note implies. They count if they date an event.
    return words.lower() not in ("today", "this year") or bool(
        _EVENT.search(before) or _EVENT.search(after.strip(", "))
    )

"""A plan whose date has passed."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date

from memls.audit.items import Item, quote
from memls.audit.notes import Note
from memls.compare.statements import Statement
from memls.text.dates import read_date
from memls.text.patterns import regex

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WHEN = regex(
    r"(?<![\w/-])(?:"
    rf"(?P<day>\d{{4}}[-/]\d\d[-/]\d\d|(?:{_MONTH} {_DAY}|{_DAY} {_MONTH}),? \d{{4}})"
    rf"|(?P<month>{_MONTH} \d{{4}})|Q(?P<quarter>[1-4]) (?P<year>20\d\d)"
    r")(?![\w/-])"
)
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?"
_DEADLINE = regex(
    r"\b(?:due(?: on| by| date)?|deadline(?: is| of)?|(?:scheduled|planned|slated|postponed) (?:for|to|until)"
    r"|target(?:ed|ing|s| date)?(?: for| is)?|eta|expires?(?: on| in)?"
    r"|(?:valid|frozen|blocked|on hold) (?:until|through)"
    rf"|(?:starts|begins|ends) (?:on|in))[:\s(~]*{_WEEKDAY}\Z",
    re.IGNORECASE,
)
_PREPOSITION = regex(rf"\b(?:before|by|until|till|on|in|after|for|from)(?: the end of)? {_WEEKDAY}\Z", re.IGNORECASE)
_LOOKS_AHEAD = regex(
    r"\b(?:will|going to|plans? to|planning to|next steps?|to-?do|must|needs? to|ha(?:ve|s) to|should|revisit"
    r"|remember to|expected|upcoming|do not|don['’]t)\b|\A(?:\[ \]|plan:|next:)",
    re.IGNORECASE,
)
_ORDER = regex(
    r"(?:\A(?:renew|finish|ship|send|submit|pay|rotate|upgrade|migrate|remove|replace|review|book|decide|update|hold)\b"
    rf".{{0,60}} (?:before|by|until)|\b(?:freeze|embargo|leave|away|paused)\b.{{0,40}} (?:until|from)) {_WEEKDAY}\Z",
    re.IGNORECASE,
)
_LOOKS_BACK = regex(r"\b(?:was|were|had|did|said|as of|originally)\b|\A\[x\]", re.IGNORECASE)
_REACH = 70
"""How many characters before a date the words that make it a plan may stand."""


def passed_plans(note: Note, today: date) -> Iterator[Item]:
    for statement in note.statements:
        for found in _WHEN.finditer(statement.words) if statement.state != "done" else ():
            day = _last_day(found)
            if day and day < today and (score := _certainty(statement, found.start())):
                # A date before the note's own was already past when the note was written, or last confirmed.
                if note.entry.updated is None or note.entry.updated <= day:
                    yield Item(
                        "passed-plan",
                        score,
                        f"It looks ahead to {found[0]}, which has passed.",
                        (quote(note, statement),),
                    )


def _certainty(statement: Statement, offset: int) -> float:
    before = statement.words[max(0, offset - _REACH) : offset]
    if _LOOKS_BACK.search(before) or before.count("`") % 2:
        return 0.0
    if _DEADLINE.search(before) or _ORDER.search(statement.words[:offset]):
        return 0.65
    return 0.6 if _PREPOSITION.search(before) and _LOOKS_AHEAD.search(before) else 0.0


def _last_day(found: re.Match[str]) -> date | None:
    if found["day"]:
        return read_date(found["day"])
    first = (
        read_date(f"1 {found['month']}") if found["month"] else date(int(found["year"]), 3 * int(found["quarter"]), 1)
    )
    return first.replace(day=monthrange(first.year, first.month)[1]) if first else None

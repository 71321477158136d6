"""A plan whose date has passed."""

import re
from collections.abc import Iterator
from datetime import date

from memls.audit.items import Item, quote
from memls.audit.notes import Note
from memls.compare.statements import Statement
from memls.language.dates import dates_in
from memls.language.words import spaced
from memls.text.patterns import regex

_WEEKDAY = rf"(?:{spaced('weekdays')},? )?"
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
_FOR_A_DEADLINE, _FOR_AN_INTENTION = 0.65, 0.6
_PART_OF_A_NAME = regex(r"[\w/-]")


def passed_plans(note: Note, today: date) -> Iterator[Item]:
    for statement in note.statements:
        if statement.state == "done" or not statement.dates:
            continue
        for written in dates_in(statement.words):
            period = written.period
            if not period or _PART_OF_A_NAME.match(statement.words, written.end):
                continue
            # A date before the note's own was already past when the note was written, or last confirmed.
            if (note.entry.updated or date.min) <= period.last < today and (
                score := _certainty(statement, written.start)
            ):
                reason = f"It looks ahead to {statement.words[written.start : written.end]}, which has passed."
                yield Item("passed-plan", score, reason, (quote(note, statement),))


def _certainty(statement: Statement, offset: int) -> float:
    before = statement.words[max(0, offset - _REACH) : offset]
    if _LOOKS_BACK.search(before) or before.count("`") % 2:
        return 0.0
    if _DEADLINE.search(before) or _ORDER.search(statement.words[:offset]):
        return _FOR_A_DEADLINE
    return _FOR_AN_INTENTION if _PREPOSITION.search(before) and _LOOKS_AHEAD.search(before) else 0.0

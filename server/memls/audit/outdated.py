"""What shows a description, an index row or a plan to be out of date: the note's own body, or the calendar."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from datetime import date

from memls.audit.notes import AuditedNote, Suspicion, claim_id, quote
from memls.compare.conflict import SAME_SUBJECT, Strength, conflict
from memls.compare.similarity import Rarity, wording
from memls.compare.statements import Sentence, Statement, statement_in
from memls.language.dates import dates_in
from memls.language.sentences import spans_of_clauses
from memls.language.words import any_word, spaced
from memls.store.index.rows import rows_of
from memls.store.links.resolve import resolve
from memls.text.patterns import regex

# The weights `_FOR_…` make up an item's score.
_FOR_NAMED_WORK, _FOR_LEADING_NEWS, _FOR_LATER_NEWS, _FOR_REOPENED_WORK = 0.8, 0.75, 0.6, 0.55
_FOR_ANOTHER_VALUE = 0.8
_REVISION = regex(r"\bv(\d{1,4})\b(?!\.\d)")

_WEEKDAY = rf"(?:{spaced('weekdays')},? )?"
_DEADLINE = regex(
    r"\b(?:due(?: on| by| date)?|deadline(?: is| of)?|(?:scheduled|planned|slated|postponed) (?:for|to|until)"
    r"|target(?:ed|ing|s| date)?(?: for| is)?|eta|expires?(?: on| in)?"
    r"|(?:valid|frozen|blocked|on hold) (?:until|through)"
    rf"|(?:starts|begins|ends|closes?) (?:on|in))[:\s(~]*{_WEEKDAY}\Z",
    re.IGNORECASE,
)
_PREPOSITION = regex(rf"\b(?:before|by|until|till|on|in|after|for|from)(?: the end of)? {_WEEKDAY}\Z", re.IGNORECASE)
_LOOKS_AHEAD = regex(rf"{any_word('intentions')}|\A(?:\[ \]|plan:|next:)", re.IGNORECASE)
_ORDER = regex(
    r"(?:\A(?:renew|finish|ship|send|submit|pay|rotate|upgrade|migrate|remove|replace|review|book|decide|update|hold)\b"
    rf".{{0,60}} (?:before|by|until)|\b(?:freeze|embargo|leave|away|paused)\b.{{0,40}} (?:until|from)) {_WEEKDAY}\Z",
    re.IGNORECASE,
)
_LOOKS_BACK = regex(rf"{any_word('hindsight')}|\A\[x\]", re.IGNORECASE)
_REACH = 70
"""How many characters before a date the words that make it a plan may stand."""
_FOR_A_DEADLINE, _FOR_AN_INTENTION = 0.65, 0.6
_PART_OF_A_NAME = regex(r"[\w/-]")


def outdated_descriptions(note: AuditedNote, rarity: Rarity) -> Iterator[Suspicion]:
    summary = [said for said in note.statements if said.place == "summary"]
    body = note.statements[len(summary) :]
    for described in summary:
        objections = (*_other_states(note, described, summary, body), *_other_values(described, body, rarity))
        for score, reason, stated in objections:
            quotes = (quote(note, described), quote(note, stated))
            yield Suspicion("outdated-description", score, reason.format("Its description", "its body"), quotes)


def outdated_rows(index: AuditedNote, notes: Mapping[str, AuditedNote], rarity: Rarity) -> Iterator[Suspicion]:
    """An agent reads the row every day, and the note only if the row makes it look."""
    links = sorted(link.start for link in index.entry.links)
    for row in rows_of(index.entry):
        note = notes.get(resolve(index.store, index.path, row.link).path or "")
        if note is None or not note.entry.is_live or note.is_record:
            continue
        start = row.link.end
        # What follows another link is about that one.
        end = min([row.end, *links[(following := bisect_left(links, start)) : following + 1]])
        clauses = (
            Sentence(start + a, start + b, "summary") for a, b in spans_of_clauses(index.text[start:end].rstrip())
        )
        summary = [statement_in(index.text, clause) for clause in clauses]
        whole = statement_in(index.text, Sentence(row.block.content_start, row.end, "summary"))
        for listed in summary:
            # What the row has from the description is the description's fault, which is an item of its own.
            if any(said.place == "summary" and wording(said.words) == wording(listed.words) for said in note.opening):
                continue
            body = note.statements
            for score, reason, stated in (
                *_other_states(note, listed, summary, body),
                *_other_values(listed, body, rarity),
            ):
                quotes = (quote(index, whole)._replace(start=row.link.start), quote(note, stated))
                claim = claim_id(whole.words, stated.words)
                yield Suspicion("outdated-row", score, reason.format("The row", "its note"), quotes, claim)


def _other_states(
    note: AuditedNote, described: Statement, summary: list[Statement], body: list[Statement]
) -> Iterator[tuple[float, str, Statement]]:
    """The body has some work further on than the summary has, or less far. A reason has a place for each's name."""
    reason = "{} has the work as open, and {} as done."
    unfinished = [name for name, state in described.references.items() if state == "open"]
    yield from (
        (_FOR_NAMED_WORK, reason, said) for said in body for name in unfinished if said.references.get(name) == "done"
    )
    state = described.state if all(set(said.states) <= {described.state} for said in summary) else None
    latest = next((said for said in note.opening if said.state and said in body[: len(note.opening)]), None)
    if state == "open":
        # The body's news is at its top, or stands out further down.
        news = (said for said in body if said.state == "done" and (said is latest or _stands_out(note, said)))
        yield from ((_FOR_LEADING_NEWS if said is latest else _FOR_LATER_NEWS, reason, said) for said in news)
    if state == "done" and latest and latest.state == "open":
        if not any(said.state == "done" for said in body):
            yield _FOR_REOPENED_WORK, "{} has the work as done, and {} as open.", latest


def _other_values(
    described: Statement, body: list[Statement], rarity: Rarity
) -> Iterator[tuple[float, str, Statement]]:
    """The body gives another figure or a denial, and nowhere agrees with the description."""
    if any(_agrees(described, said, rarity) for said in body):
        return
    for said in body:
        if (found := conflict(described, said, rarity)).strength >= Strength.LIKELY and not _is_earlier(
            said, described
        ):
            yield _FOR_ANOTHER_VALUE * found.score, "{} and {} disagree. " + found.reason, said


def _is_earlier(one: Statement, other: Statement) -> bool:
    """A note on v3 of something also tells of its v1."""
    mine, theirs = (list(map(int, _REVISION.findall(said.words))) for said in (one, other))
    return bool(mine and theirs) and max(mine) < max(theirs)


def _stands_out(note: AuditedNote, statement: Statement) -> bool:
    is_bold = note.text.startswith("**", statement.start)
    return statement.place == "heading" or (is_bold and bool(statement.dates))


def _agrees(one: Statement, other: Statement, rarity: Rarity) -> bool:
    return (
        one.value == other.value
        and other.place == "body"
        and rarity.overlap(one.subject, other.subject) >= SAME_SUBJECT
    )


def passed_plans(note: AuditedNote, today: date) -> Iterator[Suspicion]:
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
                yield Suspicion("passed-plan", score, reason, (quote(note, statement),))


def _certainty(statement: Statement, offset: int) -> float:
    before = statement.words[max(0, offset - _REACH) : offset]
    if _LOOKS_BACK.search(before) or before.count("`") % 2:
        return 0.0
    if _DEADLINE.search(before) or _ORDER.search(statement.words[:offset]):
        return _FOR_A_DEADLINE
    return _FOR_AN_INTENTION if _PREPOSITION.search(before) and _LOOKS_AHEAD.search(before) else 0.0

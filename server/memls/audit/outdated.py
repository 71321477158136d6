"""What shows one note to be out of date: its own body, the calendar, or the code that it cites."""

import re
from collections.abc import Iterator
from datetime import date

from memls.audit.notes import AuditedNote, Suspicion, quote
from memls.compare.conflict import SAME_SUBJECT, Strength, conflict
from memls.compare.similarity import Rarity
from memls.compare.statements import Statement
from memls.drift.citations import cited_code
from memls.language.dates import dates_in
from memls.language.words import any_word, spaced
from memls.model.history import FileChanges, History
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import count_with_noun, list_first_few

# The weights `_FOR_…` make up an item's score.
_FOR_NAMED_WORK, _FOR_LEADING_NEWS, _FOR_LATER_NEWS, _FOR_REOPENED_WORK = 0.8, 0.75, 0.6, 0.55
_FOR_ANOTHER_VALUE = 0.8

_WEEKDAY = rf"(?:{spaced('weekdays')},? )?"
_DEADLINE = regex(
    r"\b(?:due(?: on| by| date)?|deadline(?: is| of)?|(?:scheduled|planned|slated|postponed) (?:for|to|until)"
    r"|target(?:ed|ing|s| date)?(?: for| is)?|eta|expires?(?: on| in)?"
    r"|(?:valid|frozen|blocked|on hold) (?:until|through)"
    rf"|(?:starts|begins|ends) (?:on|in))[:\s(~]*{_WEEKDAY}\Z",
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

_LINE_NUMBER = regex(r"\.[A-Za-z]\w{0,7}`?(?::|#L|,? \(?lines? ~?)\d")
_LASTING = ("feedback", "user")
"""These types cite a file only as an example."""
_DATA = (".json", ".lock", ".toml", ".mdx", ".txt", ".sum", ".mod")
"""Manifests, translations and manuals grow with every feature, while what a note says of them stays true."""
_LEAST_CHANGE = 0.2
_FEWEST_COMMITS = 3
_MANY_COMMITS = 10
_FOR_CHANGED_CODE, _FOR_CHANGE, _PER_FILE, _FOR_LINE_NUMBERS = 0.3, 0.15, 0.02, 0.08
_MOST_FILES = 4


def outdated_descriptions(note: AuditedNote, rarity: Rarity) -> Iterator[Suspicion]:
    summary = [said for said in note.statements if said.place == "summary"]
    body = note.statements[len(summary) :]
    for described in summary:
        objections = (*_other_states(note, described, summary, body), *_other_values(described, body, rarity))
        for score, reason, stated in objections:
            quotes = (quote(note, described), quote(note, stated))
            yield Suspicion("outdated-description", score, reason, quotes)


def _other_states(
    note: AuditedNote, described: Statement, summary: list[Statement], body: list[Statement]
) -> Iterator[tuple[float, str, Statement]]:
    """The body has some work further on than the description has, or less far."""
    reason = "Its description has the work as open, and its body as done."
    unfinished = [name for name, state in described.references.items() if state == "open"]
    yield from (
        (_FOR_NAMED_WORK, reason, said) for said in body for name in unfinished if said.references.get(name) == "done"
    )
    state = described.state if all(set(said.states) <= {described.state} for said in summary) else None
    latest = next((said for said in note.opening[len(summary) :] if said.state), None)
    if state == "open":
        # The body's news is at its top, or stands out further down.
        news = (said for said in body if said.state == "done" and (said is latest or _stands_out(note, said)))
        yield from ((_FOR_LEADING_NEWS if said is latest else _FOR_LATER_NEWS, reason, said) for said in news)
    if state == "done" and latest and latest.state == "open":
        if not any(said.state == "done" for said in body):
            yield _FOR_REOPENED_WORK, "Its description has the work as done, and its body as open.", latest


def _other_values(
    described: Statement, body: list[Statement], rarity: Rarity
) -> Iterator[tuple[float, str, Statement]]:
    """The body gives another figure or a denial, and nowhere agrees with the description."""
    if any(_agrees(described, said, rarity) for said in body):
        return
    for said in body:
        if (found := conflict(described, said, rarity)).strength >= Strength.LIKELY:
            yield _FOR_ANOTHER_VALUE * found.score, f"Its description and its body disagree. {found.reason}", said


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


def changed_code(note: AuditedNote, history: History, written: date | None) -> Iterator[Suspicion]:
    """The files that it cites have changed much since the note last did."""
    if not note.entry.is_live or note.entry.facts.type in _LASTING:
        return
    cited = _cited_files(note, history, written)
    # A file that always changes says little. What counts is the share of its life that is new.
    weights = {
        file: min(file.since_note / _MANY_COMMITS, 1) * file.since_note / file.in_all
        for file in cited
        if _FEWEST_COMMITS <= file.since_note < file.in_all
    }
    if weights and (change := sum(weights.values()) / len(cited)) >= _LEAST_CHANGE:
        busiest = sorted(weights, key=lambda file: -weights[file])
        changes = list_first_few([f"{file.path} in {count_with_noun(file.since_note, 'commit')}" for file in busiest])
        # Several changed files say more than one, and a line number does not outlast many commits.
        score = _FOR_CHANGED_CODE + _FOR_CHANGE * change + _PER_FILE * min(len(weights), _MOST_FILES)
        if any(_LINE_NUMBER.search(cited[file].words) for file in weights):
            score += _FOR_LINE_NUMBERS
        reason = f"What it cites has changed since: {changes}."
        yield Suspicion("changed-code", score, reason, (quote(note, cited[busiest[0]]),))


def _cited_files(note: AuditedNote, history: History, written: date | None) -> dict[FileChanges, Statement]:
    files: dict[FileChanges, Statement] = {}
    for cited in cited_code(note.entry):
        if cited.kind == "path" and not cited.name.lower().endswith((*paths.MARKDOWN_SUFFIXES, *_DATA)):
            # What is struck out or withheld is in no statement.
            said = note.statement_at(cited.start)
            if said and cited.name in said.words and (file := history.changes_of(cited.name, note.path, written)):
                files.setdefault(file, said)
    return files

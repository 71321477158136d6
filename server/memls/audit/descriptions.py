"""A description that the note's own body has left behind."""

from collections.abc import Iterator

from memls.audit.items import Item, quote
from memls.audit.notes import Note
from memls.compare.conflict import SAME_SUBJECT, Strength, conflict
from memls.compare.similarity import Rarity
from memls.compare.statements import Statement

_FOR_NAMED_WORK, _FOR_LEADING_NEWS, _FOR_LATER_NEWS, _FOR_REOPENED_WORK = 0.8, 0.75, 0.6, 0.55
_FOR_ANOTHER_VALUE = 0.8


def outdated_descriptions(note: Note, rarity: Rarity) -> Iterator[Item]:
    summary = [said for said in note.statements if said.place == "summary"]
    body = note.statements[len(summary) :]
    for described in summary:
        objections = (*_other_states(note, described, summary, body), *_other_values(described, body, rarity))
        for score, reason, stated in objections:
            quotes = (quote(note, described), quote(note, stated))
            yield Item("outdated-description", score, reason, quotes)


def _other_states(
    note: Note, described: Statement, summary: list[Statement], body: list[Statement]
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


def _stands_out(note: Note, statement: Statement) -> bool:
    is_bold = note.text.startswith("**", statement.start)
    return statement.place == "heading" or (is_bold and bool(statement.dates))


def _agrees(one: Statement, other: Statement, rarity: Rarity) -> bool:
    return (
        one.value == other.value
        and other.place == "body"
        and rarity.overlap(one.subject, other.subject) >= SAME_SUBJECT
    )

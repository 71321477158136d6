"""A description that the note's own body has left behind."""

from collections.abc import Iterator

from memls.audit.items import Item, quote
from memls.audit.notes import Note, Rarity
from memls.audit.opposition import opposition
from memls.compare.statements import Statement


def outdated_descriptions(note: Note, rarity: Rarity) -> Iterator[Item]:
    summary = [each for each in note.statements if each.place == "summary"]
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
    yield from ((0.8, reason, each) for each in body for name in unfinished if each.references.get(name) == "done")
    state = described.state if all(set(each.states) <= {described.state} for each in summary) else None
    latest = next((each for each in note.opening[len(summary) :] if each.state), None)
    if state == "open":
        # The body's news is at its top, or stands out further down.
        news = (each for each in body if each.state == "done" and (each is latest or _stands_out(note, each)))
        yield from ((0.75 if each is latest else 0.6, reason, each) for each in news)
    if state == "done" and latest and latest.state == "open":
        if not any(each.state == "done" for each in body):
            yield 0.55, "Its description has the work as done, and its body as open.", latest


def _other_values(
    described: Statement, body: list[Statement], rarity: Rarity
) -> Iterator[tuple[float, str, Statement]]:
    """The body gives another figure or a denial, and nowhere agrees with the description."""
    is_backed = any(_agrees(described, each, rarity) for each in body)
    for each in () if is_backed else body:
        if found := opposition(described, each, rarity):
            yield 0.8 * found.strength, f"Its description and its body disagree. {found.reason}", each


def _stands_out(note: Note, statement: Statement) -> bool:
    is_bold = note.text.startswith("**", statement.start)
    return statement.place == "heading" or (is_bold and bool(statement.dates))


def _agrees(one: Statement, other: Statement, rarity: Rarity) -> bool:
    is_same = (one.state, one.figures, one.is_negated) == (other.state, other.figures, other.is_negated)
    return is_same and other.place == "body" and rarity.overlap(one.subject, other.subject) >= 0.6

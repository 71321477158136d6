"""One thing to judge."""

from typing import NamedTuple

from memls.audit.notes import Note
from memls.compare.statements import Statement
from memls.model.audit import Kind


class Quote(NamedTuple):
    note: Note
    start: int
    words: str


class Item(NamedTuple):
    kind: Kind
    score: float
    """How likely it is to need a change, from 0 to 1. It only orders the list."""
    reason: str
    quotes: tuple[Quote, ...]
    """The evidence. The note that seems out of date, or the lesser copy, comes first."""

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(dict.fromkeys(said.note for said in self.quotes))


def quote(note: Note, statement: Statement | None = None) -> Quote:
    """A quote of the statement, or else of the note's lead."""
    said = statement or note.lead
    return Quote(note, said.start, said.words) if said else Quote(note, note.entry.prose_start, "")

"""One thing to judge."""

from typing import NamedTuple

from memls.audit.notes import Note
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
        return tuple(dict.fromkeys(quote.note for quote in self.quotes))


def opening_quote(note: Note) -> Quote:
    first = next(iter(note.statements), None)
    return Quote(note, first.start, first.words) if first else Quote(note, note.entry.prose_start, "")

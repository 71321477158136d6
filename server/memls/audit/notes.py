"""The notes that are audited, each read once, and the items that quote them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memls.compare.records import is_record
from memls.compare.similarity import LONGEST_COMPARED, terms
from memls.compare.statements import Statement, sentences_of, statement_in
from memls.language.sentences import spans_of_clauses
from memls.model.answers import AuditKind
from memls.model.entry import Entry
from memls.store.entries import FURTHER_READING
from memls.store.store import Store
from memls.store.unread import report_unread
from memls.text.patterns import regex
from memls.trust.lineage import is_withheld
from memls.trust.view import holds_facts, own_text

_STRUCK = regex(r"(?s)~~.{1,500}?~~")
_NUMBER = regex(r"\d+[a-z]?(?![a-z])")

# A queue asks again after every verdict, when nearly all notes are as they were.
_already_read: WeakKeyDictionary[Entry, tuple[str, list[Statement], Counter[str]]] = WeakKeyDictionary()


@dataclass(eq=False, repr=False)
class AuditedNote:
    store: Store
    entry: Entry
    text: str
    """The entry's text without secrets or orders, at the same offsets."""
    statements: list[Statement]
    words: Counter[str]
    """The stems and references of its text, with how often each occurs."""

    @property
    def path(self) -> str:
        return self.entry.path

    @cached_property
    def is_record(self) -> bool:
        """A wiki's summaries of its sources are records too, whatever their type."""
        is_summary = "sources" in self.store.display(self.path).lower().split("/")[:-1]
        return is_summary or is_record(self.entry)

    def is_in_series_with(self, other: "AuditedNote") -> bool:
        """Whether only a number or a date tells their names apart, as in `run-4` and `run-5`."""
        mine, theirs = self.entry.stem, other.entry.stem
        return mine != theirs and _NUMBER.sub("0", mine) == _NUMBER.sub("0", theirs)

    @cached_property
    def topic(self) -> frozenset[str]:
        """The stems of its name, title and description."""
        return frozenset(terms(f"{self.entry.stem} {self.entry.title} {self.entry.value('description', 'summary')}"))

    @cached_property
    def headings(self) -> frozenset[str]:
        return frozenset(said.words for said in self.statements if said.place == "heading")

    @cached_property
    def lead(self) -> Statement | None:
        """The first statement that says something. A heading such as "Summary" does not."""
        return next((said for said in self.statements if len(said.subject) > 2), next(iter(self.statements), None))

    def statement_at(self, offset: int) -> Statement | None:
        position = bisect_right(self.statements, offset, key=lambda statement: statement.start)
        return self.statements[position - 1] if position else None

    @cached_property
    def opening(self) -> list[Statement]:
        """What sums the note up: its description, its title and its first statements."""
        summary = [said for said in self.statements if said.place == "summary"]
        return self.statements[: len(summary) + 3]


def notes_of(store: Store) -> Iterator[AuditedNote]:
    """The store's live notes. A `MEMORY.md` is one too, as far as it states facts of its own."""
    for entry in store.entries():
        is_note = entry.is_live or (holds_facts(entry) and not entry.facts.is_excluded)
        if is_note and not (entry.facts.is_report or entry.unreadable or is_withheld(store, entry)):
            if entry not in _already_read:
                _already_read[entry] = _read(entry)
            yield AuditedNote(store, entry, *_already_read[entry])
    report_unread(store)


def _read(entry: Entry) -> tuple[str, list[Statement], Counter[str]]:
    text = own_text(entry)
    statements = _statements(entry, text)
    words = Counter(terms(text[entry.prose_start : LONGEST_COMPARED]))
    words.update(word for said in statements if said.start < entry.prose_start for word in said.subject)
    words.update(name for said in statements for name in said.references)
    return text, statements, words


def _statements(entry: Entry, text: str) -> list[Statement]:
    """Its clauses, without those that are struck out or only point to further reading."""
    document, text = entry.document, _STRUCK.sub(lambda struck: " " * len(struck[0]), text)
    skipped = [document.section(heading) for heading in document.headings if heading.text.lower() in FURTHER_READING]
    clauses = takewhile(lambda clause: clause.start < LONGEST_COMPARED, sentences_of(entry, text, spans_of_clauses))
    kept = (clause for clause in clauses if not any(first <= clause.start < last for first, last in skipped))
    return [said for clause in kept if len((said := statement_in(text, clause)).words) > 3]


class Quote(NamedTuple):
    note: AuditedNote
    start: int
    words: str


class Suspicion(NamedTuple):
    kind: AuditKind
    score: float
    """How likely it is to need a change, from 0 to 1. It only orders the list."""
    reason: str
    quotes: tuple[Quote, ...]
    """The evidence. The note that seems out of date, or the lesser copy, comes first."""

    @property
    def notes(self) -> tuple[AuditedNote, ...]:
        return tuple(dict.fromkeys(said.note for said in self.quotes))


def quote(note: AuditedNote, statement: Statement | None = None) -> Quote:
    """A quote of the statement, or else of the note's lead."""
    said = statement or note.lead
    return Quote(note, said.start, said.words) if said else Quote(note, note.entry.prose_start, "")

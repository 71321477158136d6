"""The notes that are audited, each read once, and the items that quote them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memls.compare.records import is_record
from memls.compare.similarity import LONGEST_COMPARED, terms, wording
from memls.compare.statements import Statement, sentences_of, statement_in
from memls.drift.citations import cited_code
from memls.drift.claims import Cited
from memls.drift.judging import Drift
from memls.language.sentences import spans_of_clauses
from memls.model.answers import AuditKind, CodeChange
from memls.model.entry import Entry, digest
from memls.store.authorship import is_skill_material, is_vendored_or_generated
from memls.store.entries import FURTHER_READING
from memls.store.store import Store
from memls.store.unread import report_unread
from memls.text import paths
from memls.text.edits import Edit, Span, apply_edits
from memls.text.patterns import regex
from memls.trust.lineage import is_withheld
from memls.trust.view import holds_facts, own_text, sanitised, withheld_row_removals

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

    @property
    def is_instruction(self) -> bool:
        return self.entry.role == "instruction"

    @cached_property
    def is_always_read(self) -> bool:
        """Whether it is an index, or an instruction file for the whole project, unlike a skill or a folder's own."""
        if not self.is_instruction:
            return self.entry.role == "index"
        folder = paths.relative(paths.parent(self.path), self.store.project or self.store.root)
        return folder.startswith(".") and "/" not in folder and not self.entry.facts.is_on_demand

    def is_read_with(self, other: "AuditedNote") -> bool:
        """Two skills, or the instructions for two folders, each hold for their own work."""
        has_own_work = any(note.entry.fields or note.entry.facts.is_on_demand for note in (self, other))
        is_beside = paths.parent(self.path) == paths.parent(other.path) and not has_own_work
        return is_beside or any(not note.is_instruction or note.is_always_read for note in (self, other))

    @cached_property
    def citations(self) -> list[Cited]:
        return [cited for cited in cited_code(self.entry) if self.can_mend(cited)]

    def can_mend(self, cited: Cited) -> bool:
        """What is withheld is blank in its text, and a program would undo a correction to what it generates."""
        is_shown = bool(self.text[cited.start : cited.end].strip())
        return is_shown and not is_vendored_or_generated(self.store, self.entry, cited.start)

    @cached_property
    def dated(self) -> list[Statement]:
        return [said for said in self.statements if said.dates]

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
    """The store's live notes and instruction files. A `MEMORY.md` is one too, as far as it states facts of its own."""
    for entry in store.entries():
        is_loaded = entry.role == "instruction" and not (entry.facts.retired or is_skill_material(store, entry.path))
        is_note = entry.is_live or ((is_loaded or holds_facts(entry)) and not entry.facts.is_excluded)
        if is_note and not (entry.facts.is_report or entry.unreadable or is_withheld(store, entry)):
            if entry not in _already_read:
                _already_read[entry] = _read(entry)
            yield AuditedNote(store, entry, *_already_read[entry])
    report_unread(store)


def indexes_of(store: Store) -> Iterator[AuditedNote]:
    """The store's indexes with their rows, but for the rows of withheld notes."""
    for entry in map(store.entry, store.indexes()):
        if not (entry.facts.is_excluded or entry.unreadable):
            blanks = (Edit(start, end, " " * (end - start)) for start, end, _ in withheld_row_removals(store, entry))
            yield AuditedNote(store, entry, apply_edits(sanitised(entry), blanks), [], Counter())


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
    now: str = ""
    """What the code has instead."""
    span: Span | None = None
    """Where the words are written. Without one, they reach from `start` to the end of its line."""
    drift: Drift | None = None


class Suspicion(NamedTuple):
    kind: AuditKind
    score: float
    """How likely it is to need a change, from 0 to 1. It only orders the list."""
    reason: str
    quotes: tuple[Quote, ...]
    """The evidence. The note that seems out of date, or the lesser copy, comes first."""
    claim: str = ""
    """The `claim_id` of an item on one claim of its first note, and not on its notes as a whole."""
    code: Callable[[], CodeChange] | None = None
    """Gives the changed lines. It is called only for the items that are shown."""

    @property
    def notes(self) -> tuple[AuditedNote, ...]:
        return tuple(dict.fromkeys(said.note for said in self.quotes))


def claim_id(words: str, evidence: str) -> str:
    """It outlasts edits to the rest of the note. Its second half changes with the evidence."""
    return f"{digest(wording(words))[:8]}-{digest(evidence)[:8]}"


def quote(note: AuditedNote, statement: Statement | None = None) -> Quote:
    """A quote of the statement, or else of the note's lead."""
    said = statement or note.lead
    if said is None:
        return Quote(note, note.entry.prose_start, "")
    return Quote(note, said.start, said.words, span=Span(said.start, said.end))

"""The notes that are audited, each read once."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from memls.compare.similarity import LONGEST_COMPARED, terms
from memls.compare.statements import Statement, statements_of
from memls.model.entry import Entry
from memls.store.store import Store
from memls.store.unread import report_unread
from memls.text.patterns import regex
from memls.trust.lineage import is_withheld
from memls.trust.withholding import holds_facts, own_text

_RECORDS = ("event", "episodic", "source", "source-summary")
_NUMBER = regex(r"\d+[a-z]?(?![a-z])")

# A queue asks again after every verdict, when nearly all notes are as they were.
_already_read: WeakKeyDictionary[Entry, tuple[str, list[Statement], Counter[str]]] = WeakKeyDictionary()


@dataclass(eq=False, repr=False)
class Note:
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
        """Whether it tells of one event or one source. Such a note stays true, whatever others say later."""
        is_summary = "sources" in self.store.display(self.path).lower().split("/")[:-1]
        return is_summary or self.entry.facts.type in _RECORDS

    def is_in_series_with(self, other: "Note") -> bool:
        """Whether only a number or a date tells their names apart, as in `run-4` and `run-5`."""
        mine, theirs = self.entry.stem, other.entry.stem
        return mine != theirs and _NUMBER.sub("0", mine) == _NUMBER.sub("0", theirs)

    @cached_property
    def topic(self) -> frozenset[str]:
        """The stems of its name, title and description."""
        return frozenset(terms(f"{self.entry.stem} {self.entry.title} {self.entry.value('description', 'summary')}"))

    @cached_property
    def headings(self) -> frozenset[str]:
        return frozenset(each.words for each in self.statements if each.place == "heading")

    @cached_property
    def lead(self) -> Statement | None:
        """The first statement that says something. A heading such as "Summary" does not."""
        return next((each for each in self.statements if len(each.subject) > 2), next(iter(self.statements), None))

    def statement_at(self, offset: int) -> Statement | None:
        position = bisect_right(self.statements, offset, key=lambda statement: statement.start)
        return self.statements[position - 1] if position else None

    @cached_property
    def opening(self) -> list[Statement]:
        """What sums the note up: its description, its title and its first statements."""
        summary = [each for each in self.statements if each.place == "summary"]
        return self.statements[: len(summary) + 3]


def notes_of(store: Store) -> Iterator[Note]:
    """The store's live notes. A `MEMORY.md` is one too, as far as it states facts of its own."""
    for entry in store.entries():
        is_note = entry.is_live or (holds_facts(entry) and not entry.facts.is_excluded)
        if is_note and not (entry.facts.is_report or entry.unreadable or is_withheld(store, entry)):
            if entry not in _already_read:
                _already_read[entry] = _read(entry)
            yield Note(store, entry, *_already_read[entry])
    report_unread(store)


def _read(entry: Entry) -> tuple[str, list[Statement], Counter[str]]:
    text = own_text(entry)
    statements = statements_of(entry, text)
    words = Counter(terms(text[entry.prose_start : LONGEST_COMPARED]))
    words.update(word for each in statements if each.start < entry.prose_start for word in each.subject)
    words.update(name for each in statements for name in each.references)
    return text, statements, words


class Rarity:
    """How telling each word is: the fewer notes hold it, the more."""

    def __init__(self, notes: list[Note]) -> None:
        self.holders = Counter(word for note in notes for word in note.words)
        # In a handful of notes every word would seem common.
        size = len(notes) + 10
        self._weights = {word: math.log(size / count) for word, count in self.holders.items()}
        self._unseen = math.log(size)

    def of(self, word: str) -> float:
        return self._weights.get(word, self._unseen)

    def of_all(self, words: Iterable[str]) -> float:
        return math.fsum(map(self.of, words))

    def overlap(self, one: frozenset[str], other: frozenset[str]) -> float:
        """The share of their weight that two sets of words have in common, from 0 to 1."""
        shared = one & other
        return self.of_all(shared) / self.of_all(one | other) if shared else 0.0

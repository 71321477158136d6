"""What a hook may bring to an agent. It runs at every prompt and read, so this module imports little."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from memls.delivery.records import NoteRecord, Overview, Records, Watched, catalogue_file
from memls.system.folders import resolved, signature

if TYPE_CHECKING:
    from memls.search.relevance import Match, Relevance

MOST_NOTES = 3

_CANDIDATES = 30
_PASSAGE_LENGTH = 400
_CLOSE = 0.5
"""A note with less than this share of the best one's evidence only has some of its words."""
_ORDINAL_OF_1970 = 719163


class BroughtNote(NamedTuple):
    path: str
    line: int
    passage: str
    age: int | None
    """In days."""
    type: str
    outdated: list[str]
    why: str
    state: str = ""
    """Its trust, and whether it has expired."""


class Catalogue:
    """It gives no note whose file has changed since the build, nor any of a store with trust of which a file has."""

    def __init__(self, records: Records, overview: Overview) -> None:
        self._records, self._overview = records, overview
        self._changed_stores: dict[int, bool] = {}
        self.loaded = overview.loaded
        """The files that the agent loads by itself at its start."""
        self.has_history = overview.has_history
        """Whether the notes have been held against the code yet."""
        self.is_on = overview.is_on

    @classmethod
    def open(cls, folder: str, agent: str) -> Self | None:
        """That of an agent that started in `folder`. None if there is none, or it is of another release or damaged."""
        records = Records(catalogue_file(folder, agent))
        overview = records.get("overview")
        return cls(records, Overview(*overview)) if overview else None

    def has_changed_notes(self) -> bool:
        """It costs a stat for each file and folder of the stores."""
        return self._has_changed_settings or any(map(self._has_changed, ("", *range(self._overview.store_count))))

    def has_changed_code(self) -> bool:
        """It runs `git status`."""
        from memls.drift.recording import RecordedRepository

        return any(RecordedRepository(path).state != state for path, state in self._overview.histories.items())

    def for_prompt(self, text: str, skipped: Collection[str] = ()) -> list[BroughtNote]:
        """The notes on the prompt's subject. No lesser note takes the place of one whose path is `skipped`."""
        if not self._overview.note_count:
            return []
        from memls.search.relevance import RELEVANT, Relevance, subject_of

        subject = subject_of(text)
        holders = {term: self._records.get("term", term) or ((), ()) for term in subject.weights}
        counts = {term: len(headed) + len(others) for term, (headed, others) in holders.items()}
        relevance = Relevance(subject, counts, self._overview.note_count)
        likely = defaultdict[int, float](float)
        for term, (headed, others) in holders.items():
            for numbers, weight in ((headed, 1.5 * relevance.in_heading[term]), (others, relevance.in_text[term])):
                for number in numbers:
                    likely[number] += weight
        matches = [
            (note, relevance.of(note.heading.split(), [terms.split() for _, _, terms in note.pieces]))
            for note in self._notes(sorted(likely, key=likely.__getitem__, reverse=True)[:_CANDIDATES])
        ]
        matches.sort(key=lambda pair: (-pair[1].relevance, pair[0].path))
        close = [
            pair for pair in matches if pair[1].relevance >= RELEVANT and pair[1].odds >= _CLOSE * matches[0][1].odds
        ]
        # The best match keeps its place among the few, however many decisions come near it.
        chosen = [*close[:1], *sorted(close[1:], key=lambda pair: not pair[0].is_guidance)][:MOST_NOTES]
        return [
            self._on_subject(note, match, relevance, text)
            for note, match in sorted(chosen, key=lambda pair: not pair[0].is_guidance)
            if note.path not in skipped and self._is_unchanged(note.path, note.signature, note.store)
        ]

    def for_file(self, path: str, skipped: Collection[str] = ()) -> list[BroughtNote]:
        """The best few of the notes that cite the file at this absolute path."""
        return [
            self._brought(note, line, passage, f"it cites `{cited}`")
            for number, line, passage, cited in self._records.get("citing", resolved(path)) or ()
            for note in self._notes([number])
            if note.path not in skipped and self._is_unchanged(note.path, note.signature, note.store)
        ]

    def outdated(self) -> dict[str, list[str]]:
        """What is outdated in each note or instruction file, with what the code has now."""
        return {path: lines for path in self._outdated if (lines := self.outdated_in(path))}

    def outdated_in(self, path: str) -> list[str]:
        """The same for one file, which may be named through a symlink."""
        real = resolved(path)
        found = self._outdated.get(path) or next((row for row in self._outdated.values() if row[0] == real), None)
        return list(found[3]) if found and self._is_unchanged(real, found[1], found[2]) else []

    @cached_property
    def _outdated(self) -> dict[str, Any]:
        """For each path: its real path, its signature, its store as a NoteRecord has it, and the messages."""
        return self._records.get("outdated") or {}

    @cached_property
    def _has_changed_settings(self) -> bool:
        return Watched(self._overview.settings, {}).has_changed()

    def _has_changed(self, store: int | str) -> bool:
        watched = self._records.get("watched", store)
        return watched is None or Watched(*watched).has_changed()

    def _is_unchanged(self, path: str, known: object, store: int | None) -> bool:
        if signature(path) != known or self._has_changed_settings:
            return False
        if store is not None and store not in self._changed_stores:
            self._changed_stores[store] = self._has_changed(store)
        return store is None or not self._changed_stores[store]

    def _notes(self, numbers: Iterable[int]) -> Iterator[NoteRecord]:
        return (NoteRecord(*record) for number in numbers if (record := self._records.get("note", number)))

    def _on_subject(self, note: NoteRecord, match: "Match", relevance: "Relevance", prompt: str) -> BroughtNote:
        from memls.language.sentences import sentences
        from memls.search.words import plain_terms, words_for_terms

        line, words, _ = note.pieces[match.piece]
        if len(words) > _PASSAGE_LENGTH // 2:
            parts = sentences(words)
            best = max(range(len(parts)), key=lambda number: relevance.weight_of(plain_terms(parts[number])))
            words = " ".join(parts[best:]) if len(" ".join(parts[: best + 1])) > _PASSAGE_LENGTH // 2 else words
        for _, following, _ in note.pieces[match.piece + 1 :]:
            if len(words) + len(following) > _PASSAGE_LENGTH:
                break
            words += f" {following}"
        shared = ", ".join(words_for_terms(match.terms[:6], prompt))
        return self._brought(note, line, words, f"relevance {match.relevance:.2f}, by the words: {shared}")

    def _brought(self, note: NoteRecord, line: int, passage: str, why: str) -> BroughtNote:
        today = _ORDINAL_OF_1970 + int(time.time() + time.localtime().tm_gmtoff) // 86400
        age = None if note.written is None else max(0, today - note.written)
        return BroughtNote(note.path, line, passage, age, note.type, self.outdated_in(note.path), why, note.state)

"""Which of a note's claims the code has left behind, and whether time proves it."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memls.drift.citations import cited_code, is_current, note_text
from memls.drift.claims import Cited, around
from memls.drift.code_names import has_word, is_compound
from memls.drift.kinds import KINDS
from memls.drift.second_opinion import Opinion, beside, looks_ahead, opinion_on, opinion_on_note
from memls.model.entry import Entry, digest
from memls.model.history import History, Loss
from memls.store.authorship import is_skill_material, is_vendored_or_generated
from memls.store.repository import history_of, submodules
from memls.store.store import Store
from memls.store.verdicts import recorded_lines
from memls.text import paths
from memls.text.edits import Edit

Doubt = Literal["", "minor", "unproven", "past"]
"""Why a reader must judge: it may not matter, it was not so when it was written, or it tells of the past."""

_NEIGHBOURS = 8
_WARNING_KINDS = tuple(name for name, kind in KINDS.items() if not kind.needs_reader)


class Drift(NamedTuple):
    cited: Cited
    loss: Loss
    doubt: Doubt = ""

    @property
    def message(self) -> str:
        return KINDS[self.cited.kind].message(self.cited, self.loss)

    def title_of(self, correction: Edit) -> str:
        return f"{'Follow the rename' if self.cited.kind == 'path' else 'Change it'} to `{correction.text}`"


def drift_in(store: Store, entry: Entry) -> list[Drift]:
    """The claims that the code no longer bears out. Those that say so themselves, or were let stand, are left out."""
    return [drift._replace(doubt=_doubt(entry, drift, history)) for drift, history in _unsettled(store, entry)]


def proven_drift_in(store: Store, entry: Entry) -> list[Drift]:
    """The drift without a doubt. Git is not asked about a claim that could only be an item of the audit."""
    if opinion_on_note(entry, store.display(entry.path)) == "past" or not any(_lost(store, entry, _WARNING_KINDS)):
        return []
    unsettled = _unsettled(store, entry)
    return [drift for drift, history in unsettled if not drift.doubt and _is_proven(entry, drift, history)]


def _unsettled(store: Store, entry: Entry) -> Iterator[tuple[Drift, History]]:
    """Each with the doubt that its words raise."""
    lost = list(_lost(store, entry, tuple(KINDS)))
    if not lost or (history := history_of(store)) is None:
        return
    note, standing = note_text(entry), recorded_lines(store)
    opinions = {drift.cited: opinion_on(note, drift.cited) for drift in lost}
    # A note that says once that something is gone need not say so at each mention.
    told = {
        cited.subject
        for cited, loss, _ in lost
        if opinions[cited] == "gone" or _names_both(entry, cited, loss, history)
    }
    of_note = opinion_on_note(entry, store.display(entry.path))
    for drift in lost:
        if drift.cited.subject not in told and standing_line(store, entry, drift) not in standing:
            yield drift._replace(doubt=_doubt_by_words(drift, of_note, opinions[drift.cited])), history


def _doubt_by_words(drift: Drift, of_note: Opinion, of_sentence: Opinion) -> Doubt:
    has_moved = drift.cited.kind == "path" and drift.loss.new
    if "past" in (of_note, of_sentence) or (of_sentence == "account" and not has_moved):
        return "past"
    # A plan or a review whose subject is gone has no line to mend, but may be worth archiving.
    return "minor" if KINDS[drift.cited.kind].needs_reader or (of_note == "account" and not has_moved) else ""


def _doubt(entry: Entry, drift: Drift, history: History) -> Doubt:
    if drift.doubt == "past" or _is_proven(entry, drift, history):
        return drift.doubt
    return "past" if drift.doubt or looks_ahead(note_text(entry), drift.cited) else "unproven"


def standing_line(store: Store, entry: Entry, drift: Drift) -> str:
    """The verdict that a claim stands. It lasts through edits to the note, until the code has yet something else."""
    about = {"notes": [paths.nfc(store.display(entry.path))], "kind": "code-drift", "cited": drift.cited.subject}
    return json.dumps({**about, "digest": digest(drift.loss.new)[:16]}, ensure_ascii=False)


def _lost(store: Store, entry: Entry, wanted: tuple[str, ...]) -> Iterator[Drift]:
    """Each claim is given once for a sentence or a code block, and each place in the text once."""
    citations = cited_code(entry, wanted) if is_current(entry) and not is_skill_material(store, entry.path) else []
    kinds = {name for name in {cited.kind for cited in citations} if KINDS[name].applies_to(store)}
    if not kinds or (history := history_of(store)) is None:
        return
    note, seen, end = note_text(entry), set[tuple[str, int]](), 0
    for cited in citations:
        if cited.start < end or cited.kind not in kinds or not (loss := KINDS[cited.kind].loss(cited, history)):
            continue
        block = entry.document.block_at(cited.start) if cited.setting in ("block", "tree") else None
        place = cited.subject, (block or note.sentence_at(cited.start)).start
        lost_at = paths.join(history.repository, loss.old_path)
        is_foreign = any(paths.within(lost_at, folder) for folder in submodules(store))
        if place not in seen and not (is_foreign or is_vendored_or_generated(store, entry, cited.start)):
            yield Drift(cited, loss)
        end = cited.end
        seen.add(place)


def _is_proven(entry: Entry, drift: Drift, history: History) -> bool:
    """Whether the claim was true when its line was written. A line of unknown age counts as older than the change."""
    age = history.age_of(entry.path, entry.text, drift.cited.start)
    commit = history.head if age and age.is_uncommitted else age.commit if age else ""
    cited, loss, _ = drift
    # An agent often writes of code before that is committed.
    if age and age.is_by_clock and history.is_older_than(age, loss.commit):
        return True
    question = (commit, cited.kind, cited.subject, loss.old_path)
    return not commit or history.remembered(question, lambda: KINDS[cited.kind].held_at(commit, cited, loss, history))


def _names_both(entry: Entry, cited: Cited, loss: Loss, history: History) -> bool:
    """Whether the sentence also gives what the code has instead, or a file or a name that came with the change."""
    note, citations = note_text(entry), cited_code(entry)
    if KINDS[cited.kind].names_the_new(beside(note, cited), cited, loss):
        return True
    start, end = note.sentence_at(cited.start)
    position = bisect_left(citations, cited.start, key=lambda other: other.start)
    near = citations[max(position - _NEIGHBOURS, 0) : position + _NEIGHBOURS]
    others = [other for other in near if start <= other.start < end and other.name != cited.name]
    if any(history.added_in(loss.commit, other.name) for other in others if other.kind == "path"):
        return True
    names = [other.name for other in others if other.kind == "name" and is_compound(other.name)]

    def has_new_name() -> bool:
        before, after = around(history, loss)
        return any(has_word(after, name) and not has_word(before, name) for name in names)

    return (
        bool(names) and cited.kind == "name" and history.remembered((loss.commit, loss.old_path, names), has_new_name)
    )

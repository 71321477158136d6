"""The audit: every kind of item, in one list with the most important first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from memls.audit.conflicts import overruled_notes, state_conflicts, statement_conflicts
from memls.audit.copies import copy_item, namesakes, near_copies, same_subjects
from memls.audit.neighbours import Neighbours
from memls.audit.notes import AuditedNote, Suspicion, quote
from memls.audit.outdated import changed_code, outdated_descriptions, passed_plans
from memls.audit.verdicts import verdict_line
from memls.compare.similarity import Rarity
from memls.model.finding import Finding
from memls.model.history import History
from memls.store.verdicts import recorded_lines

_WORTH_ASKING = 0.3
_LEADS_PER_NOTE = 4
_FOR_A_FINDING = 0.75
_KEPT_PER_REPEAT = 0.8


class AuditInputs(NamedTuple):
    """What the audit needs from beyond the notes' text."""

    today: date
    findings: list[Finding]
    """Those of the rules that compare two notes."""
    by_meaning: list[tuple[AuditedNote, AuditedNote, float]]
    history_of: Callable[[AuditedNote], History | None]
    day_of: Callable[[AuditedNote], date | None]


def audit(notes: list[AuditedNote], inputs: AuditInputs, with_leads: bool) -> list[Suspicion]:
    """With `with_leads`, the list ends with the pairs that only share a subject."""
    rarity = Rarity(Counter(word for note in notes for word in note.words), len(notes))
    neighbours = Neighbours(notes, rarity, inputs.by_meaning)
    found = [
        *_of_rules(notes, inputs.findings, rarity),
        *near_copies(notes, neighbours, rarity),
        *namesakes(notes, neighbours),
        *state_conflicts(notes, neighbours),
        *statement_conflicts(notes, rarity, neighbours),
        *overruled_notes(notes),
    ]
    for note in (note for note in notes if not note.is_record):
        found += [*outdated_descriptions(note, rarity), *passed_plans(note, inputs.today)]
        if history := inputs.history_of(note):
            found += changed_code(note, history, inputs.day_of(note))
    best = _best_of_each(item for item in found if item.score >= _WORTH_ASKING)
    leads = []
    if with_leads:
        weak = _best_of_each([*found, *same_subjects(neighbours, rarity)])
        leads = [item for key, item in weak.items() if key not in best and len(item.notes) == 2]
    recorded = {store: recorded_lines(store) for store in {note.store for note in notes}}

    def is_open(item: Suspicion) -> bool:
        entries, stores = [note.entry for note in item.notes], {note.store for note in item.notes}
        return not any(
            recorded[store] and verdict_line(store, entries, item.kind) in recorded[store] for store in stores
        )

    return [
        *_order_before_retiring(_varied(filter(is_open, best.values()))),
        *filter(is_open, leads[: _LEADS_PER_NOTE * len(notes)]),
    ]


def _of_rules(notes: list[AuditedNote], findings: list[Finding], rarity: Rarity) -> Iterator[Suspicion]:
    by_path = {note.path: note for note in notes}
    at = {(finding.path, finding.related[0].path, finding.rule): finding.start for finding in findings}
    for (path, other_path, rule), start in at.items():
        if (one := by_path.get(path)) and (other := by_path.get(other_path)):
            if rule == "duplicate":
                lesser, greater = sorted((one, other), key=lambda note: (len(note.words), note.path))
                yield copy_item(lesser, greater, rarity, _FOR_A_FINDING)
            else:
                theirs = other.statement_at(at.get((other_path, path, rule), 0))
                quotes = (quote(one, one.statement_at(start)), quote(other, theirs))
                yield Suspicion("conflict", _FOR_A_FINDING, "They give one subject different values.", quotes)


def _best_of_each(items: Iterable[Suspicion]) -> dict[tuple[str, ...], Suspicion]:
    """One item for each pair, and one of each kind for a single note. The best comes first."""
    best: dict[tuple[str, ...], Suspicion] = {}
    for item in sorted(items, key=lambda item: (-item.score, [(said.note.path, said.start) for said in item.quotes])):
        best.setdefault(_identity(item), item)
    return best


def _identity(item: Suspicion) -> tuple[str, ...]:
    files = sorted(note.path for note in item.notes)
    return (*files, item.kind) if len(files) == 1 else tuple(files)


def _varied(items: Iterable[Suspicion]) -> list[Suspicion]:
    """Push back an item with a note that is already further up, since one verdict often settles both."""
    seen: Counter[AuditedNote] = Counter()
    ranked = []
    for item in items:
        ranked.append((item.score * _KEPT_PER_REPEAT ** max(seen[note] for note in item.notes), item))
        seen.update(item.notes)
    return [item for _, item in sorted(ranked, key=lambda pair: -pair[0])]


def _order_before_retiring(items: list[Suspicion]) -> list[Suspicion]:
    """List a note's conflicts before any item that could retire the note, since retiring it would hide them."""
    shown_by: dict[AuditedNote, list[Suspicion]] = defaultdict(list)
    for item in items:
        if item.kind == "conflict":
            shown_by[item.notes[1]].append(item)
    ordered = {_identity(placed): placed for item in items for placed in (*shown_by.pop(item.notes[0], ()), item)}
    return list(ordered.values())

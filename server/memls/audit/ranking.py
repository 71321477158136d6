"""The audit: every kind of item, in one list with the most important first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memls.audit.changed_code import changed_code, names_cited
from memls.audit.code_files import CodeFiles
from memls.audit.conflicts import overruled_notes, state_conflicts, statement_conflicts
from memls.audit.copies import copy_item, namesakes, near_copies, same_subjects
from memls.audit.drifted import drifted_claims
from memls.audit.instructions import parted_copies
from memls.audit.neighbours import Neighbours
from memls.audit.notes import AuditedNote, Suspicion, quote
from memls.audit.outdated import outdated_descriptions, outdated_rows, passed_plans
from memls.audit.totals import running_totals
from memls.audit.verdicts import claim_line, verdict_line
from memls.compare.similarity import Rarity
from memls.drift.judging import drift_in
from memls.model.finding import Finding
from memls.store.repository import history_of
from memls.store.verdicts import recorded_lines

_WORTH_ASKING = 0.3
_LEADS_PER_NOTE = 1.5
_FOR_A_FINDING = 0.75
_OFTEN = 2
_KEPT_PER_REPEAT, _KEPT_PER_KIND = 0.8, 0.97


class AuditInputs(NamedTuple):
    """What the audit needs from beyond the notes' text."""

    today: date
    findings: list[Finding]
    """Those of `check`."""
    by_meaning: list[tuple[AuditedNote, AuditedNote, float]]
    indexes: list[AuditedNote]
    day_of: Callable[[AuditedNote], date | None]
    may_show: Callable[[str], bool]
    """Whether the lines of a code file may be shown."""
    reads: Callable[[], dict[str, int]] = dict
    """Counts how often agents have read each note."""
    from_outside: Sequence[Suspicion] = ()
    """The items that only a review settles."""


def audit(notes: list[AuditedNote], inputs: AuditInputs, with_leads: bool) -> list[Suspicion]:
    """With `with_leads`, the list ends with the weak items, and with the pairs that only share a subject."""
    rarity = Rarity(Counter(word for note in notes for word in note.words), len(notes))
    neighbours = Neighbours(notes, rarity, inputs.by_meaning)
    # The tickets, dates and counts in a skill or a command are examples.
    factual = [note for note in notes if not note.entry.facts.is_on_demand]
    found = [
        *_of_rules(notes, inputs.findings, rarity),
        *near_copies(notes, neighbours, rarity),
        *namesakes(notes, neighbours),
        *state_conflicts(factual, neighbours),
        *statement_conflicts(notes, rarity, neighbours),
        *overruled_notes(notes),
        *parted_copies(notes, rarity),
        *running_totals(factual),
        *_against_code(notes, inputs),
    ]
    by_path = {note.path: note for note in notes}
    found += (item for index in inputs.indexes for item in outdated_rows(index, by_path, rarity))
    for note in (note for note in factual if not note.is_record):
        # A rule's description says when to use it, and does not sum it up.
        found += () if note.is_instruction else outdated_descriptions(note, rarity)
        found += passed_plans(note, inputs.today)
    best = _best_of_each(item for item in found if item.score >= _WORTH_ASKING)
    leads = []
    if with_leads:
        weak = _best_of_each([*found, *same_subjects(neighbours, rarity)])
        leads = [
            item
            for key, item in weak.items()
            if key not in best and (item.claim or item.notes[1:] or item.kind == "code-drift")
        ]
    recorded = {store: recorded_lines(store) for store in {note.store for note in (*notes, *inputs.indexes)}}

    def is_open(item: Suspicion) -> bool:
        entries, stores = [note.entry for note in item.notes], {note.store for note in item.notes}
        first = item.notes[0]
        if item.claim and claim_line(first.store, first.entry, item.claim) in recorded[first.store]:
            return False
        return not any(
            recorded[store] and verdict_line(store, entries, item.kind) in recorded[store] for store in stores
        )

    pairs = [item for item in leads if item.notes[1:] and not item.claim][: int(_LEADS_PER_NOTE * len(factual))]
    ranked = [*inputs.from_outside, *_varied(filter(is_open, best.values()))]
    return [
        *_order_before_retiring(_most_harmful_first(ranked, inputs)),
        *filter(is_open, (item for item in leads if item.claim or not item.notes[1:])),
        *filter(is_open, pairs),
    ]


def _against_code(notes: list[AuditedNote], inputs: AuditInputs) -> Iterator[Suspicion]:
    """A warning that the user has silenced for `check` is silent here too."""
    warned = {(finding.path, finding.start) for finding in inputs.findings if finding.rule == "code-drift"}
    drifted: dict[str, list[int]] = {}
    for note in {note.path: note for note in (*notes, *inputs.indexes)}.values():
        drifts = drift_in(note.store, note.entry) if note.store.settings.levels.get("code-drift") != "off" else []
        drifted[note.path] = [drift.cited.start for drift in drifts]
        yield from drifted_claims(
            note, [each for each in drifts if each.doubt or (note.path, each.cited.start) in warned]
        )
    by_history = defaultdict(list)
    for note in notes:
        if not note.is_record and (history := history_of(note.store)):
            by_history[history].append(note)
    for history, citing in by_history.items():
        code = CodeFiles(history, inputs.may_show)
        code.look_for(names_cited(citing))
        for note in citing:
            yield from changed_code(note, code, inputs.day_of(note), drifted[note.path])


def _of_rules(notes: list[AuditedNote], findings: list[Finding], rarity: Rarity) -> Iterator[Suspicion]:
    by_path = {note.path: note for note in notes}
    of_pairs = (finding for finding in findings if finding.rule in ("duplicate", "contradiction") and finding.related)
    at = {(finding.path, finding.related[0].path, finding.rule): finding.start for finding in of_pairs}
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
    """One item for each pair and each claim, and one of each kind for a single note. The best comes first."""
    best: dict[tuple[str, ...], Suspicion] = {}
    for item in sorted(items, key=lambda item: (-item.score, [(said.note.path, said.start) for said in item.quotes])):
        best.setdefault(_identity(item), item)
    return best


def _identity(item: Suspicion) -> tuple[str, ...]:
    files = sorted(note.path for note in item.notes)
    return (*files, item.kind, item.claim.partition("-")[0]) if item.claim or len(files) == 1 else tuple(files)


def _varied(items: Iterable[Suspicion]) -> list[Suspicion]:
    """Push back an item with a note that is already further up, since one verdict often settles both.

    The many items of one kind are pushed back too, or they would hide the best of the others.
    """
    seen: Counter[AuditedNote] = Counter()
    kinds: Counter[str] = Counter()
    ranked = []
    for item in items:
        kept = _KEPT_PER_REPEAT ** max(seen[note] for note in item.notes) * _KEPT_PER_KIND ** kinds[item.kind]
        ranked.append((item.score * kept, item))
        seen.update(item.notes)
        kinds[item.kind] += 1
    return [item for _, item in sorted(ranked, key=lambda pair: -pair[0])]


def _most_harmful_first(items: list[Suspicion], inputs: AuditInputs) -> list[Suspicion]:
    """A false note misleads an agent each time that it is read."""
    false = [item for item in items if item.kind == "code-drift" and item.score >= _FOR_A_FINDING]
    reads = inputs.reads() if false else {}
    counted = sorted(((reads.get(item.notes[0].path, 0), item) for item in false), key=lambda pair: -pair[0])
    often = {_identity(item): (count, item) for count, item in counted if count >= _OFTEN}
    first = [
        item._replace(reason=f"Often read and now false: agents have read it {count:,} times. {item.reason}")
        for count, item in often.values()
    ]
    return first + [item for item in items if _identity(item) not in often]


def _order_before_retiring(items: list[Suspicion]) -> list[Suspicion]:
    """List a note's conflicts before any item that could retire the note, since retiring it would hide them."""
    shown_by: dict[AuditedNote, list[Suspicion]] = defaultdict(list)
    for item in items:
        if item.kind == "conflict" and item.notes[1].entry.is_live:
            shown_by[item.notes[1]].append(item)
    ordered = {_identity(placed): placed for item in items for placed in (*shown_by.pop(item.notes[0], ()), item)}
    return list(ordered.values())

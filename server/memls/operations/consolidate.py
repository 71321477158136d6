"""Tidy a whole store in one Plan. It rewrites no prose, and a second run changes nothing."""

from collections import Counter
from dataclasses import asdict, dataclass

from memls.changes.content import log_event
from memls.changes.draft import Draft
from memls.changes.trust import finish
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations import tidying
from memls.operations.agenda import Agenda, Item
from memls.operations.operation import Operation
from memls.store.store import Store
from memls.text.prose import counted

_MEASURES = {"live": "Live entries", "retired": "retired", "index_lines": "index lines"}


@dataclass(frozen=True, kw_only=True)
class Consolidate(Operation):
    name = "consolidate"
    repairs_links = True

    prune: bool = False
    skip: tuple[str, ...] = ()
    """The ids of items to leave out, or kinds of item."""

    def plan(self, draft: Draft) -> Plan:
        agenda = Agenda(draft, self.skip)
        tidying.normalise_fields(agenda)
        tidying.merge_copies(agenda)
        tidying.settle_stale(agenda)
        if self.prune:
            tidying.prune(agenda)
        tidying.repair_index(agenda)
        tidying.fold_index(agenda)
        agenda.refuse_unknown_skips()

        items = list(agenda.items.values())
        done = [item for item in items if not item.skipped]
        changes = counted(len(done), "change")
        before, after = _size(draft.original), _size(draft.store)
        if draft.steps():
            log_event(draft, Event("consolidate", changes, audit=_audit(done)))
        summary = "; ".join(f"{label}: {before[key]:,} → {after[key]:,}" for key, label in _MEASURES.items())
        draft.notes[:0] = [summary + ".", *agenda.listing()]
        result = {"items": [asdict(item) for item in items], "before": before, "after": after}
        return finish(draft, f"Consolidate with {changes}", result=result)


def _audit(done: list[Item]) -> dict[str, object]:
    count = Counter(item.kind for item in done)
    return {
        "op": "consolidate",
        "added": 0,
        "updated": count["field"] + count["flag"] + count["merge"],
        "deleted": count["prune"],
        "archived": count["archive"] + count["merge"],
    }


def _size(store: Store) -> dict[str, int]:
    entries = [entry for entry in store.entries() if entry.role in ("entry", "archived")]
    live = sum(entry.is_live for entry in entries)
    path = store.layout.index
    index = store.entry(path).text.rstrip() if path and path in store.files else ""
    return {"live": live, "retired": len(entries) - live, "index_lines": index.count("\n") + 1 if index else 0}

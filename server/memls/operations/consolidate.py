"""Tidy a whole store in one Plan. It rewrites no prose, and a second run changes nothing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from memls.changes.content import log_event
from memls.changes.draft import Draft
from memls.model.arguments import EVERYONE, PEOPLE, Argument
from memls.model.plan import Plan
from memls.model.records import Event
from memls.model.results import Item, Result, StoreSize
from memls.operations.base.arguments import Skip
from memls.operations.base.checklist import Checklist
from memls.operations.base.operation import Operation
from memls.operations.base.prompts import Answers, AskStore, Choose, Option, Prompt
from memls.operations.notes import tidying
from memls.store.store import Store
from memls.text.prose import count_with_noun
from memls.trust.cascade import finish

_MEASURES: dict[Literal["live", "retired", "index_lines"], str] = {
    "live": "Live entries",
    "retired": "retired",
    "index_lines": "index lines",
}


@dataclass(frozen=True, kw_only=True)
class Consolidate(Operation):
    """Repair the index and fields, merge exact copies, archive or flag what is stale, and fold a long index."""

    name = "consolidate"
    title_in_menus = "Consolidate Store"
    callers = EVERYONE
    opens_result = False
    repairs_links = True
    is_mechanical = True

    prune: Annotated[bool, Argument("Also delete superseded entries that git holds.", callers=PEOPLE)] = False
    skip: Skip = ()
    keep: Annotated[
        tuple[str, ...], Argument("An entry that stays when its exact copies are merged.", "entry", metavar="ENTRY")
    ] = ()

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskStore()
        if "prune" not in answers:
            prune = Option("Prune them", "Deletes those that git holds unchanged", {"prune": True})
            yield Choose("?prune", "What about superseded and merged entries?", (Option("Keep them"), prune))

    def plan(self, draft: Draft) -> Plan:
        checklist = Checklist(draft, self.skip)
        tidying.normalise_fields(checklist)
        tidying.merge_copies(checklist, self.keep)
        tidying.settle_stale(checklist)
        if self.prune:
            tidying.prune(checklist)
        tidying.repair_index(checklist)
        tidying.fold_index(checklist)
        checklist.refuse_unknown_skips()

        items = list(checklist.items.values())
        done = [item for item in items if not item["skipped"]]
        changes = count_with_noun(len(done), "change")
        before, after = _size(draft.original), _size(draft.store)
        if draft.steps():
            log_event(draft, Event("consolidate", changes, audit=_audit(done)))
        summary = "; ".join(f"{label}: {before[key]:,} → {after[key]:,}" for key, label in _MEASURES.items())
        draft.notes.insert(0, summary + ".")
        result: Result = {"items": items, "before": before, "after": after}
        return finish(draft, f"Consolidate with {changes}", result=result)


def _audit(done: list[Item]) -> dict[str, object]:
    count = Counter(item["kind"] for item in done)
    return {
        "op": "consolidate",
        "added": 0,
        "updated": count["field"] + count["flag"] + count["merge"],
        "deleted": count["prune"],
        "archived": count["archive"] + count["merge"],
    }


def _size(store: Store) -> StoreSize:
    entries = [entry for entry in store.entries() if entry.role in ("entry", "archived")]
    live = sum(entry.is_live for entry in entries)
    path = store.layout.index
    index = store.entry(path).text.rstrip() if path and path in store.files else ""
    return {"live": live, "retired": len(entries) - live, "index_lines": index.count("\n") + 1 if index else 0}

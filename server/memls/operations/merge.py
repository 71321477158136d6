"""Make two entries one."""

from dataclasses import dataclass

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.merging import merge
from memls.changes.trust import finish, foundations, trust_of
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.operation import Operation, live_entry, refuse_unsafe


@dataclass(frozen=True, kw_only=True)
class Merge(Operation):
    name = "merge"
    entry_fields = ("loser", "winner")
    repairs_links = True

    loser: str
    winner: str

    def plan(self, draft: Draft) -> Plan:
        name = draft.original.display
        title = merge_checked(draft, self.loser, self.winner)
        audit: dict[str, object] = {"op": "consolidate", "updated": 1, "archived": 1}
        log_event(draft, Event("merge", title, (("Into", logged_path(draft, self.winner)),), audit))
        return finish(draft, f"Merge {name(self.loser)} into {name(self.winner)}", self.winner, {"path": self.winner})


def merge_checked(draft: Draft, loser: str, winner: str) -> str:
    """Returns the loser's title."""
    store = draft.store
    if loser == winner:
        raise Refusal(f"{store.display(loser)} cannot be merged into itself. Name two entries.")
    old, new = live_entry(draft, loser, "be merged"), live_entry(draft, winner, "take in another")
    for entry in (old, new):
        beneath = [entry.path, *(path for _, found in foundations(store, entry) for path in found)]
        if barred := next((path for path in beneath if trust_of(store, path) == "quarantined"), None):
            raise Refusal(f"{store.display(barred)} is quarantined, and its text may not spread. Review it first.")
        if store.layout.has_trust and "archived" in entry.fields and "raw" not in entry.fields:
            raise Refusal(
                f"{store.display(entry.path)} is a saved answer, and those are never merged. Archive it instead."
            )
    refuse_unsafe(old.text, store.display(loser))
    merge(draft, loser, winner)
    return old.title

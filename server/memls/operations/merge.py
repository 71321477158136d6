"""Make two entries one."""

from dataclasses import dataclass

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.merging import merge
from memls.changes.trust import finish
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
    old = live_entry(draft, loser, "be merged")
    live_entry(draft, winner, "take in another")
    refuse_unsafe(old.text, store.display(loser))
    merge(draft, loser, winner)
    return old.title

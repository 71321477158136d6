"""Retire an entry that has no successor."""

from dataclasses import dataclass

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.retiring import retire
from memls.changes.trust import finish
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.operation import Operation, live_entry, refuse_unsafe


@dataclass(frozen=True, kw_only=True)
class Archive(Operation):
    name = "archive"
    entry_fields = ("entry",)
    repairs_links = True

    entry: str
    reason: str = ""

    def plan(self, draft: Draft) -> Plan:
        path = archive(draft, self.entry, self.reason)
        entry = draft.original.entry(self.entry)
        audit: dict[str, object] = {"op": "forget", "mode": "archive", "ids": [entry.stem], "archived": 1}
        details = (("Entry", logged_path(draft, path)), ("Reason", self.reason))
        log_event(draft, Event("archive", entry.title, details, audit))
        return finish(draft, f"Archive {draft.original.display(self.entry)}", result={"path": path})


def archive(draft: Draft, path: str, reason: str) -> str:
    live_entry(draft, path, "be archived")
    refuse_unsafe(reason, "The reason")
    return retire(draft, path, None, reason)

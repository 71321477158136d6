"""Shut a source or an article out of trusted memory."""

from dataclasses import dataclass

from memls.changes.draft import Draft
from memls.changes.trust import finish, quarantine
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.operations.operation import Operation, refuse_unsafe, require_trust


@dataclass(frozen=True, kw_only=True)
class Quarantine(Operation):
    name = "quarantine"
    entry_fields = ("entry",)

    entry: str
    reason: str = ""

    def plan(self, draft: Draft) -> Plan:
        require_trust(draft, "quarantine a file")
        refuse_unsafe(self.reason, "The reason")
        entry, name = draft.entry(self.entry), draft.original.display(self.entry)
        if entry.role not in ("source", "entry"):
            raise Refusal(f"{name} is neither a raw source nor an article. Name one of those.")
        flagged = quarantine(draft, self.entry, self.reason)
        return finish(draft, f"Quarantine {name}", result={"flagged": flagged})

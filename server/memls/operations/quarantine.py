"""Exclude a source or an article from trusted memory."""

from collections.abc import Iterator
from dataclasses import dataclass

from memls.changes.draft import Draft
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.operations.base.arguments import EntryName, Reason
from memls.operations.base.operation import CodeAction, Operation, refuse_unsafe, require_trust
from memls.operations.base.prompts import REASON, Answers, AskEntry, Prompt, is_usable, is_usable_source
from memls.store.store import Store
from memls.trust.cascade import finish, quarantine


@dataclass(frozen=True, kw_only=True)
class Quarantine(Operation):
    """Quarantine ENTRY, and flag all that is built on it."""

    name = "quarantine"
    title_in_menus = "Quarantine"
    opens_result = False

    entry: EntryName
    reason: Reason = ""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("entry", "Which file should not be trusted?", _can_be_quarantined)
        yield REASON

    @classmethod
    def code_action(cls, store: Store, entry: Entry) -> CodeAction | None:
        return CodeAction("Quarantine this file", {"entry": entry.path}) if _can_be_quarantined(store, entry) else None

    def plan(self, draft: Draft) -> Plan:
        require_trust(draft, "quarantine a file")
        refuse_unsafe(self.reason, "The reason")
        entry, name = draft.entry(self.entry), draft.original.display(self.entry)
        if entry.role not in ("source", "entry"):
            raise Refusal("wrong-state", f"{name} is neither a raw source nor an article. Name one of those.")
        flagged = quarantine(draft, self.entry, self.reason)
        return finish(draft, f"Quarantine {name}", result={"flagged": flagged})


def _can_be_quarantined(store: Store, entry: Entry) -> bool:
    return store.layout.has_trust and (is_usable(store, entry) or is_usable_source(store, entry))

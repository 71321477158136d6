"""Retire an entry that has no successor."""

from collections.abc import Iterator
from dataclasses import dataclass

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.retiring import retire
from memls.model.arguments import EVERYONE
from memls.model.entry import Entry
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.arguments import EntryName, Reason
from memls.operations.operation import CodeAction, Operation, live_entry, refuse_unsafe
from memls.operations.prompts import REASON, Answers, AskEntry, Prompt, is_live
from memls.store.store import Store
from memls.trust.cascade import finish


@dataclass(frozen=True, kw_only=True)
class Archive(Operation):
    """Retire ENTRY, keeping its text."""

    name = "archive"
    title_in_menus = "Archive Entry"
    callers = EVERYONE
    agent_help = "Retire an entry that no longer matters and has no successor. Its text is kept."
    opens_result = False
    repairs_links = True

    entry: EntryName
    reason: Reason = ""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("entry", "Which entry should be archived?", is_live)
        yield REASON

    @classmethod
    def code_action(cls, store: Store, entry: Entry) -> CodeAction | None:
        return CodeAction("Archive this entry", {"entry": entry.path}) if entry.is_live else None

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

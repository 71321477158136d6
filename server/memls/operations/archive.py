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
from memls.operations.base.arguments import EntryNames, Reason
from memls.operations.base.operation import CodeAction, Operation, live_entry, refuse_unsafe, shown_entries
from memls.operations.base.prompts import REASON, Answers, AskEntry, Prompt, is_live
from memls.store.store import Store
from memls.trust.cascade import finish


@dataclass(frozen=True, kw_only=True)
class Archive(Operation):
    """Retire one entry or several, keeping their text."""

    name = "archive"
    title_in_menus = "Archive Entry"
    callers = EVERYONE
    agent_help = "Retire entries that no longer matter and have no successor. Their text is kept."
    opens_result = False
    repairs_links = True

    entry: EntryNames
    reason: Reason = ""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("entry", "Which entry should be archived?", is_live)
        yield REASON

    @classmethod
    def code_action(cls, store: Store, entry: Entry) -> CodeAction | None:
        return CodeAction("Archive this entry", {"entry": entry.path}) if entry.is_live else None

    def plan(self, draft: Draft) -> Plan:
        archived = [self._archive(draft, path) for path in self.entry]
        return finish(
            draft, f"Archive {shown_entries(draft, self.entry)}", result={"path": archived[0], "paths": archived}
        )

    def _archive(self, draft: Draft, path: str) -> str:
        final, entry = archive(draft, path, self.reason), draft.original.entry(path)
        audit: dict[str, object] = {"op": "forget", "mode": "archive", "ids": [entry.stem], "archived": 1}
        details = (("Entry", logged_path(draft, final)), ("Reason", self.reason))
        log_event(draft, Event("archive", entry.title, details, audit))
        return final


def archive(draft: Draft, path: str, reason: str) -> str:
    live_entry(draft, path, "be archived")
    refuse_unsafe(reason, "The reason")
    return retire(draft, path, None, reason)

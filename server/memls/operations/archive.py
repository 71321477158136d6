"""Retire an entry that has no successor."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.links import ResolvedLink, apply_link_edits, links_to
from memls.changes.retiring import retire
from memls.model.arguments import EVERYONE, Argument
from memls.model.entry import Entry
from memls.model.plan import Plan
from memls.model.records import Event
from memls.model.remedy import Remedy
from memls.model.results import Result
from memls.operations.base.arguments import EntryNames, Reason
from memls.operations.base.operation import CodeAction, Operation, live_entry, refuse_unsafe, shown_entries
from memls.operations.base.prompts import REASON, Answers, AskEntry, Prompt, is_live
from memls.store.index.rows import rows_of
from memls.store.store import Store
from memls.text.edits import Edit
from memls.text.prose import count_with_noun
from memls.trust.cascade import finish

_MARK = " (archived)"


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
    mark_links: Annotated[bool, Argument("Put “(archived)” after each link to it in a live note.")] = False

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("entry", "Which entry should be archived?", is_live)
        yield REASON

    @classmethod
    def code_action(cls, store: Store, entry: Entry) -> CodeAction | None:
        return CodeAction("Archive this entry", {"entry": entry.path}) if entry.is_live else None

    def plan(self, draft: Draft) -> Plan:
        archived = [self._archive(draft, path) for path in self.entry]
        marks = [mark for path in archived for mark in _link_marks(draft, path)]
        links = count_with_noun(len(marks), "link")
        if marks and self.mark_links:
            apply_link_edits(draft, marks, {}, repath=False)
            draft.note(f"Puts “{_MARK.strip()}” after {links} in other notes.")
        elif marks:
            remedy = Remedy("mark the links as archived", argument="mark_links", is_switch=True)
            draft.note(f"Other notes have {links} to what is archived.", remedy)
        result: Result = {"path": archived[0], "paths": archived, "marked_links": len(marks) * self.mark_links}
        return finish(draft, f"Archive {shown_entries(draft, self.entry)}", result=result)

    def _archive(self, draft: Draft, path: str) -> str:
        final, entry = archive(draft, path, self.reason), draft.original.entry(path)
        audit: dict[str, object] = {"op": "forget", "mode": "archive", "ids": [entry.stem], "archived": 1}
        details = (("Entry", logged_path(draft, final)), ("Reason", self.reason))
        log_event(draft, Event("archive", entry.title, details, audit))
        return final


def _link_marks(draft: Draft, path: str) -> list[tuple[ResolvedLink, list[Edit]]]:
    """The link stays, since its sentence may need it. Rows, lists of sources and retired notes are records."""
    edits = []
    for found in links_to(draft, path):
        _, entry, link, _ = found
        is_record = entry.facts.retired or link in (*entry.sources, *entry.citations) or link.start < entry.body_start
        is_row = entry.role == "index" and any(row.link == link for row in rows_of(entry))
        is_prose = link.kind in ("inline", "wiki") and not link.embed and entry.role != "instruction"
        if is_prose and not (is_record or is_row or entry.text.startswith(_MARK, link.end)):
            edits.append((found, [Edit(link.end, link.end, _MARK)]))
    return edits


def archive(draft: Draft, path: str, reason: str) -> str:
    live_entry(draft, path, "be archived")
    refuse_unsafe(reason, "The reason")
    return retire(draft, path, None, reason)

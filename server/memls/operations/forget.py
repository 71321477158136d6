"""Archive an entry, or destroy its text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.erasing import blank_rows, detach_links, redact
from memls.changes.index.listing import relist_dropped, unlist
from memls.changes.links import links_to
from memls.checking.fixing import replay
from memls.model.arguments import Argument
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.model.remedy import Remedy
from memls.model.results import Result
from memls.operations.archive import archive
from memls.operations.base.arguments import EntryNames, Reason
from memls.operations.base.operation import Operation, shown_entries
from memls.operations.base.prompts import REASON, Answers, AskEntry, Choose, Option, Prompt, has_any, is_live
from memls.operations.notes.erased_copies import (
    promoted_copy,
    remove_from_history,
    remove_from_instructions,
    remove_from_log,
    remove_from_verdicts,
    report_remaining_copies,
)
from memls.safety.secrets import mask_secrets
from memls.store.links.resolve import resolved_links
from memls.store.store import Store
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.trust.cascade import downgrade, finish

_DELETE = Remedy("delete the file", argument="hard_delete")


@dataclass(frozen=True, kw_only=True)
class Forget(Operation):
    """Archive the one entry that each TARGET names, or destroy its text. Each is shown in full first."""

    name = "forget"
    title_in_menus = "Forget Entry"
    opens_result = False
    repairs_links = True

    target: EntryNames
    redact: Annotated[bool, Argument("Erase its text, fields and name, and keep a file that links lead to.")] = False
    hard_delete: Annotated[bool, Argument("Delete the file.")] = False
    reason: Reason = ""

    @property
    def matches_partly(self) -> bool:
        """A phrase without its quotes arrives as several words, and must not destroy an entry for each."""
        return len(set(self.target)) == 1 or not (self.redact or self.hard_delete)

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("target", "Which entry should be forgotten?")
        if not has_any(answers, "redact", "hard_delete"):
            options = (
                Option("Archive", "Keeps the text, and can be undone", fits=is_live),
                Option("Redact", "Erases what it says and keeps a blank file, for good", {"redact": True}, _has_words),
                Option("Delete", "Removes the file, for good", {"hard_delete": True}),
            )
            yield Choose("?how", "How thoroughly?", options)
        yield REASON

    def plan(self, draft: Draft) -> Plan:
        if self.redact and self.hard_delete:
            raise Refusal("invalid-argument", "An entry cannot be both redacted and deleted. Choose one.")
        entries = list(map(draft.entry, self.target))
        shown = "\n".join(mask_secrets(draft.text(path)) for path in self.target)
        mode = "redact" if self.redact else "hard-delete" if self.hard_delete else "archive"
        if mode == "archive":
            for entry in entries:
                archive(draft, entry.path, self.reason)
                _log(draft, entry, mode)
        else:
            self._erase_promoted_copies(draft, entries, mode)
            self._erase_all(draft, entries, mode)
            for entry in entries:
                report_remaining_copies(draft, entry, list(filter(draft.exists, _kept_inputs(draft.original, entry))))
        result: Result = {"mode": mode, "path": entries[0].path, "paths": list(self.target), "shown": shown}
        return finish(
            draft, f"Forget {shown_entries(draft, self.target)} ({mode})", result=result, erases=mode != "archive"
        )

    def _erase_promoted_copies(self, draft: Draft, entries: list[Entry], mode: str) -> None:
        copies: dict[Store, list[Entry]] = {}
        for entry in entries:
            if found := promoted_copy(draft, entry):
                copies.setdefault(found[0], []).append(found[1])
            else:
                remove_from_instructions(draft, entry)
        for store, copied in copies.items():
            there = Draft(store, draft.now)
            try:
                self._erase_all(there, copied, mode)
            except Refusal as refusal:
                draft.note(f"Its promoted copy in {store.root} stays: {refusal}")
            else:
                replay(draft, finish(there, ""))

    def _erase_all(self, draft: Draft, entries: list[Entry], mode: str) -> None:
        for entry in entries:
            self._erase(draft, entry)
        relist_dropped(draft)
        for entry in entries:
            _log(draft, entry, mode)
            remove_from_log(draft, entry)
            remove_from_verdicts(draft, entry)

    def _erase(self, draft: Draft, entry: Entry) -> None:
        name = draft.original.display(entry.path)
        if entry.role in ("index", "log", "page") or (entry.role != "entry" and self.redact):
            raise Refusal(
                "wrong-state",
                f"{name} is not an entry that can be rewritten.",
                _DELETE if entry.role in ("source", "archived") else None,
            )
        if self.hard_delete and manual_notes(entry.text):
            raise Refusal(
                "protected",
                f"{name} has Manual Notes, which memls never removes. Move them first.",
                Remedy("erase only the rest", argument="redact"),
            )
        if entry.facts.retired == "redacted" and self.redact:
            raise Refusal("wrong-state", f"{name} is already redacted.", _DELETE)
        if not draft.exists(entry.path):
            return  # It was the kept input of an entry that has just been erased.
        copies = _own_copies(draft, entry)
        remove_from_history(draft, entry)
        if draft.original.layout.is_wiki:
            downgrade(draft, entry.path)
        if self.redact:
            blank_rows(draft, entry.path)
        else:
            unlist(draft, entry.path)
        detach_links(draft, entry, remove=self.hard_delete)
        if self.redact and redact(draft, entry.path) == entry.path:
            draft.note(f"The name {paths.name(entry.path)} stays, because the store's format needs it.", _DELETE)
        for path in (*copies, *([entry.path] if self.hard_delete else [])):
            draft.delete(path)


def _kept_inputs(store: Store, entry: Entry) -> list[str]:
    linked = {found.path for _, found in resolved_links(store, entry)}
    return sorted(path for path in linked if path and store.facts(path) and store.layout.role(path) == "source")


def _own_copies(draft: Draft, entry: Entry) -> list[str]:
    """The verbatim input that was kept for this entry alone. A wiki's raw sources never count as such."""
    kept = [] if draft.store.layout.is_wiki else _kept_inputs(draft.store, entry)
    return [path for path in kept if all(found.entry.path == entry.path for found in links_to(draft, path))]


def _log(draft: Draft, entry: Entry, mode: str) -> None:
    count = {"archive": "archived", "redact": "updated", "hard-delete": "deleted"}[mode]
    audit: dict[str, object] = {"op": "forget", "mode": mode, "ids": [entry.stem], count: 1}
    log_event(draft, Event("forget", logged_path(draft, entry.path), (("Mode", mode),), audit))


def _has_words(store: Store, entry: Entry) -> bool:
    return entry.role == "entry" and entry.facts.retired != "redacted"

"""Archive an entry, or destroy its text."""

from dataclasses import dataclass

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.erasing import blank_rows, detach_links, redact
from memls.changes.index import relist_dropped, unlist
from memls.changes.links import links_to
from memls.changes.trust import downgrade, finish
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.archive import archive
from memls.operations.operation import Operation
from memls.safety.secrets import mask_secrets
from memls.store.resolve import resolved_links
from memls.store.similarity import wording
from memls.store.store import Store
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.prose import some


@dataclass(frozen=True, kw_only=True)
class Forget(Operation):
    name = "forget"
    entry_fields = ("target",)
    matches_partly = True
    repairs_links = True

    target: str
    redact: bool = False
    hard_delete: bool = False
    reason: str = ""

    def plan(self, draft: Draft) -> Plan:
        if self.redact and self.hard_delete:
            raise Refusal("--redact keeps the file and --hard-delete removes it. Choose one.")
        entry, name = draft.entry(self.target), draft.original.display(self.target)
        shown = mask_secrets(draft.text(self.target))
        mode = "redact" if self.redact else "hard-delete" if self.hard_delete else "archive"
        if mode == "archive":
            archive(draft, self.target, self.reason)
        else:
            self._erase(draft, entry)
        counts = {"archive": "archived", "redact": "updated", "hard-delete": "deleted"}
        audit: dict[str, object] = {"op": "forget", "mode": mode, "ids": [entry.stem], counts[mode]: 1}
        log_event(draft, Event("forget", logged_path(draft, self.target), (("Mode", mode),), audit))
        result = {"mode": mode, "path": self.target, "shown": shown}
        return finish(draft, f"Forget {name} ({mode})", result=result, erases=mode != "archive")

    def _erase(self, draft: Draft, entry: Entry) -> None:
        name = draft.original.display(entry.path)
        if entry.role in ("index", "log", "page") or (entry.role != "entry" and self.redact):
            remedy = "Use --hard-delete" if entry.role in ("source", "archived") else "Name an entry"
            raise Refusal(f"{name} is not an entry that can be rewritten. {remedy}.")
        if self.hard_delete and manual_notes(entry.text):
            raise Refusal(f"{name} has Manual Notes, which memls never removes. Move them first, or use --redact.")
        if entry.facts.retired == "redacted" and self.redact:
            raise Refusal(f"{name} is already redacted. Use --hard-delete to remove the file.")
        copies = _own_copies(draft, entry)
        if draft.original.layout.has_trust:
            downgrade(draft, entry.path)
        if self.redact:
            blank_rows(draft, entry.path)
        else:
            unlist(draft, entry.path)
        detach_links(draft, entry, remove=self.hard_delete)
        if self.redact:
            redact(draft, entry.path)
            draft.note(f"The file's name stays: {paths.name(entry.path)}.")
        for path in (*copies, *([entry.path] if self.hard_delete else [])):
            draft.delete(path)
        relist_dropped(draft)
        _name_remaining_copies(draft, entry)


def _kept_inputs(store: Store, entry: Entry) -> list[str]:
    linked = {found.path for _, found in resolved_links(store, entry)}
    return sorted(path for path in linked if path and store.facts(path) and store.layout.role(path) == "source")


def _own_copies(draft: Draft, entry: Entry) -> list[str]:
    """The verbatim input that was kept for this entry alone. A wiki's raw sources stand in their own right."""
    kept = [] if draft.store.layout.has_trust else _kept_inputs(draft.store, entry)
    return [path for path in kept if all(found.entry.path == entry.path for found in links_to(draft, path))]


def _name_remaining_copies(draft: Draft, entry: Entry) -> None:
    store = draft.store
    phrases = [words for words in map(wording, (entry.facts.title, entry.summary)) if len(words.split()) >= 3]
    holders = [other.path for other in store.entries() if any(words in wording(other.text) for words in phrases)]
    holders += filter(draft.exists, _kept_inputs(draft.original, entry))
    if holders:
        draft.note(f"Its words remain in {some([store.display(path) for path in dict.fromkeys(holders)], 10)}.")

"""Archive an entry, or destroy its text."""

from dataclasses import dataclass

from memls.changes.content import in_manual_notes, log_event, logged_path, remove_lines, set_fields
from memls.changes.draft import Draft
from memls.changes.index import relist_dropped, rows_for, unlist
from memls.changes.links import apply_link_edits, links_to, unlink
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
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.dates import timestamp
from memls.text.edits import Edit
from memls.text.lines import next_line
from memls.text.prose import some

_REDACTED = "[redacted]"
_CONTENT_FIELDS = ("title", "description", "summary")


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
            _blank_rows(draft, entry.path)
        else:
            unlist(draft, entry.path)
        _detach_links(draft, entry, remove=self.hard_delete)
        if self.redact:
            _redact(draft, entry.path)
            draft.note(f"The file's name stays: {paths.name(entry.path)}.")
        for path in (*copies, *([entry.path] if self.hard_delete else [])):
            draft.delete(path)
        relist_dropped(draft)
        _name_remaining_copies(draft, entry)


def _own_copies(draft: Draft, entry: Entry) -> list[str]:
    """The verbatim input that was kept for this entry alone. A wiki's raw sources stand in their own right."""
    store = draft.store
    if store.layout.has_trust:
        return []
    linked = {path for _, found in resolved_links(store, entry) if (path := found.path) and store.facts(path)}
    kept = (path for path in sorted(linked) if store.layout.role(path) == "source")
    return [path for path in kept if all(found.entry.path == entry.path for found in links_to(draft, path))]


def _blank_rows(draft: Draft, path: str) -> None:
    for index, row in reversed(rows_for(draft.store, path)):
        if not in_manual_notes(index.text, row.start):
            start = row.block.content_start if row.block.kind in ("item", "row") else row.start
            words = f"{_REDACTED} {draft.now.date()}"
            end = row.start + len(index.text[row.start : row.end].rstrip())
            draft.edit(index.path, [Edit(start, end, f"| {words} |" if row.block.kind == "row" else words)])


def _detach_links(draft: Draft, entry: Entry, remove: bool) -> None:
    """No link may break, and no label may keep repeating the title."""
    edits = []
    for found in links_to(draft, entry.path):
        link, text = found.link, found.entry.text
        repeats_title = bool(link.label and entry.facts.title) and wording(link.label) == wording(entry.facts.title)
        if remove and link.start < found.entry.body_start:
            if link == found.entry.successor:
                edits.append((found, [remove_lines(text, link.start, next_line(text, link.end))]))
        elif remove and link.kind != "definition":
            edits.append((found, [Edit(link.start, link.end, "(deleted)") if repeats_title else unlink(text, link)]))
        elif repeats_title:
            start = (
                text.index(link.label, link.start, link.end)
                if link.kind != "wiki"
                else text.rfind(link.label, link.start, link.end)
            )
            edits += (
                [(found, [Edit(start, start + len(link.label), "redacted")])]
                if start >= link.destination_end or link.kind != "wiki"
                else []
            )
    apply_link_edits(draft, edits, {}, repath=False)


def _redact(draft: Draft, path: str) -> None:
    entry = draft.entry(path)
    newline = entry.document.newline
    kept = "".join(newline + entry.text[start:end] for start, end in manual_notes(entry.text))
    gap = (
        ""
        if entry.text[: entry.body_start].endswith(newline * 2) or not entry.text[: entry.body_start].strip("\ufeff")
        else newline
    )
    edits = [Edit(entry.body_start, len(entry.text), f"{gap}[REDACTED at {timestamp(draft.now)}]{newline}{kept}")]
    if entry.header:
        edits.append(Edit(entry.document.headings[0].text_start, entry.document.headings[0].text_end, "Redacted"))
    draft.edit(path, edits)
    set_fields(draft, path, {**{key: _REDACTED for key in _CONTENT_FIELDS if key in entry.fields}, "redacted": True})


def _name_remaining_copies(draft: Draft, entry: Entry) -> None:
    statements = [words for text in (entry.facts.title, entry.summary) if len((words := wording(text)).split()) >= 3]
    holders = [
        other.path for other in draft.store.entries() if any(words in wording(other.text) for words in statements)
    ]
    holders += [
        path
        for _, found in resolved_links(draft.original, entry)
        if (path := found.path)
        and draft.exists(path)
        and draft.original.facts(path)
        and draft.original.layout.role(path) == "source"
    ]
    if holders:
        draft.note(
            f"Its words remain in {some([draft.original.display(path) for path in dict.fromkeys(holders)], 10)}."
        )

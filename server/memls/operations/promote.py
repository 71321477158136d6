"""Carry an entry into a wider store, and archive it in the narrower one."""

from dataclasses import dataclass, replace

from memls.changes.content import log_event, sibling_of
from memls.changes.draft import Draft
from memls.changes.index import ensure_listed
from memls.changes.links import unlink
from memls.changes.trust import finish
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.operations.archive import archive
from memls.operations.operation import Operation, live_entry
from memls.operations.placement import place
from memls.operations.privacy import check_privacy
from memls.store.resolve import resolved_links
from memls.store.store import Store
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import to_lf
from memls.text.links import markdown_link
from memls.text.prose import literal, plain

_ALIKE_TYPES = (
    ("fact", "semantic", "reference"),
    ("preference", "feedback", "user"),
    ("procedure", "procedural", "feedback"),
    ("event", "episodic", "project"),
    ("decision", "project", "semantic"),
)


@dataclass(frozen=True, kw_only=True)
class Promote(Operation):
    name = "promote"
    entry_fields = ("entry",)
    repairs_links = True

    entry: str
    to: Store
    allow_personal: bool = False

    def plan(self, draft: Draft) -> Plan:
        store, layout = draft.original, self.to.layout
        entry = live_entry(draft, self.entry, "be promoted")
        if layout == store.layout:
            raise Refusal("The entry is already in that store. Name a wider one with --to.")
        if layout.has_trust or (self.to.settings.base and self.to.settings.base.references):
            command = "ingest" if layout.has_trust else "remember --node"
            raise Refusal(f"A {layout.name} decides where its notes go and what they rest on. Use `memls {command}`.")
        if entry.facts.trust == "quarantined":
            raise Refusal(f"{store.display(self.entry)} is quarantined. Release it first.")
        there = Draft(self.to, draft.now)
        check_privacy(there, entry.text, self.allow_personal)
        origin = entry.value("source") or f"promoted from {paths.name(store.root)}"
        tags, confidence = tuple(entry.values("tags")), entry.value("confidence").lower()
        note = Note(
            entry.title, draft.now, entry.summary, "", self._type(entry), layout.source_value(origin), tags, confidence
        )
        path = place(there, note)
        body = self._body(draft, entry, path) + ("" if note.source == origin else f"\n\nSource: {literal(origin)}")
        there.create(
            path, layout.compose(path, replace(note, body=body or literal(entry.title)), sibling_of(there, path))
        )
        ensure_listed(there, path)
        log_event(there, Event("promote", entry.title, audit={"op": "write", "added": 1}))
        destination = f"{paths.name(self.to.root)}/{self.to.display(path)}"
        draft.neighbours = [other for other in draft.neighbours if other.layout != layout]
        archive(draft, self.entry, f"promoted to {destination}")
        audit: dict[str, object] = {"op": "forget", "mode": "archive", "ids": [entry.stem], "archived": 1}
        log_event(draft, Event("promote", entry.title, (("To", destination),), audit))
        here = finish(draft, f"Promote {store.display(self.entry)} to {destination}", path, {"path": path})
        steps, roots = (*there.steps(), *here.steps), (*here.roots, *there.roots)
        return replace(here, steps=steps, roots=tuple(dict.fromkeys(roots)), notes=(*there.notes, *here.notes))

    def _type(self, entry: Entry) -> str:
        known, kind = self.to.layout.choices.get("type"), entry.facts.type
        if not known or kind in known:
            return kind
        return next((other for alike in _ALIKE_TYPES if kind in alike for other in alike if other in known), "")

    def _body(self, draft: Draft, entry: Entry, path: str) -> str:
        """A link survives only within one repository; from anywhere else it would break on the next clone."""
        store = draft.original
        kept = manual_notes(entry.text)
        edits = [Edit(0, entry.prose_start, ""), *(Edit(start, end, "") for start, end in kept)]
        for link, found in resolved_links(store, entry):
            is_free = link.start >= entry.prose_start and not any(start <= link.start < end for start, end in kept)
            if (
                is_free
                and found.path
                and found.by != "self"
                and link.start >= edits[-1].end * (len(edits) > 1 + len(kept))
            ):
                if store.repository and store.repository == self.to.repository and link.kind != "definition":
                    edits.append(
                        Edit(
                            link.start,
                            link.end,
                            markdown_link(plain(link.label or link.target), found.path, paths.parent(path)),
                        )
                    )
                else:
                    edits.append(unlink(entry.text, link))
                    draft.note("Its links to other files became plain text in the promoted copy.")
        return to_lf(apply_edits(entry.text, edits)).strip("\n")

"""Carry an entry into a wider store, and archive it in the narrower one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from memls.changes.content import in_manual_notes, log_event, paragraph_at, sibling_of, writable_end
from memls.changes.draft import Draft
from memls.changes.index.listing import ensure_listed, row_summaries, set_row_summary
from memls.changes.index.row_style import gist
from memls.changes.links import ResolvedLink, unlink
from memls.model.arguments import Argument
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.instructions import Shadowed
from memls.model.layout import appended, heading_text
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.model.remedy import Remedy
from memls.operations.archive import archive
from memls.operations.base.arguments import AllowPersonal, EntryName
from memls.operations.base.operation import Operation, check_privacy, live_entry
from memls.operations.base.prompts import Answers, AskEntry, AskOtherStore, Prompt, is_usable
from memls.operations.notes.placement import place
from memls.operations.notes.revise import says, statements
from memls.operations.notes.shaping import paragraphs
from memls.safety.secrets import mask_secrets
from memls.store.links.resolve import resolved_links
from memls.store.store import Store
from memls.syntax.markdown import parse
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.edits import Edit, Span, apply_edits
from memls.text.lines import to_lf
from memls.text.links import markdown_link
from memls.text.prose import literal, literal_block, plain, shorten
from memls.trust.cascade import finish, refuse_withheld

_TITLE_LENGTH = 100
_ALIKE_TYPES = (
    ("fact", "semantic", "reference"),
    ("preference", "feedback", "user"),
    ("procedure", "procedural", "feedback"),
    ("event", "episodic", "project"),
    ("decision", "project", "semantic"),
)


@dataclass(frozen=True, kw_only=True)
class Promote(Operation):
    """Carry ENTRY into a wider store or an instruction file, and archive it here."""

    name = "promote"
    title_in_menus = "Promote Entry to a Wider Store"
    words = ("entry", "to")
    repairs_links = True

    entry: EntryName
    to: Annotated[
        str, Argument("The wider store, or an instruction file such as CLAUDE.md.", "store", metavar="STORE|FILE")
    ]
    allow_personal: AllowPersonal = False
    destination: Store | None = None
    instruction_file: str = ""
    """The engine fills in one of these two, with what `to` names."""
    shadowed: tuple[Shadowed, ...] = ()
    """The files that agents would pass over once the instruction file exists."""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("entry", "Which entry should be promoted?", is_usable)
        yield AskOtherStore("to", "Where to?", _can_take_from)

    @property
    def wider(self) -> Store:
        assert self.destination
        return self.destination

    def plan(self, draft: Draft) -> Plan:
        store, entry = draft.original, live_entry(draft, self.entry, "be promoted")
        refuse_withheld(store, entry)
        if self.instruction_file:
            is_copied, path = self._lift(draft, entry), self.instruction_file
            return self._archive(draft, entry, path, paths.relative(path, self.folder), is_copied)
        layout = self.wider.layout
        if layout == store.layout:
            raise Refusal(
                "wrong-state", "The entry is already in that store.", Remedy("name a wider one", argument="to")
            )
        if _is_narrower(self.wider, store):
            raise Refusal(
                "wrong-state",
                f"That store is narrower than the entry's own, which is in the {store.layout.tier} tier.",
                Remedy("name a wider one", argument="to"),
            )
        if layout.is_wiki or self.wider.settings.base:
            command = "ingest" if layout.is_wiki else "remember"
            about = (("store", self.wider.root), ("text", mask_secrets(entry.body.strip())))
            raise Refusal(
                "wrong-layout",
                f"A {layout.name} decides where its notes go and what they rest on.",
                Remedy("add the text there", command=command, about=about),
            )
        there = Draft(self.wider, draft.now)
        check_privacy(there, entry.text, self.allow_personal)
        if path := self._existing_copy(store, entry):
            there.note(f"NOOP: {self.wider.display(path)} already says this there, so no copy is made.")
        else:
            path = self._copy(draft, there, entry)
        destination = f"{paths.name(self.wider.root)}/{self.wider.display(path)}"
        draft.neighbours = [other for other in draft.neighbours if other.layout != layout]
        here, copied = self._archive(draft, entry, path, destination, bool(there.texts)), finish(there, "")
        steps, roots = (*copied.steps, *here.steps), (*here.roots, *copied.roots)
        return replace(here, steps=steps, roots=tuple(dict.fromkeys(roots)), notes=(*copied.notes, *here.notes))

    def _archive(self, draft: Draft, entry: Entry, path: str, destination: str, is_copied: bool) -> Plan:
        # An erasure follows the first of these reasons to the copy.
        archive(draft, self.entry, f"promoted to {destination}" if is_copied else f"{destination} already says this")
        audit: dict[str, object] = {"op": "forget", "mode": "archive", "ids": [entry.stem], "archived": 1}
        log_event(draft, Event("promote", entry.title, (("To", destination),), audit))
        return finish(draft, f"Promote {draft.original.display(self.entry)} to {destination}", path, {"path": path})

    def _lift(self, draft: Draft, entry: Entry) -> bool:
        """Add what the entry says to the end of the instruction file: one statement as an item, more as a section.

        Returns False if the file already says it.
        """
        store, path = draft.original, self.instruction_file
        check_privacy(draft, entry.text, self.allow_personal, is_shared=".local." not in paths.name(path))
        if draft.exists(path) and says(
            draft.entry(path), *_stated(store, entry, with_summary=False) or [entry.summary]
        ):
            draft.note(f"NOOP: {paths.name(path)} already says this, so nothing is added to it.")
            return False
        shares_repository = store.repository is not None and paths.within(path, store.repository)
        prose = self._body(draft, entry, path, shares_repository) or literal_block(entry.summary or entry.title)
        document = parse(draft.text(path) if draft.exists(path) else "")
        is_item = "\n" not in prose and not prose.startswith(("- ", "* ", "#"))
        text = (
            f"- {prose}"
            if is_item
            else f"## {heading_text(entry.facts.title or entry.summary.removesuffix('.'))}\n\n{prose}"
        )
        draft.allow(path)
        if not draft.exists(path):
            draft.create(path, f"{self._keep_loaded(draft)}{text}\n")
        elif is_item and document.blocks and document.blocks[-1].kind == "item" and not manual_notes(document.text):
            mark = re.match(r"[-*+]", document.text[document.blocks[-1].start :])
            draft.edit(path, [appended(document, f"{mark[0] if mark else '-'} {prose}\n", gap=not mark)])
        else:
            draft.edit(path, [paragraph_at(document, writable_end(document), text)])
        return True

    def _keep_loaded(self, draft: Draft) -> str:
        """The imports that the new instruction file needs, so that it hides no other from an agent.

        A deeper folder's file gets an importer beside it, and so still loads only when the agent comes there.
        """
        new = self.instruction_file
        importers: dict[str, str] = {}
        for shadowed in self.shadowed:
            name = paths.relative(shadowed.path, self.folder)
            if not shadowed.can_import:
                message = f"{shadowed.agent} would stop loading {name} once {paths.name(new)} exists."
                raise Refusal("wrong-state", message, Remedy(f"promote it to {name}", argument="to"))
            if importers.get(shadowed.path) != new:
                beside = paths.join(paths.parent(shadowed.path), paths.name(new))
                importers[shadowed.path] = beside if shadowed.is_deeper else new
        imports: dict[str, str] = {}
        for path, importer in importers.items():
            target = paths.relative(path, paths.parent(importer)).replace(" ", "\\ ")
            imports[importer] = imports.get(importer, "") + f"@{target}\n"
            draft.note(f"{paths.relative(importer, self.folder)} imports {target}, which it would otherwise hide.")
        for importer in sorted(imports.keys() - {new}):
            draft.allow(importer)
            draft.create(importer, imports[importer])
        return imports[new] + "\n" if new in imports else ""

    def _existing_copy(self, store: Store, entry: Entry) -> str:
        """The entry of the wider store that already holds all of this one's sentences."""
        stated = _stated(store, entry, with_summary=True)
        live = (other for other in self.wider.entries() if other.is_live and any(stated))
        return next((other.path for other in live if says(other, *stated)), "")

    def _copy(self, draft: Draft, there: Draft, entry: Entry) -> str:
        layout = self.wider.layout
        origin = entry.value("source") or f"promoted from {paths.name(draft.original.root)}"
        note = Note(
            title=entry.facts.title or shorten(entry.summary.removesuffix("."), _TITLE_LENGTH) or entry.title,
            now=draft.now,
            summary=gist(entry),
            type=self._type(entry),
            source=layout.source_value(origin),
            tags=tuple(entry.values("tags")),
            confidence=entry.value("confidence").lower(),
        )
        path = place(there, note)
        shares_repository = draft.original.repository is not None and draft.original.repository == self.wider.repository
        prose = self._body(draft, entry, path, shares_repository) or (
            "" if layout.states_in_title else literal_block(note.title)
        )
        body = paragraphs(prose, "" if note.source == origin else f"Source: {literal(origin)}")
        text = layout.compose(path, note._replace(body=body), sibling_of(there, path))
        there.create(path, text, copy_of=entry.path)
        ensure_listed(there, path)
        for summary in row_summaries(draft.store, entry.path)[:1]:
            set_row_summary(there, path, summary)
        log_event(there, Event("promote", note.title, audit={"op": "write", "added": 1}))
        return path

    def _type(self, entry: Entry) -> str:
        known, kind = self.wider.layout.choices.get("type"), entry.facts.type
        if not known or kind in known:
            return kind
        return next((other for alike in _ALIKE_TYPES if kind in alike for other in alike if other in known), "")

    def _body(self, draft: Draft, entry: Entry, path: str, shares_repository: bool) -> str:
        """The entry's prose for its new `path`.

        A link is kept only within one repository, since any other would break on the next clone.
        """
        store = draft.original
        left_out = [Span(0, entry.prose_start), *manual_notes(entry.text)]
        # An agent takes every line of its instructions for true, a replaced fact too.
        history = entry.document.heading_named("history") if self.instruction_file else None
        if history and history.start >= entry.prose_start and not in_manual_notes(entry.text, history.start):
            start, end = entry.document.section(history)
            left_out = [*(span for span in left_out if not start < span.start < end), Span(start, end)]
        edits = [Edit(start, end, "") for start, end in left_out]
        for link, found in resolved_links(store, entry):
            is_covered = any(edit.start < link.end and link.start < edit.end for edit in edits)
            if is_covered or not found.path or found.by == "self":
                continue
            if shares_repository and link.kind == "wiki":
                written = markdown_link(plain(link.label or link.target), found.path, paths.parent(path))
                edits.append(Edit(link.start, link.end, written))
            elif shares_repository:
                edits += ResolvedLink(store, entry, link, found._replace(base=paths.parent(path))).retarget(
                    found.path, path
                )
            else:
                edits.append(unlink(entry.text, link))
                draft.note("Its links to other files became plain text in the promoted copy.")
        return to_lf(apply_edits(entry.text, edits)).strip("\n")


def _stated(store: Store, entry: Entry, with_summary: bool) -> list[str]:
    sentences = [words for _, words in statements(entry, with_rationale=True)]
    title = entry.facts.title if store.layout.states_in_title else ""
    return list(filter(None, (*sentences, title, entry.value("description", "summary") if with_summary else "")))


def _is_narrower(store: Store, than: Store) -> bool:
    return store.layout.breadth is not None and store.layout.breadth < (than.layout.breadth or 0)


def _can_take_from(own: Store, other: Store) -> bool:
    return not (other.layout.is_wiki or other.settings.base or _is_narrower(other, own))

"""Retire an entry in favour of another, which is made from the old one if there is none yet."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from memls.changes.content import log_event, logged_path, set_fields
from memls.changes.draft import Draft
from memls.changes.entry_paths import free_entry_path
from memls.changes.index.listing import set_row_summary, transfer_rows
from memls.changes.index.row_update import rewrite_rows
from memls.changes.links import ResolvedLink
from memls.changes.retiring import retire
from memls.compare.similarity import wording
from memls.model.arguments import EVERYONE, PEOPLE, Argument
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.model.remedy import Remedy
from memls.model.results import Result
from memls.operations.base.arguments import AllowPersonal, EntryName, Origin, Reason, Skip
from memls.operations.base.checklist import Checklist
from memls.operations.base.operation import CodeAction, Operation, check_privacy, live_entry, refuse_unsafe
from memls.operations.base.prompts import REASON, Answers, AskEntry, AskText, Option, Prompt, has_any, is_usable
from memls.operations.notes.naming import title_for
from memls.operations.notes.placement import named_like_neighbours
from memls.operations.notes.revise import statements
from memls.operations.notes.shaping import paragraphs, points, shaped, summary_for, typed_block
from memls.safety.secrets import mask_secrets
from memls.store.links.resolve import successor_of
from memls.store.store import Store
from memls.syntax.fields import Value
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import line_at
from memls.text.prose import one_line, plain, shorten, slugify
from memls.trust.cascade import finish, refuse_withheld
from memls.trust.lineage import REVIEWED, is_withheld

_ABOUT_THE_OLD_FILE = ("aliases", "alias", "verified", "status", "expires", "stale_after", "originsessionid", REVIEWED)


@dataclass(frozen=True, kw_only=True)
class Supersede(Operation):
    """Retire OLD in favour of NEW, and repoint its links. Without NEW, one is written from the text, or copied."""

    name = "supersede"
    title_in_menus = "Supersede Entry"
    callers = EVERYONE
    agent_help = (
        "Retire an entry that is no longer true. Give its successor as `new`, or the new fact as `text`. Links move on."
    )
    repairs_links = True

    old: EntryName
    new: Annotated[str, Argument("The entry that replaces it.", "entry", is_positional=True)] = ""
    text: Annotated[str, Argument("The new fact, from which the successor is written.")] = ""
    source: Origin = ""
    allow_personal: AllowPersonal = False
    reason: Reason = ""
    title: Annotated[str, Argument("The title of a successor that is copied from OLD.", callers=PEOPLE)] = ""
    skip: Skip = ()

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("old", "Which entry is out of date?", is_usable)
        if not has_any(answers, "title", "text"):
            fact = Option("A new fact", "You state it next", {"new": ""}, lambda store, _: not store.tracks_trust)
            yield AskEntry("new", "What replaces it?", is_usable, (fact,))
            if not has_any(answers, "new"):
                yield AskText("text", "What is true now?", takes_selection=True)
        yield REASON

    @classmethod
    def code_action(cls, store: Store, entry: Entry) -> CodeAction | None:
        return CodeAction("Supersede this entry…", {"old": entry.path}) if is_usable(store, entry) else None

    def plan(self, draft: Draft) -> Plan:
        refuse_unsafe(self.title, "The title")
        old = live_entry(draft, self.old, "be superseded")
        if self.new and self.text:
            raise Refusal("invalid-argument", "The successor is an existing entry or a new fact, not both. Choose one.")
        new = self.new or (self._written(draft, old) if self.text else _copy(draft, self.old, self.title))
        checklist = Checklist(draft, self.skip)
        retired = supersede(draft, self.old, new, self.reason, partial(_offer_link, checklist))
        checklist.refuse_unknown_skips()
        details = (
            ("Entry", logged_path(draft, retired)),
            ("Successor", logged_path(draft, new)),
            ("Reason", self.reason),
        )
        audit: dict[str, object] = {"op": "write", "added": int(not self.new), "archived": 1, "ids": [old.stem]}
        log_event(draft, Event("supersede", old.title, details, audit))
        name = draft.original.display
        result: Result = {"path": retired, "successor": new, "items": list(checklist.items.values())}
        return finish(draft, f"Supersede {name(self.old)} with {name(new)}", new, result)

    def _written(self, draft: Draft, old: Entry) -> str:
        """A successor that has the old entry's fields and its place in the index, and states only the new fact."""
        layout = draft.original.layout
        if not wording(self.text):
            raise Refusal("missing-argument", "There is no new fact. Give it as text.")
        if draft.original.tracks_trust:
            message = "Every article of this wiki rests on a raw source."
            raise Refusal("wrong-layout", message, Remedy("revise it from one", command="ingest"))
        refuse_withheld(draft.store, old)
        check_privacy(draft, paragraphs(self.text, self.title, self.source), self.allow_personal)
        summary = summary_for(self.text)
        note = Note(one_line(self.title) or title_for(layout, summary), draft.now, summary, type=old.facts.type)
        copy = draft.entry(path := _copy(draft, old.path, note.title))
        body = shaped(layout, note, self.text) or ("" if copy.document.title else typed_block(self.text))
        newline = copy.document.newline
        gap = newline if body and copy.prose_start > copy.body_start else ""
        lines = f"{body}\n".replace("\n", newline) if body else ""
        draft.edit(path, [Edit(copy.prose_start, len(copy.text), gap + lines)])
        values: dict[str, Value | None] = {key: summary for key in ("description", "summary") if key in copy.fields}
        origin = layout.source_value(one_line(self.source) or "user-stated")
        if "source" in copy.fields and not copy.header:
            values["source"] = origin  # The old origin never said this.
        elif self.source:
            values |= layout.fields_for_source(copy, origin)
        set_fields(draft, path, values | layout.fields_for_edit(copy, draft.now))
        rewrite_rows(draft, copy, lambda summary: True)
        if not (self.title and layout.states_in_title):
            set_row_summary(draft, path, summary)
        if (others := sum(1 for _ in statements(old)) - len(points(self.text))) > 1:
            remedy = Remedy("change one sentence and keep the rest", "update", "remember", value=old.path)
            draft.note(f"The old entry made {others} more statements, which retire with it.", remedy)
        return path


def _offer_link(checklist: Checklist, found: ResolvedLink) -> bool:
    """Offer a link as an item that can be skipped, since its sentence may cite the old entry for what it once said."""
    if found.entry.role == "index":
        return True
    line = shorten(mask_secrets(plain(line_at(found.entry.text, found.link.start))), 100)
    quoted = "" if is_withheld(found.store, found.entry) else f": “{line}”"
    return checklist.offer("link", found.place, f"Point to the successor{quoted}")


def supersede(
    draft: Draft, old: str, new: str, reason: str, repoints: Callable[[ResolvedLink], bool] = lambda found: True
) -> str:
    name = draft.original.display
    refuse_unsafe(reason, "The reason")
    if old == new:
        raise Refusal("invalid-argument", f"{name(old)} cannot supersede itself. Name another entry.")
    if (heir := successor_of(draft.store, new)) == old:
        raise Refusal(
            "wrong-state",
            f"{name(new)} is already superseded by {name(old)}, so this would make a cycle. Write a new entry.",
        )
    if heir:
        raise Refusal("wrong-state", f"{name(new)} is itself superseded. Use its successor {name(heir)}.")
    live_entry(draft, old, "be superseded")
    if live_entry(draft, new, "be a successor").facts.is_quarantined:
        raise Refusal("quarantined", f"{name(new)} is quarantined. Release it first, or name another successor.")
    return retire(draft, old, new, reason, repoints)


def _copy(draft: Draft, path: str, title: str) -> str:
    """Create a successor to edit: the old text under a new name, without the old entry's review."""
    layout, old = draft.original.layout, draft.entry(path)
    note = Note(title or old.title, draft.now)
    topic = paths.relative(path, layout.pages).rpartition("/")[0]
    base = draft.original.settings.base
    parent_node = old.stem[: old.stem.rfind(".") + 1] if base and base.nodes else ""
    wanted = layout.path_for(parent_node + slugify(title) if title else old.stem, note, topic)
    new = free_entry_path(draft, named_like_neighbours(draft.original, wanted, old.facts.type) if title else wanted)
    edits = [Edit(start, end, "") for start, end in manual_notes(old.text)]
    if title and (heading := old.document.title):
        edits.append(Edit(heading.text_start, heading.text_end, heading_text(title)))
    draft.create(new, apply_edits(old.text, edits), copy_of=path)
    renewed: dict[str, Value | None] = {
        # Some wikis keep a page's title in `name`.
        "name": title if title and " " in old.value("name") else paths.stem(new),
        "id": paths.stem(new),
        "created": layout.stamp(draft.now),
        "updated": layout.stamp(draft.now),
        "reviewer": "",
        **dict.fromkeys(_ABOUT_THE_OLD_FILE),
        **({"title": title} if title else {}),
        **({"trust": "unverified"} if old.facts.trust == "verified" else {}),
    }
    if values := {key: value for key, value in renewed.items() if key in old.fields}:
        set_fields(draft, new, values)
    transfer_rows(draft, path, new)
    return new

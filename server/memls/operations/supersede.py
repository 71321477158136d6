"""Retire an entry in favour of another, which is made from the old one if there is none yet."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial

from memls.changes.content import log_event, logged_path, set_fields
from memls.changes.draft import Draft
from memls.changes.index import hand_rows_on
from memls.changes.links import Inbound
from memls.changes.retiring import retire
from memls.changes.trust import finish
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.operations.agenda import Agenda
from memls.operations.operation import Operation, live_entry, refuse_unsafe
from memls.safety.secrets import mask_secrets
from memls.store.lineage import REVIEWED, is_withheld
from memls.store.resolve import successor_of
from memls.syntax.fields import Value
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import line_at
from memls.text.prose import plain, shorten, slugify

_ABOUT_THE_OLD_FILE = ("aliases", "alias", "verified", "status", "expires", "stale_after", REVIEWED)


@dataclass(frozen=True, kw_only=True)
class Supersede(Operation):
    name = "supersede"
    entry_fields = ("old", "new")
    repairs_links = True

    old: str
    new: str = ""
    reason: str = ""
    title: str = ""
    """For a successor that is made from the old entry."""
    skip: tuple[str, ...] = ()
    """The links that should keep naming the old entry, by the ids of their items."""

    def plan(self, draft: Draft) -> Plan:
        refuse_unsafe(self.title, "The title")
        old = live_entry(draft, self.old, "be superseded")
        new = self.new or _copy(draft, self.old, self.title)
        agenda = Agenda(draft, self.skip)
        retired = supersede(draft, self.old, new, self.reason, partial(_offer_link, agenda))
        agenda.refuse_unknown_skips()
        draft.notes += agenda.listing()
        details = (
            ("Entry", logged_path(draft, retired)),
            ("Successor", logged_path(draft, new)),
            ("Reason", self.reason),
        )
        audit: dict[str, object] = {"op": "write", "added": int(not self.new), "archived": 1, "ids": [old.stem]}
        log_event(draft, Event("supersede", old.title, details, audit))
        name = draft.original.display
        result = {"path": retired, "successor": new, "items": [asdict(item) for item in agenda.items.values()]}
        return finish(draft, f"Supersede {name(self.old)} with {name(new)}", new, result)


def _offer_link(agenda: Agenda, found: Inbound) -> bool:
    """A sentence may cite the old entry for what it once said, and only its author can tell."""
    if found.entry.role == "index":
        return True
    line = shorten(mask_secrets(plain(line_at(found.entry.text, found.link.start))), 100)
    quoted = "" if is_withheld(found.store, found.entry) else f": “{line}”"
    return agenda.offer("link", found.place, f"Point to the successor{quoted}")


def supersede(
    draft: Draft, old: str, new: str, reason: str, repoints: Callable[[Inbound], bool] = lambda found: True
) -> str:
    name = draft.original.display
    refuse_unsafe(reason, "The reason")
    if old == new:
        raise Refusal(f"{name(old)} cannot supersede itself. Name another entry.")
    if (heir := successor_of(draft.store, new)) == old:
        raise Refusal(
            f"{name(new)} is already superseded by {name(old)}, so this would make a cycle. Write a new entry."
        )
    if heir:
        raise Refusal(f"{name(new)} is itself superseded. Use its successor {name(heir)}.")
    live_entry(draft, old, "be superseded")
    if live_entry(draft, new, "be a successor").facts.trust == "quarantined":
        raise Refusal(f"{name(new)} is quarantined. Release it first, or name another successor.")
    return retire(draft, old, new, reason, repoints)


def _copy(draft: Draft, path: str, title: str) -> str:
    """A successor to edit: the old text under a new identity, with no claim to the old one's review."""
    layout, old = draft.original.layout, draft.entry(path)
    note = Note(title or old.title, draft.now)
    topic = paths.relative(path, layout.pages).rpartition("/")[0]
    new = draft.free_path(layout.path_for(slugify(title) if title else old.stem, note, topic))
    edits = [Edit(start, end, "") for start, end in manual_notes(old.text)]
    heading = old.document.headings[0] if old.document.headings else None
    if title and heading and heading.level == 1:
        edits.append(Edit(heading.text_start, heading.text_end, heading_text(title)))
    draft.create(new, apply_edits(old.text, edits), copy_of=path)
    renewed: dict[str, Value | None] = {
        "name": paths.stem(new),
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
    hand_rows_on(draft, path, new)
    return new

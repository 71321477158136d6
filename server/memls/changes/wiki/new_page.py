"""Writing a new page of a wiki in the form of its neighbours."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memls.changes.content import set_fields, sibling_of
from memls.changes.draft import Draft
from memls.changes.wiki.field_habits import (
    OWN_TO_MEMLS,
    FieldValue,
    Purpose,
    as_text,
    fill,
    is_open,
    open_field,
    purpose_of,
    render_fields,
)
from memls.changes.wiki.filing import answers_folder, source_pages_folder
from memls.changes.wiki.form import Form, form_in
from memls.model.errors import Refusal
from memls.model.layout import body_below, heading_text
from memls.model.records import Note
from memls.model.remedy import Remedy
from memls.model.results import OpenField
from memls.store.entries import read_entry
from memls.store.store import Store
from memls.syntax.fields import Value
from memls.text import paths
from memls.text.dates import DATE_OF_CHANGE, timestamp

_ASSIGNMENT = re.compile(r"\s*([^\W\d][\w -]{0,39}?)\s*=(.*)", re.DOTALL)


class NewPage(NamedTuple):
    note: Note
    settled: Mapping[str, FieldValue] = {}
    """The values that the caller has already."""
    origin: Mapping[Purpose, str] = {}
    """What is known of its source."""


def given_fields(assignments: Sequence[str]) -> dict[str, str]:
    """The values that a caller gave as `KEY=VALUE`."""
    values = {}
    for assignment in assignments:
        if not (found := _ASSIGNMENT.fullmatch(assignment)):
            raise Refusal("invalid-argument", f"{assignment!r} is not a field with a value, such as tags=clay,glaze.")
        if OWN_TO_MEMLS.fullmatch(key := found[1].lower()):
            raise Refusal("protected", f"memls keeps the field `{key}` itself. Leave it out, then retry.")
        values[key] = found[2].strip()
    return values


def open_fields(store: Store, topic: str, is_answer: bool) -> list[OpenField]:
    """The fields of a new page that only its author can settle, whatever its source says."""
    likeliest = answers_folder(store) if is_answer else source_pages_folder(store)
    folder = paths.join(store.layout.pages, topic or likeliest)
    return [open_field(habit) for habit in form_in(store, folder, is_answer=is_answer).habits if is_open(habit, folder)]


def create_entry(draft: Draft, path: str, note: Note) -> None:
    """Create an entry that has no raw source, in any layout. In a wiki it takes after its neighbours."""
    store = draft.original
    if not store.layout.is_wiki or store.tracks_trust:
        draft.create(path, store.layout.compose(path, note, sibling_of(draft, path)))
        return
    note_left_out(
        draft, create_page(draft, path, form_in(store, paths.parent(path)), NewPage(note)), can_be_given=False
    )


def create_page(draft: Draft, path: str, form: Form, page: NewPage) -> list[OpenField]:
    """Create the page, and return the fields that its neighbours have and that it had to leave out."""
    store, (note, settled, origin) = draft.original, page
    if not form.neighbours or (store.tracks_trust and form.style == "none"):
        draft.create(path, store.layout.compose(path, note, sibling_of(draft, path)))
        change_fields(draft, path, settled)
        return []
    values, unsettled = fill(form, path, draft.now, {"title": note.title, "summary": note.summary, **origin})
    if store.tracks_trust or form.style == "quote":
        values.setdefault("updated", draft.now.date())
    if not store.tracks_trust and any(habit.key == "trust" for habit in form.habits):
        values["trust"] = "unverified"
    lists = {habit.key for habit in form.habits if habit.is_list} | {"tags", "aliases"}
    values |= {key: _items(value) if key in lists else value for key, value in settled.items() if value}
    opening = form.opening or ("Overview" if store.tracks_trust and form.style == "quote" else "")
    text = _page_text(form, values, note, opening)
    if read_entry(store.layout, path, text).fields.keys() - values.keys():
        # Prose that stands directly under the title would be read as the page's own fields.
        text = _page_text(form._replace(has_title=True), values, note, "Overview")
    draft.create(path, text)
    return [open_field(habit) for habit in unsettled if habit.key not in settled]


def note_left_out(draft: Draft, left_out: list[OpenField], can_be_given: bool = True) -> None:
    if names := ", ".join(f"`{field['key']}`" for field in left_out):
        remedy = Remedy("fill in what is left out", argument="fields") if can_be_given else None
        draft.note(f"Left out {names}: the neighbouring pages differ there, so memls has no value to take.", remedy)


def _items(value: FieldValue) -> FieldValue:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


def _page_text(form: Form, values: Mapping[str, FieldValue], note: Note, opening: str) -> str:
    body = body_below(note).strip("\n")
    body = f"## {opening}\n\n{body}" if opening and not body.startswith("## ") else body
    names_itself = any(purpose_of(habit) == "title" for habit in form.habits)
    title = f"# {heading_text(note.title)}\n" if form.has_title or not names_itself else ""
    fields = render_fields(form, values)
    parts = (title, fields) if form.style == "quote" else (fields, title)
    return "\n".join(filter(None, (*parts, body and body + "\n")))


def change_fields(draft: Draft, path: str, given: Mapping[str, FieldValue]) -> None:
    """Set a caller's values in an existing page. A field that is a list there stays one."""
    page = draft.entry(path)
    values: dict[str, Value | None] = {}
    for key, value in given.items():
        if page.header:
            values[key] = as_text(str(value))
        else:
            values[key] = _items(value) if key in page.fields and page.fields[key].kind == "list" else value
    if values := {key: value for key, value in values.items() if value}:
        set_fields(draft, path, values)


def mark_updated(draft: Draft, path: str) -> None:
    """Put today into the field in which this page, or else its neighbours, record their last change."""
    page, store = draft.entry(path), draft.original
    keys = [key for key in page.fields if DATE_OF_CHANGE.fullmatch(key)]
    if store.tracks_trust or (page.header and not keys):
        keys.append("updated")
    elif not keys and page.fields:
        keys = [key for key, _ in form_in(store, paths.parent(path)).habits if DATE_OF_CHANGE.fullmatch(key)]
    if keys:
        set_fields(
            draft, path, {key: timestamp(draft.now) if ":" in page.value(key) else draft.now.date() for key in keys}
        )

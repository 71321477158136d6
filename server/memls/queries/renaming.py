"""Finding what a rename at a position applies to, and planning it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from memls.changes.draft import Draft
from memls.changes.moving import move_files
from memls.changes.renaming import rename_heading, rename_identity
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.operations.base.operation import refuse_unsafe
from memls.operations.move import move
from memls.queries.references import heading_at, link_at
from memls.store.links.resolve import anchor_span, resolve
from memls.store.store import Store
from memls.syntax.document import Heading
from memls.text import paths
from memls.text.edits import Span
from memls.trust.cascade import finish


class Subject(NamedTuple):
    kind: Literal["file", "heading", "name", "id"]
    path: str
    span: Span
    """The renamed text's span in the file where the cursor is."""
    current: str
    heading: Heading | None = None


def subject_at(store: Store, entry: Entry, offset: int) -> Subject | None:
    if link := link_at(entry, offset):
        resolution = resolve(store, entry.path, link)
        if (path := resolution.path) is None or path not in store.files:
            return None
        if (offset > link.target_end or not link.target) and (anchor := anchor_span(store, path, link)):
            heading = heading_at(store.entry(path), anchor.start)
            return heading and Subject(
                "heading", path, Span(link.target_end + 1, link.destination_end), heading.text, heading
            )
        span = (
            Span(link.target_start, link.target_end)
            if link.target_start <= offset <= link.target_end
            else Span(link.start, link.end)
        )
        if resolution.by == "name" and (key := _identity_key(store.entry(path), link.target)):
            return Subject(key, path, span, link.target)
        return Subject("file", path, span, paths.stem(path))
    if heading := heading_at(entry, offset):
        return Subject("heading", entry.path, Span(heading.text_start, heading.text_end), heading.text, heading)
    field = next((field for field in entry.fields.values() if field.start <= offset <= field.end), None)
    if field and (key := _identity_key(entry, field.text)) == field.key and key:
        return Subject(key, entry.path, Span(field.start, field.end), field.text)
    return None


def _identity_key(entry: Entry, value: str) -> Literal["name", "id"] | None:
    return "name" if entry.value("name") == value else "id" if entry.value("id") == value else None


def plan_rename(draft: Draft, subject: Subject, written: str) -> Plan:
    name = written.strip()
    refuse_unsafe(name, "The new name")
    if not name or re.search(r"[\r\n]", name) or (subject.kind != "heading" and re.search(r"[\[\]|#]", name)):
        raise Refusal(
            "invalid-argument",
            "A name must be one line, and only a heading may hold `[`, `]`, `|` or `#`. Choose another.",
        )
    if subject.heading:
        if draft.original.layout.role(subject.path) == "source":
            raise Refusal("protected", "A raw source is a record, and its headings stay as they were collected.")
        rename_heading(draft, subject.path, subject.heading, name)
    elif subject.kind == "file":
        suffix = paths.name(subject.path)[len(paths.stem(subject.path)) :]
        new = paths.join(paths.parent(subject.path), name if paths.is_markdown(name) else name + suffix)
        if new != subject.path:
            move(draft, subject.path, new)
    else:
        rename_identity(draft, subject.path, subject.kind, name)
    return finish(draft, f"Rename {subject.current} to {name}")


def plan_link_repairs(draft: Draft, renames: Sequence[tuple[str, str]]) -> Plan:
    """Plan the link repairs for files and folders, in the store or not, that the editor is about to rename itself."""
    files = draft.original.files
    moves = {path: new + path[len(old) :] for old, new in renames for path in files if paths.within(path, old)}
    move_files(draft, moves, dict(renames))
    return finish(draft, "Repair links")

"""Changing one file: its fields, its prose, and the store's scaffold and log."""

import re
from collections.abc import Mapping

from memls.changes.draft import Draft
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import appended
from memls.model.records import Event
from memls.store.repository import is_ignored
from memls.syntax.document import Document
from memls.syntax.fields import Value, header_edits, yaml_edits
from memls.syntax.markdown import open_block_start, parse, with_blocks_closed
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.edits import Edit
from memls.text.lines import first_offset, line_end, line_start, to_lf


def set_fields(draft: Draft, path: str, values: Mapping[str, Value | None]) -> None:
    """Set each field where it stands, or remove it if its value is None. A new one goes where the layout prefers."""
    entry = draft.entry(path)
    frontmatter = entry.document.frontmatter
    if not entry.fields_readable or (frontmatter and entry.text[frontmatter.start + 3 :].lstrip().startswith("{")):
        name = draft.original.display(draft.origin_of(path))
        raise Refusal(
            "unreadable", f"The frontmatter of {name} is not `key: value` lines that memls can edit. Repair it first."
        )
    in_header = {field.key for field in entry.header.fields} if entry.header else set()
    prefers_header = draft.original.layout.prefers_header(entry)
    in_frontmatter = {field.key for field in frontmatter.fields} if frontmatter else set()
    in_frontmatter |= entry.fields.keys() - in_header
    quoted = {k: v for k, v in values.items() if k in in_header or (prefers_header and k not in in_frontmatter)}
    yaml = {k: v for k, v in values.items() if k in in_frontmatter or k not in quoted}
    edits = yaml_edits(entry.document, yaml)
    draft.edit(path, edits + (header_edits(entry.document, entry.header, quoted) if quoted else []))


def paragraph_at(document: Document, offset: int, markdown: str) -> Edit:
    """Insert a block at a line's start, with a blank line on each side and the file's own line ends."""
    text = document.text
    before = to_lf(text[max(first_offset(text), offset - 4) : offset])
    opening = "\n" * max(0, 2 - (len(before) - len(before.rstrip("\n")))) if before else ""
    closing = "\n" if text[offset : line_end(text, offset)].strip() else ""
    block = with_blocks_closed(markdown).rstrip()
    return Edit.insert(offset, to_lf(opening + block + "\n" + closing).replace("\n", document.newline))


def writable_end(document: Document, *closing_sections: str) -> int:
    """Where new content goes: before the Manual Notes, these closing sections, or a block left open."""
    starts = [span.start for span in manual_notes(document.text)]
    starts += [heading.start for heading in document.headings if heading.text.lower() in closing_sections]
    if (open_block := open_block_start(document.text)) is not None:
        starts.append(open_block)
    return min(starts, default=len(document.text))


def append_prose(draft: Draft, path: str, markdown: str, *closing_sections: str) -> None:
    """Add a block at the file's `writable_end`."""
    document = draft.entry(path).document
    draft.edit(path, [paragraph_at(document, writable_end(document, *closing_sections), markdown)])


def add_notice(draft: Draft, path: str, markdown: str) -> None:
    """Insert a paragraph before the entry's prose, where a reader sees it first."""
    entry = draft.entry(path)
    draft.edit(path, [paragraph_at(entry.document, entry.prose_start, markdown)])


def add_to_list(draft: Draft, path: str, section: str, item: str) -> None:
    """Add `- item` to the end of a section, which is made if it is missing."""
    document = draft.entry(path).document
    heading = document.heading_named(section.lower())
    if heading is None or in_manual_notes(document.text, heading.start):
        append_prose(draft, path, f"## {section}\n\n- {item}")
        return
    blocks = [block for block in document.blocks if heading.end <= block.start < document.section(heading).end]
    items = [block for block in blocks if block.kind == "item"]
    if items:
        marker = document.text[items[0].start : items[0].content_start]
        draft.edit(path, [line_after(document, items[-1].end, marker + item)])
    else:
        draft.edit(path, [paragraph_at(document, blocks[-1].end if blocks else heading.end, f"- {item}")])


def line_after(document: Document, end: int, line: str) -> Edit:
    """Insert a line after the one that stops at `end`. A missing final newline stays missing."""
    ends_line = document.text[end - 1] in "\r\n"
    return Edit.insert(end, line + document.newline if ends_line else document.newline + line)


def remove_lines(text: str, start: int, end: int) -> Edit:
    return Edit(line_start(text, start), end, "")


def in_manual_notes(text: str, offset: int) -> bool:
    return any(start <= offset < end for start, end in manual_notes(text))


def scaffold(draft: Draft, only: tuple[str, ...] | None = None) -> None:
    """Create whichever of the layout's own files are missing."""
    for path, text in draft.original.layout.scaffold().items():
        is_needless_keeper = paths.name(path) == ".gitkeep" and draft.original.host.listing(paths.parent(path))
        if not draft.exists(path) and not is_needless_keeper and (only is None or path in only):
            draft.create(path, text)


def ignore_in_git(draft: Draft) -> None:
    """Keep a private store out of its repository."""
    store, folder = draft.original, draft.original.layout.private_folder
    if folder is None or is_ignored(store, store.layout.index or store.root):
        return
    project = store.repository or paths.parent(folder)
    path = paths.join(project, ".gitignore")
    line = re.sub(r"[\\*?\[]|^[#!]", r"\\\g<0>", paths.relative(folder, project)) + "/"
    draft.allow(path)
    if not draft.exists(path):
        draft.create(path, line + "\n")
    elif line not in draft.text(path).split():
        draft.edit(path, [appended(parse(draft.text(path)), line + "\n")])


def log_event(draft: Draft, event: Event) -> None:
    """Append to the log. A store that keeps none gets none, unless its layout needs one."""
    layout = draft.original.layout
    if layout.log is None:
        return
    if draft.exists(layout.log) and (reason := draft.entry(layout.log).unreadable):
        draft.note(f"Nothing was logged, because {draft.original.display(layout.log)} cannot be read: {reason}.")
        return
    if not draft.exists(layout.log):
        if not layout.needs_log or layout.log_edit(parse(""), event, draft.now) is None:
            return
        draft.create(layout.log, layout.scaffold()[layout.log])
    if edit := layout.log_edit(parse(draft.text(layout.log)), event, draft.now):
        draft.edit(layout.log, [edit])


def sibling_of(draft: Draft, path: str) -> Entry | None:
    """A live entry whose form a new one at `path` should follow, from the same folder if possible."""
    store = draft.original
    entries = [other for other in store.documents() if store.layout.role(other) == "entry" and other != path]
    entries.sort(key=lambda other: paths.parent(other) != paths.parent(path))
    return next((entry for entry in map(store.entry, entries[:50]) if entry.is_live and entry.fields), None)


def logged_path(draft: Draft, path: str) -> str:
    """The path by which a log names a file: from the project's root."""
    store = draft.original
    return paths.relative(path, store.repository or paths.parent(store.root))


def logged_page(draft: Draft, path: str) -> str:
    """The short name by which a log lists a page."""
    return paths.without_markdown_suffix(paths.relative(path, draft.original.layout.pages))

"""Keeping the text, the date and the section of a row right when its entry has changed or moved."""

import re
from collections.abc import Callable

from memls.changes.content import in_manual_notes, remove_lines
from memls.changes.draft import Draft
from memls.changes.index.listing import add_row, has_children, rows_for, set_row_summary, summary_in
from memls.changes.index.row_placement import is_titled
from memls.changes.index.row_style import Listed, cells, column_names, row_like, summary_span
from memls.changes.wiki.form import mostly
from memls.model.entry import Entry
from memls.store.index.rows import Row, index_of, rows_of
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.syntax.document import Heading
from memls.text import paths
from memls.text.dates import ISO_DATE
from memls.text.edits import Edit
from memls.text.prose import literal, plain

_CHANGE_COLUMN = re.compile(r"updated|modified|changed", re.IGNORECASE)
_DATE_COLUMN = re.compile(r"\b(?:date|created|added|ingested)\b", re.IGNORECASE)


def rewrite_rows(draft: Draft, before: Entry, is_outdated: Callable[[str], bool]) -> None:
    """Renew each row whose summary `is_outdated`. In any other row only the title and the type follow the entry."""
    store, entry = draft.store, draft.entry(before.path)
    for index, row in reversed(rows_for(store, entry.path)):
        is_shared = any(
            row.start <= link.start < row.end and link != row.link and link.kind != "import" for link in index.links
        )
        if is_shared or in_manual_notes(index.text, row.start):
            continue
        summary = summary_span(index, row)
        if not is_outdated(plain(index.text[summary.start : summary.end])):
            label, tail = (row.link.start, row.link.target_start), (summary.end, row.end)
            edits = _replaced(index, label, before.facts.title, entry.facts.title)
            draft.edit(index.path, edits + _replaced(index, tail, before.facts.type, entry.facts.type))
            continue
        line = row_like(store, index, [Listed(row, resolve(store, index.path, row.link))], entry)
        draft.edit(index.path, [_in_place_of(index, row, line)])


def _replaced(index: Entry, span: tuple[int, int], old: str, new: str) -> list[Edit]:
    start = index.text.find(old, *span) if old and new else -1
    return [Edit(start, start + len(old), literal(new))] if start >= 0 else []


def _in_place_of(index: Entry, row: Row, line: str) -> Edit:
    """The edit that replaces a row with `line`, but keeps its list marker and any marks before its link."""
    text = index.text
    end = row.start + len(text[row.start : row.end].rstrip("\r\n"))
    if row.block.kind != "item":
        return Edit(row.start, end, line)
    content, opening = line.lstrip(" \t>").partition(" ")[2].lstrip(), text[row.block.content_start : row.link.start]
    if content.startswith("[") and not any(map(str.isalnum, opening.replace("[x]", ""))):
        return Edit(row.link.start, end, f"{content}~~" if "~~" in opening else content)
    return Edit(row.block.content_start, end, content)


def follow_folder(draft: Draft, path: str, old_folder: str) -> None:
    """Move the row of a page that came from `old_folder`, if it stands in that folder's section."""
    rows = rows_for(draft.store, path)
    if len(rows) != 1 or rows[0][0].path != index_of(draft.store, path):
        return
    index, row = rows[0]
    heading = index.document.heading_above(row.start)
    if heading is None or has_children(index, row) or in_manual_notes(index.text, row.start):
        return
    if not _is_left_behind(draft.store, index, heading, row, old_folder):
        return
    draft.edit(index.path, [remove_lines(index.text, row.start, row.end)])
    add_row(draft, path)
    for page, new in rows_for(draft.store, path):
        if _form(page, new) == _form(index, row):
            start, old_start = _after_marker(new), _after_marker(row)
            end = new.start + len(page.text[new.start : new.end].rstrip("\r\n"))
            draft.edit(page.path, [Edit(start, end, index.text[old_start : row.end].rstrip("\r\n"))])
        elif summary := summary_in(index, row):
            set_row_summary(draft, path, summary)
    _remove_if_empty(draft, index.path, heading)


def _after_marker(row: Row) -> int:
    return row.block.content_start if row.block.kind == "item" else row.start


def _is_left_behind(store: Store, index: Entry, heading: Heading, row: Row, old_folder: str) -> bool:
    """Whether the row's section is that of the old folder, in an index that has sections for folders."""
    folders: dict[Heading | None, list[str]] = {}
    for other in rows_of(index):
        if other != row and (target := resolve(store, index.path, other.link).path):
            folders.setdefault(index.document.heading_above(other.start), []).append(paths.parent(target))
    new_folder = paths.parent(resolve(store, index.path, row.link).path or "")
    here = folders.pop(heading, [])
    if new_folder in here or is_titled(heading, paths.name(new_folder)) or paths.within(new_folder, old_folder):
        return False
    has_section = any(mostly(folder == new_folder for folder in found) for found in folders.values())
    is_for_old = mostly(folder == old_folder for folder in here)
    return is_titled(heading, paths.name(old_folder)) or (is_for_old and has_section)


def _form(index: Entry, row: Row) -> list[str]:
    return column_names(index, row) if row.block.kind == "row" else [row.block.kind]


def _remove_if_empty(draft: Draft, path: str, heading: Heading) -> None:
    """Remove a section that has nothing left but its heading and the head of a table."""
    document = draft.entry(path).document
    for same in (other for other in document.headings if other[:2] == heading[:2] and other.level > 1):
        start, end = document.section(same)
        lines = document.text[same.end : end].strip().splitlines()
        if not lines or (len(lines) == 2 and re.fullmatch(r"[|:\s-]+", lines[1])):
            if end == len(document.text):
                start = min(start, len(document.text[:start].rstrip()) + len(document.newline))
            draft.edit(path, [Edit(start, end, "")])
            return


def date_rows(draft: Draft, path: str) -> None:
    """Put today into a table's column for the last change, and into any other date column that is empty."""
    for index, row in reversed(rows_for(draft.store, path)):
        if row.block.kind != "row" or in_manual_notes(index.text, row.start):
            continue
        edits = []
        for name, (start, end) in zip(column_names(index, row), cells(index.text, row.start, row.end), strict=False):
            if _CHANGE_COLUMN.search(name) and (day := ISO_DATE.search(index.text, start, end)):
                edits.append(Edit(*day.span(), str(draft.now.date())))
            elif (_CHANGE_COLUMN.search(name) or _DATE_COLUMN.search(name)) and not index.text[start:end].strip():
                edits.append(Edit(start, end, f" {draft.now.date()} ".ljust(end - start)))
        draft.edit(index.path, edits)

"""Keeping a row under the right heading, and with the right date, when its page has moved or changed."""

import re

from memls.changes.content import in_manual_notes, remove_lines
from memls.changes.draft import Draft
from memls.changes.index.listing import add_row, has_children, rows_for, set_row_summary, summary_in
from memls.changes.index.row_placement import is_titled
from memls.changes.index.row_style import cells, column_names
from memls.changes.wiki.form import mostly
from memls.model.entry import Entry
from memls.store.index.rows import Row, index_of, rows_of
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.syntax.document import Heading
from memls.text import paths
from memls.text.dates import ISO_DATE
from memls.text.edits import Edit

_CHANGE_COLUMN = re.compile(r"updated|modified|changed", re.IGNORECASE)
_DATE_COLUMN = re.compile(r"\b(?:date|created|added|ingested)\b", re.IGNORECASE)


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
            start, old_start = (
                each.block.content_start if each.block.kind == "item" else each.start for each in (new, row)
            )
            end = new.start + len(page.text[new.start : new.end].rstrip("\r\n"))
            draft.edit(page.path, [Edit(start, end, index.text[old_start : row.end].rstrip("\r\n"))])
        elif summary := summary_in(index, row):
            set_row_summary(draft, path, summary)
    _remove_if_empty(draft, index.path, heading)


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
    has_section = any(mostly(each == new_folder for each in found) for found in folders.values())
    is_for_old = mostly(each == old_folder for each in here)
    return is_titled(heading, paths.name(old_folder)) or (is_for_old and has_section)


def _form(index: Entry, row: Row) -> list[str]:
    return column_names(index, row) if row.block.kind == "row" else [row.block.kind]


def _remove_if_empty(draft: Draft, path: str, heading: Heading) -> None:
    """Remove a section that has nothing left but its heading and the head of a table."""
    document = draft.entry(path).document
    for same in (each for each in document.headings if each[:2] == heading[:2] and each.level > 1):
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

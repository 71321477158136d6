"""Rewriting an index row after its entry has changed what it says."""

from collections.abc import Callable

from memls.changes.content import in_manual_notes
from memls.changes.draft import Draft
from memls.changes.index.listing import rows_for
from memls.changes.index.row_style import Listed, row_like, summary_span
from memls.model.entry import Entry
from memls.store.index.rows import Row
from memls.store.links.resolve import resolve
from memls.text.edits import Edit
from memls.text.prose import literal, plain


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
        return Edit(row.link.start, end, content + "~~" * ("~~" in opening))
    return Edit(row.block.content_start, end, content)

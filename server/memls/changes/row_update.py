"""Rewriting an index row after its entry has changed what it says."""

from memls.changes.content import in_manual_notes
from memls.changes.draft import Draft
from memls.changes.index import rows_for
from memls.changes.row_style import Listed, row_like
from memls.store.resolve import resolve
from memls.text.edits import Edit


def rewrite_rows(draft: Draft, path: str) -> None:
    """Each row keeps its place and style. One that also links other files is left alone."""
    store = draft.store
    for index, row in reversed(rows_for(store, path)):
        is_shared = any(row.start <= link.start < row.end and link != row.link for link in index.links)
        if is_shared or in_manual_notes(index.text, row.start):
            continue
        line = row_like(store, index, [Listed(row, resolve(store, index.path, row.link))], store.entry(path))
        start = row.block.content_start if row.block.kind == "item" else row.start
        if row.block.kind == "item":
            line = line.lstrip(" \t>").partition(" ")[2].lstrip()
        end = row.start + len(index.text[row.start : row.end].rstrip("\r\n"))
        draft.edit(index.path, [Edit(start, end, line)])

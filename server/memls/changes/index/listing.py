"""Keeping an index in step with its entries."""

import re

from memls.changes.content import in_manual_notes, remove_lines
from memls.changes.draft import Draft
from memls.changes.index.row_placement import end_with_children, row_insertion
from memls.changes.index.row_style import (
    NO_SUMMARY,
    as_summary,
    default_row,
    summary_of,
    summary_span,
)
from memls.changes.links import ResolvedLink, apply_link_edits, unlink
from memls.compare.records import retired_in_prose
from memls.compare.similarity import wording
from memls.model.entry import Entry
from memls.store.entries import is_empty
from memls.store.index.budget import usage
from memls.store.index.rows import Row, index_of, listed_paths, rows_of
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit
from memls.text.prose import literal, loose, one_line, opening_no_block, plain, table_cell, without_stop
from memls.trust.lineage import is_withheld


def ensure_listed(draft: Draft, path: str) -> None:
    is_kept_out = is_withheld(draft.store, draft.entry(path))
    if not is_kept_out and index_of(draft.store, path) and path not in listed_paths(draft.store):
        add_row(draft, path)


def has_room_for(store: Store, index: str, entry: Entry) -> bool:
    """Whether a row for `entry` fits in what an agent loads of the index."""
    used, limits, budget = store.cached(usage, store.entry(index)), store.settings.limits, store.layout.budget
    if used is None or budget is None or budget.severity == "info":
        return True
    fits_units = not budget.truncates or used.units + len(default_row(store, index, entry)) < limits.index_units
    return used.lines < limits.index_lines and fits_units


def add_row(draft: Draft, path: str) -> None:
    store = draft.store
    if index := index_of(store, path):
        draft.edit(index, [row_insertion(store, index, store.entry(path))])


def rows_for(store: Store, path: str) -> list[tuple[Entry, Row]]:
    """The rows about `path` in the indexes; if they have none, those in the hubs that list it instead."""

    def rows_in(pages: list[str]) -> list[tuple[Entry, Row]]:
        rows = ((page, row) for page in map(store.entry, pages) for row in rows_of(page))
        return [(page, row) for page, row in rows if resolve(store, page.path, row.link).path == path]

    if direct := rows_in(store.indexes()):
        return direct
    in_hubs = rows_in(sorted(page for page in listed_paths(store) if store.is_hub(page)))
    return [
        (hub, row) for hub, row in in_hubs if not re.search(r"\w", hub.text[row.block.content_start : row.link.start])
    ]


def row_summaries(store: Store, path: str) -> list[str]:
    """What the rows about `path` say of it."""
    summaries = (summary_in(page, row) for page, row in rows_for(store, path))
    return [summary for summary in summaries if summary and summary != NO_SUMMARY]


def summary_in(page: Entry, row: Row) -> str:
    """A row's summary as it is written, or as plain words if it has links, which would not work elsewhere."""
    start, end = summary_span(page, row)
    written = one_line(page.text[start:end])
    if any(start <= link.start < end for link in page.links):
        return plain(written)
    return written.replace("\\|", "|") if row.block.kind == "row" else written


def set_row_summary(draft: Draft, path: str, summary: str) -> None:
    """Put `summary` into each row about `path` that has a summary, and does not already give this one."""
    wanted = as_summary(summary)
    for page, row in reversed(rows_for(draft.store, path)):
        start, end = summary_span(page, row)
        old = page.text[start:end]
        new = table_cell(wanted) if row.block.kind == "row" else wanted
        new = opening_no_block(new) if start == row.block.content_start else new
        is_given = wording(old) == wording(new) and without_stop(new).casefold() in old.casefold()
        if old and not is_given and not in_manual_notes(page.text, start):
            draft.edit(page.path, [Edit(start, end, new if old.endswith(".") else without_stop(new))])


def transfer_rows(draft: Draft, old: str, new: str) -> None:
    """Point the rows of `old` at `new`, if that has none, so that their hand-written summaries stay."""
    store = draft.store
    if rows_for(store, new) or store.layout.lists_retired or index_of(store, old) != index_of(store, new):
        return
    rows = [
        ResolvedLink(store, page, row.link, resolve(store, page.path, row.link)) for page, row in rows_for(store, old)
    ]
    edits = [(row, row.retarget(new) + _relabel(store, row, new)) for row in rows]
    apply_link_edits(draft, edits, {}, repath=False)


def _relabel(store: Store, row: ResolvedLink, new: str) -> list[Edit]:
    """The edit that changes a label from the old note's title or stem to the new one's."""
    before, after, link = store.entry(row.resolution.targets[0]), store.entry(new), row.link
    label = {before.facts.title: after.facts.title, before.stem: after.stem}.get(link.label)
    start = row.entry.text.find(link.label, link.start, link.target_start) if link.label and label else -1
    return [Edit(start, start + len(link.label), literal(label or ""))] if start >= 0 else []


def has_children(page: Entry, row: Row) -> bool:
    return end_with_children(page, row) != row.end


def row_removal(index: Entry, row: Row) -> Edit:
    """The edit that removes a row. If the row also holds other links or has children, only its own link goes."""
    text = index.text
    if listing := re.match(r"\s*[,;·]\s*(?=\[)", text[row.link.end : row.end]):
        return Edit(row.link.start, row.link.end + listing.end(), "")
    if has_children(index, row):
        return unlink(text, row.link)
    return remove_lines(text, row.start, row.end)


def unlist(draft: Draft, path: str) -> None:
    """Remove the rows about `path`, except those in Manual Notes."""
    edits: dict[str, list[Edit]] = {}
    for index, row in rows_for(draft.store, path):
        if not in_manual_notes(index.text, row.start):
            edits.setdefault(index.path, []).append(row_removal(index, row))
    for index_path, removals in edits.items():
        draft.edit(index_path, removals)


def unlist_with_section(draft: Draft, path: str) -> None:
    """Remove the rows about `path`, and a section that then holds nothing, or only the head of a table."""
    rows = rows_for(draft.store, path)
    unlist(draft, path)
    for index, row in rows:
        above, now = index.document.heading_above(row.start), draft.entry(index.path)
        heading = next((other for other in now.document.headings if above and other.start == above.start), None)
        if heading is None or heading.level == 1:
            continue
        end = now.document.section(heading).end
        left = [line for line in now.text[heading.end : end].splitlines() if line.strip()]
        is_bare_table = len(left) == 2 and row.block.kind == "row" and not left[1].strip(" |:-")
        # Only a section that came with the folder of this one page goes. Any other is the user's.
        if (is_bare_table or not left) and _is_folder_of_only(draft.store, heading.text, path):
            kept = now.text[: heading.start]
            start = heading.start if end < len(now.text) else len(kept.rstrip() + now.document.newline)
            draft.edit(index.path, [Edit(min(start, heading.start), end, "")])


def _is_folder_of_only(store: Store, name: str, path: str) -> bool:
    folder = paths.parent(path)
    others = (other for other in store.files if other != path and paths.within(other, folder))
    return loose(name) == loose(paths.name(folder)) and not any(others)


def relist_dropped(draft: Draft) -> None:
    """List the live entries that only a removed row or a retired hub reached."""
    list_all(draft, sorted(listed_paths(draft.original) - listed_paths(draft.store)))


def list_all(draft: Draft, files: list[str]) -> None:
    """List those of `files` that are live entries, say something, and do not call themselves retired."""
    for path in files:
        facts = draft.store.facts(path)
        entry = draft.entry(path) if facts and facts.is_live and facts.is_readable else None
        if entry and not retired_in_prose(entry) and not is_empty(draft.original.layout, entry):
            ensure_listed(draft, path)


def refresh_dates(draft: Draft, path: str) -> None:
    """Bring the date in the rows about `path` up to the entry's own."""
    updated, was = draft.entry(path).facts.updated, draft.original.facts(path)
    if not updated or not was or not was.updated:
        return
    for index, row in reversed(rows_for(draft.store, path)):
        start = index.text.rfind(was.updated, row.link.end, row.end)
        if start >= 0 and not in_manual_notes(index.text, start):
            draft.edit(index.path, [Edit(start, start + len(was.updated), updated)])


def refresh_summary(draft: Draft, path: str) -> None:
    """Give the entry's new summary to each row that repeats the old one. A hand-written summary stays."""
    if not draft.original.facts(path):
        return
    old, new = (without_stop(summary_of(entry)) for entry in (draft.original.entry(path), draft.entry(path)))
    for index, row in reversed(rows_for(draft.store, path)):
        written = table_cell if row.block.kind == "row" else str
        start = index.text.find(written(old), row.link.end, row.end)
        if start >= 0 and not in_manual_notes(index.text, start):
            draft.edit(index.path, [Edit(start, start + len(written(old)), written(new))])

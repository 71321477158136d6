"""Folding an index that is over its budget into sub-indexes, with every note still reachable."""

from memls.changes.content import in_manual_notes
from memls.changes.draft import Draft
from memls.changes.links import retarget
from memls.model.entry import Entry
from memls.model.layout import heading_text
from memls.store.budget import usage
from memls.store.resolve import resolve
from memls.store.rows import Row, rows_of
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import next_line
from memls.text.links import markdown_link
from memls.text.prose import counted, literal, slugify, some, table_cell

_MARGIN = 0.9
"""Of the budget, so that the next note does not need another fold."""


def fold(draft: Draft, path: str) -> None:
    """From the bottom up, since the bottom is what an agent loses. Prose and the order of rows stay."""
    while (used := usage(draft.store, index := draft.entry(path))) and used.cut is not None:
        runs = [run for run in _runs(draft, index) if len(run) > 1]
        if not runs:
            draft.note(f"{draft.original.display(path)} is still over its budget, with no rows left to fold.")
            return
        run = runs[-1]
        heading = index.document.heading_above(run[0].start)
        is_whole_section = len(runs) > 1 or (heading is not None and heading.level > 1)
        _move(draft, index, run if is_whole_section else _tail(draft, index, run, used.lines, used.units))


def _runs(draft: Draft, index: Entry) -> list[list[Row]]:
    """Unbroken runs of rows about entries, each row with the items nested under it."""
    store, text = draft.store, index.text
    runs: list[list[Row]] = []
    for row in rows_of(index):
        if runs and row.start < runs[-1][-1].end:
            continue
        target = resolve(store, index.path, row.link).path
        if (target and store.layout.role(target) == "index") or in_manual_notes(text, row.start):
            continue
        while text.startswith((" ", "\t"), row.end) and not text.startswith((" ", "\t"), row.start):
            row = row._replace(end=next_line(text, row.end))
        if runs and not text[runs[-1][-1].end : row.start].strip():
            runs[-1].append(row)
        else:
            runs.append([row])
    return runs


def _tail(draft: Draft, index: Entry, run: list[Row], lines: int, units: int) -> list[Row]:
    """As few of the last rows as bring the index well within its budget."""
    limits, budget = draft.original.settings.limits, draft.original.layout.budget
    for count, row in enumerate(reversed(run), 1):
        lines -= max(1, index.text.count("\n", row.start, row.end))
        units -= row.end - row.start
        fits_units = units <= limits.index_units * _MARGIN or not (budget and budget.truncates)
        if count > 1 and lines < limits.index_lines * _MARGIN and fits_units:
            return run[-count:]
    return run


def _move(draft: Draft, index: Entry, run: list[Row]) -> None:
    store, document, text = draft.store, index.document, index.text
    heading = document.heading_above(run[0].start)
    title = heading.text if heading and heading.level > 1 else "More"
    targets = [resolve(store, index.path, row.link).path for row in run]
    path = _place(draft, index, title, {paths.parent(target) for target in targets if target})
    start, end = run[0].start, run[-1].end
    edits = [Edit(0, start, ""), Edit(end, len(text), "")]
    for link in (link for link in index.links if start <= link.start < end):
        was = resolve(store, index.path, link)
        if was.path and was.by != "self" and resolve(store, path, link).path != was.path:
            edits += retarget(store, index, link, was._replace(base=paths.parent(path)), was.path, path)
    head = next((block for block in reversed(document.blocks) if block.kind == "columns" and block.start < start), None)
    is_table = run[0].block.kind == "row" and head is not None
    columns = text[head.start : next_line(text, head.end)] if head and is_table else ""
    newline = document.newline
    draft.create(
        path, f"# {heading_text(title)}{newline}{newline}{columns}{apply_edits(text, edits).rstrip()}{newline}"
    )
    names = some([literal(paths.stem(row.link.target)) for row in run], 3)
    opening, about = (
        markdown_link(title, path, paths.parent(index.path)),
        f"{counted(len(run), 'entry', 'entries')}: {names}",
    )
    marker = text[start : run[0].block.content_start] if run[0].block.kind == "item" else "- "
    line = f"| {table_cell(opening)} | {table_cell(about)} |" if is_table else f"{marker}{opening} — {about}"
    draft.edit(index.path, [Edit(start, start + len(text[start:end].rstrip()), line)])


def _place(draft: Draft, index: Entry, title: str, folders: set[str]) -> str:
    """A folder's own `_index.md` where the rows are that folder's, else a file beside the index."""
    home = paths.parent(index.path)
    if len(folders) == 1 and draft.original.layout.sections_by == "folder" and home not in folders:
        own = paths.join(next(iter(folders)), "_index.md")
        if draft.store.owns(own) and not draft.exists(own):
            return own
    stem, number = paths.join(home, f"_index-{slugify(title, 'more')}"), 1
    while draft.exists(path := f"{stem}{f'-{number}' * (number > 1)}.md"):
        number += 1
    return path

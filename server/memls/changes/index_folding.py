"""Folding an index that is over its budget into sub-indexes.

The rows of `Layout.standing_types` stay where the agent loads them, and every note stays reachable from there.
"""

from itertools import groupby

from memls.changes.content import in_manual_notes, paragraph_at
from memls.changes.draft import Draft
from memls.changes.links import retarget
from memls.changes.row_style import summary_of, summary_span
from memls.model.entry import Entry
from memls.model.layout import heading_text
from memls.store.budget import Usage, lost_entries, usage
from memls.store.resolve import resolve
from memls.store.rows import Row, rows_of
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import next_line, split_lines, to_lf
from memls.text.links import markdown_link
from memls.text.prose import counted, literal, slugify, some, table_cell

_MARGIN = 0.9
"""The share of the budget that a fold aims for, so that the next note does not need another."""
_MOST_LIFTS = 50


def fold(draft: Draft, path: str) -> None:
    """Move rows to sub-indexes until the index fits.

    It works from the bottom up, since the bottom is what an agent loses, and rewrites no prose.
    """
    name = draft.original.display(path)
    while used := _usage_if_over(draft, path):
        index = draft.entry(path)
        rows = _rows(index)
        foldable = [row for row in rows if not _is_pointer(draft.store, index, row)]
        groups = _groups(index, [row for row in foldable if not _is_standing(draft.store, index, row)])
        if not groups and not _fits(draft.store, *_size(index, rows)):
            groups = _groups(index, foldable)
            draft.note(f"The standing rules alone are more than {name} can load, so the last of them are folded too.")
            groups = [_tail(draft.store, index, group, *_size(index, rows)) for group in groups[-1:]]
        elif len(groups) == 1 and not _is_under_section(index, groups[0][0]):
            groups = [_tail(draft.store, index, groups[0], used.lines, used.units)]
        if not groups:
            _lift_lost_rows(draft, path)
            draft.note(f"{name} is still over its budget, with no rows left to fold.")
            return
        _move(draft, index, groups[-1])


def _usage_if_over(draft: Draft, path: str) -> Usage | None:
    used = usage(draft.store, draft.entry(path))
    return used if used and used.cut is not None else None


def _rows(index: Entry) -> list[Row]:
    """The index's rows, each extended over the items nested under it."""
    text = index.text
    rows: list[Row] = []
    for row in rows_of(index):
        if (rows and row.start < rows[-1].end) or in_manual_notes(text, row.start):
            continue
        while text.startswith((" ", "\t"), row.end) and not text.startswith((" ", "\t"), row.start):
            row = row._replace(end=next_line(text, row.end))
        rows.append(row)
    return rows


def _targets(store: Store, index: Entry, row: Row) -> list[str]:
    links = (link for link in index.links if row.start <= link.start < row.end)
    return [path for link in links if (path := resolve(store, index.path, link).path)]


def _is_pointer(store: Store, index: Entry, row: Row) -> bool:
    return any(store.layout.role(path) == "index" for path in _targets(store, index, row)[:1])


def _is_standing(store: Store, index: Entry, row: Row) -> bool:
    known = map(store.facts, _targets(store, index, row))
    return any(facts and facts.type in store.layout.standing_types for facts in known)


def _is_under_section(index: Entry, row: Row) -> bool:
    heading = index.document.heading_above(row.start)
    return heading is not None and heading.level > 1


def _groups(index: Entry, rows: list[Row]) -> list[list[Row]]:
    """The rows of each section, where there are enough to be worth a pointer."""
    sections = groupby(rows, key=lambda row: (index.document.heading_above(row.start), row.block.kind == "row"))
    return [group for _, members in sections if len(group := list(members)) > 1]


def _size(index: Entry, rows: list[Row]) -> tuple[int, int]:
    """The size of the rows, in lines and in characters."""
    texts = [index.text[row.start : row.end] for row in rows]
    return sum(len(split_lines(text)) for text in texts), sum(map(len, texts))


def _fits(store: Store, lines: int, units: int) -> bool:
    limits, budget = store.settings.limits, store.layout.budget
    fits_units = units <= limits.index_units * _MARGIN or not (budget and budget.truncates)
    return lines < limits.index_lines * _MARGIN and fits_units


def _tail(store: Store, index: Entry, rows: list[Row], lines: int, units: int) -> list[Row]:
    """The fewest last rows whose removal brings an index of `lines` and `units` well within the budget."""
    for count, row in enumerate(reversed(rows), 1):
        own_lines, own_units = _size(index, [row])
        lines, units = lines - own_lines, units - own_units
        if count > 1 and _fits(store, lines, units):
            return rows[-count:]
    return rows


def _move(draft: Draft, index: Entry, rows: list[Row]) -> None:
    """Move the rows to a new sub-index, and leave a pointer to it in place of the first."""
    store, document, text = draft.store, index.document, index.text
    heading = document.heading_above(rows[0].start)
    title = heading.text if heading and heading.level > 1 else "More"
    targets = [resolve(store, index.path, row.link).path for row in rows]
    path = _place(draft, index, title, {paths.parent(target) for target in targets if target})
    first, newline = rows[0], document.newline
    heads = [block for block in document.blocks if block.kind == "columns" and block.start < first.start]
    is_table = first.block.kind == "row" and bool(heads)
    columns = text[heads[-1].start : next_line(text, heads[-1].end)] if is_table else ""
    moved = "".join(_row_text_for(store, index, row, path).rstrip("\r\n") + newline for row in rows)
    draft.create(path, f"# {heading_text(title)}{newline}{newline}{columns}{moved}", copy_of=index.path)

    names = some([literal(paths.stem(row.link.target)) for row in rows], 3)
    link, about = (
        markdown_link(title, path, paths.parent(index.path)),
        f"{counted(len(rows), 'entry', 'entries')}: {names}",
    )
    marker = text[first.start : first.block.content_start] if first.block.kind == "item" else "- "
    line = f"| {table_cell(link)} | {table_cell(about)} |" if is_table else f"{marker}{link} — {about}"
    pointer = Edit(first.start, first.start + len(text[first.start : first.end].rstrip()), line)
    draft.edit(index.path, [pointer, *(_removal(text, row) for row in rows[1:])])


def _removal(text: str, row: Row) -> Edit:
    """The edit that removes a row. In a list with blank lines between its rows, the blank line above goes too."""
    above = split_lines(text[max(0, row.start - 4) : row.start])[-1:]
    below = text[row.end : next_line(text, row.end)]
    is_spaced = above and not above[0].strip() and not below.strip()
    return Edit(row.start - len(above[0]) if is_spaced else row.start, row.end, "")


def _row_text_for(store: Store, index: Entry, row: Row, path: str) -> str:
    """The row's text, with links that work from `path`."""
    edits: list[Edit] = []
    for link in (link for link in index.links if row.start <= link.start < row.end):
        was = resolve(store, index.path, link)
        if was.path and was.by != "self" and resolve(store, path, link).path != was.path:
            edits += retarget(store, index, link, was._replace(base=paths.parent(path)), was.path, path)
    shifted = (Edit(start - row.start, end - row.start, new) for start, end, new in edits)
    return apply_edits(index.text[row.start : row.end], shifted)


def _place(draft: Draft, index: Entry, title: str, folders: set[str]) -> str:
    """The path for a sub-index: a folder's `_index.md` if all rows are in that folder, or else beside the index."""
    home = paths.parent(index.path)
    if len(folders) == 1 and draft.original.layout.sections_by == "folder" and home not in folders:
        own = paths.join(next(iter(folders)), "_index.md")
        if draft.store.owns(own) and not draft.exists(own):
            return own
    stem, number = paths.join(home, f"_index-{slugify(title, 'more')}"), 1
    while draft.exists(path := f"{stem}{f'-{number}' * (number > 1)}.md"):
        number += 1
    return path


def _lift_lost_rows(draft: Draft, path: str) -> None:
    """Move the rows past the limit to the top, when prose fills the budget.

    That can push further rows past it, so it is repeated.
    """
    for _ in range(_MOST_LIFTS):
        store, index, used = draft.store, draft.entry(path), _usage_if_over(draft, path)
        if used is None or used.cut is None:
            return
        late = [row for row in _rows(index) if row.end > used.cut]
        covered = {target for row in late for target in _targets(store, index, row)}
        lines = [_as_list_item(index, row) for row in late]
        # An entry that only prose links has no row to move, so it gets a new one.
        for lost in lost_entries(store, used.cut) if not covered else ():
            link = markdown_link(store.entry(lost).title, lost, paths.parent(path))
            lines.append(f"- {link} — {summary_of(store.entry(lost))}")
        if not lines:
            return
        top = index.document.block_at(len(index.text) - len(index.text[index.prose_start :].lstrip()))
        if top and top.kind == "item" and any(row.start == top.start for row in _rows(index)):
            lifted = Edit.insert(
                top.start, "".join(line + "\n" for line in lines).replace("\n", index.document.newline)
            )
        else:
            lifted = paragraph_at(index.document, index.prose_start, "\n".join(lines))
        draft.edit(path, [lifted, *(_removal(index.text, row) for row in late)])


def _as_list_item(index: Entry, row: Row) -> str:
    if row.block.kind != "row":
        return to_lf(index.text[row.start : row.end]).rstrip()
    return f"- {index.text[row.link.start : row.link.end]} — {index.text[slice(*summary_span(index, row))]}".rstrip(
        " —"
    )

"""Keeping an index in step with its entries."""

import re
from functools import lru_cache
from itertools import pairwise

from memls.changes.content import in_manual_notes, line_after, paragraph_at, remove_lines, writable_end
from memls.changes.draft import Draft
from memls.changes.links import ResolvedLink, apply_link_edits, retarget, unlink
from memls.changes.row_style import (
    NO_SUMMARY,
    TABLE_HEAD,
    Listed,
    cells,
    default_row,
    row_like,
    summary_of,
    summary_span,
    table_values,
)
from memls.model.entry import Entry
from memls.store.budget import Usage, usage
from memls.store.resolve import resolve
from memls.store.retirement import retired_in_prose
from memls.store.rows import Row, index_of, listed_paths, rows_of
from memls.store.similarity import wording
from memls.store.store import Store
from memls.syntax.document import Block, Heading
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.edits import Edit
from memls.text.links import markdown_link
from memls.text.prose import literal, loose, plain, table_cell
from memls.trust.lineage import is_withheld

Sections = dict[Heading | None, list[Listed]]
SectionValues = dict[Heading | None, list[str]]
"""The folder, or the type, of each entry that a section lists."""
Place = Heading | str | None
"""Where a row goes: under an existing heading, under a new heading with this text, or (None) above every heading."""
_NEUTRAL_TITLES = ("other", "others", "misc", "miscellaneous", "general", "notes", "unsorted", "more")
_CLEAR_MAJORITY = 2 / 3


def ensure_listed(draft: Draft, path: str) -> None:
    is_barred = is_withheld(draft.store, draft.entry(path))
    if not is_barred and index_of(draft.store, path) and path not in listed_paths(draft.store):
        add_row(draft, path)


def has_room_for(store: Store, index: str, entry: Entry) -> bool:
    """Whether a row for `entry` fits in what an agent loads of the index."""
    used, limits, budget = _usage(store, store.revision, index), store.settings.limits, store.layout.budget
    if used is None or budget is None or budget.severity == "info":
        return True
    fits_units = not budget.truncates or used.units + len(default_row(store, index, entry)) < limits.index_units
    return used.lines < limits.index_lines and fits_units


@lru_cache(maxsize=1)
def _usage(store: Store, revision: int, index: str) -> Usage | None:
    return usage(store, store.entry(index))


def add_row(draft: Draft, path: str) -> None:
    store = draft.store
    entry, index_path = store.entry(path), index_of(store, path)
    if index_path is None:
        return
    index = store.entry(index_path)
    sections = _sections(store, store.revision, index_path)
    place = _choose_section(store, index, sections, entry)
    all_rows = [listed for rows in sections.values() for listed in rows]
    if not isinstance(place, str) and (neighbours := sections.get(place)):
        draft.edit(index_path, [_insert_among(store, index, neighbours, entry)])
        return
    row = row_like(store, index, all_rows, entry) if all_rows else default_row(store, index_path, entry)
    draft.edit(index_path, [_first_row(store, index, place, re.sub(r"^\d+", "1", row), all_rows, entry)])


@lru_cache(maxsize=1)
def _sections(store: Store, revision: int, index_path: str) -> Sections:
    """The rows that list entries, by heading. Kept for one revision, since fixes add many rows at once."""
    index = store.entry(index_path)
    protected = manual_notes(index.text)
    sections: Sections = {}
    for row in rows_of(index):
        resolution = resolve(store, index_path, row.link)
        target = resolution.path
        is_entry = (
            target in store.files and store.layout.role(target) == "entry" if target else resolution.by == "missing"
        )
        if is_entry and not any(start <= row.start < end for start, end in protected):
            sections.setdefault(index.document.heading_above(row.start), []).append(Listed(row, resolution))
    return sections


def _choose_section(store: Store, index: Entry, sections: Sections, entry: Entry) -> Place:
    """The section for a new row: the one for the entry's folder, or else for its type, or else a neutral one."""
    folder = paths.parent(index.path)
    home = folder if paths.within(folder, store.layout.pages) else store.layout.pages

    def topic_of(path: str) -> str:
        return paths.relative(path, home).rpartition("/")[0]

    def type_of(path: str) -> str:
        return facts.type if (facts := store.facts(path)) else ""

    headings = _section_headings(index, sections)
    for grouping, value_of in (("folder", topic_of), ("type", type_of)):
        if not (own := value_of(entry.path)):
            continue
        values = {heading: list(map(value_of, _targets(rows))) for heading, rows in sections.items()}
        if existing := _existing_section(headings, values, own, grouping):
            return existing[0]
        if title := _new_section_title(store, values, own, grouping):
            return title
    if len(sections) < 2:
        return next(iter(sections), None)
    # A heading such as "Finished" says something about each row under it, so a new row must not land there by chance.
    return next((heading for heading in headings if loose(heading.text) in _NEUTRAL_TITLES), "Other")


def _targets(rows: list[Listed]) -> list[str]:
    return [path for listed in rows if (path := listed.resolution.path)]


def _section_headings(index: Entry, sections: Sections) -> list[Heading]:
    # An H1 is the index's title, unless there is nothing deeper (OKF) or rows stand directly under it.
    is_flat = all(heading.level == 1 for heading in index.document.headings)
    headings = (heading for heading in index.document.headings if heading.level > 1 or is_flat or heading in sections)
    return [heading for heading in headings if not in_manual_notes(index.text, heading.start)]


def _existing_section(headings: list[Heading], values: SectionValues, own: str, grouping: str) -> list[Heading | None]:
    """The section for the folder or type `own`, in a list that is empty if no section suits it."""
    counts = {heading: count for heading, found in values.items() if (count := found.count(own))}
    titled = next((heading for heading in headings if _is_titled(heading, own)), None)
    if titled and (titled in counts or titled not in values or not counts):
        return [titled]
    if not counts:
        return []
    best = max(reversed(counts), key=lambda heading: (counts[heading] / len(values[heading]), counts[heading]))
    # A type decides only if most rows of the section have it, and most rows that have it are in the section.
    is_clear = counts[best] / len(values[best]) >= _CLEAR_MAJORITY and counts[best] >= _CLEAR_MAJORITY * sum(
        counts.values()
    )
    return [best] if grouping == "folder" or (len(values) > 1 and is_clear) else []


def _new_section_title(store: Store, values: SectionValues, own: str, grouping: str) -> str:
    """The title of a new section for `own`. It is empty unless the index has one section for each folder or type."""
    named = [
        heading
        for heading, found in values.items()
        if heading and len(set(found)) == 1 and _is_titled(heading, found[0])
    ]
    is_grouped_so = len(named) == len(values) if values else store.layout.sections_by == grouping
    if not is_grouped_so:
        return ""
    is_capitalised = named[0].text[:1].isupper() if named else grouping == "type"
    return own[:1].upper() + own[1:] if is_capitalised else own


def _is_titled(heading: Heading, word: str) -> bool:
    title, wanted = loose(re.sub(r"[^\w\s-]", "", heading.text)), loose(word.replace("/", ""))
    return bool(wanted) and title in (wanted, wanted + "s", wanted.removesuffix("s"), wanted + "memories")


def _insert_among(store: Store, index: Entry, neighbours: list[Listed], entry: Entry) -> Edit:
    """Insert a row among existing ones: in order if they are sorted, or else after the last."""
    indent = min(_indent(index.text, listed.row) for listed in neighbours)
    models = [listed for listed in neighbours if _indent(index.text, listed.row) == indent]
    line = row_like(store, index, models, entry)
    is_spaced = len(models) > 1 and all(_has_gap(index, a.row, b.row) for a, b in pairwise(models[-5:]))
    gap = index.document.newline * is_spaced
    is_numbered = line.lstrip()[:1].isdigit()
    if len(models) > 1 and not is_numbered and (following := _next_in_order(index, models, line, entry.path)):
        return Edit.insert(following.start, line + index.document.newline + gap)
    return line_after(index.document, _end_with_children(index, models[-1].row), gap + line)


def _next_in_order(index: Entry, rows: list[Listed], line: str, path: str) -> Row | None:
    """The row before which the new `line` belongs, if the rows are sorted by their text or by their paths."""
    by_text = [index.text[row.start : row.end].casefold() for row, _ in rows]
    by_path = [(resolution.path or "").casefold() for _, resolution in rows]
    for keys, own in ((by_text, line.casefold()), (by_path, path.casefold())):
        if keys == sorted(keys):
            return next((row for (row, _), key in zip(rows, keys, strict=True) if key > own), None)
        if len(keys) > 2 and keys == sorted(keys, reverse=True):
            return next((row for (row, _), key in zip(rows, keys, strict=True) if key < own), None)
    return None


def _has_gap(index: Entry, upper: Row, lower: Row) -> bool:
    return index.text[_end_with_children(index, upper) : lower.start].isspace()


def _indent(text: str, row: Row) -> int:
    line = text[row.start : row.link.start]
    return len(line) - len(line.lstrip(" \t"))


def _end_with_children(index: Entry, row: Row) -> int:
    end = row.end
    while row.block.kind == "item" and (block := index.document.block_at(end)):
        line = index.text[block.start : block.end]
        if len(line) - len(line.lstrip(" \t")) <= _indent(index.text, row):
            break
        end = block.end
    return end


def _first_row(store: Store, index: Entry, place: Place, row: str, all_rows: list[Listed], entry: Entry) -> Edit:
    """Insert the first row of a section, with the heading and the table head that it needs."""
    document = index.document
    last_row = all_rows[-1].row if all_rows else None
    if isinstance(place, str):
        return _new_section(index, place, _table_head(store, index, last_row) + row, last_row)
    end = writable_end(document)
    if place:
        end = min(end, next((heading.start for heading in document.headings if heading.start > place.start), end))
    start = place.end if place else 0
    blocks = [block for block in document.blocks if start <= block.start < end and block.kind != "html"]
    if blocks and blocks[-1].kind == "columns":
        return _first_row_of_table(index, blocks[-1], entry)
    if place:
        end = blocks[-1].end if blocks else place.end
    return paragraph_at(document, end, _table_head(store, index, last_row) + row)


def _first_row_of_table(index: Entry, head: Block, entry: Entry) -> Edit:
    names = [index.text[start:end].strip() for start, end in cells(index.text, head.start, head.end)]
    link = table_cell(markdown_link(entry.title, entry.path, paths.parent(index.path)))
    line = "| " + " | ".join([link, *table_values(names, 0, entry)[1:]]) + " |"
    return line_after(index.document, _line_below(index, head.end), line)


def _table_head(store: Store, index: Entry, last_row: Row | None) -> str:
    """The two lines that open a new table in this index. It is empty if the index's rows are not in tables."""
    if last_row is None:
        return f"{TABLE_HEAD}\n" if store.layout.row_form == "table" else ""
    if last_row.block.kind != "row":
        return ""
    head = next(b for b in reversed(index.document.blocks) if b.kind == "columns" and b.start < last_row.start)
    return index.text[head.start : _line_below(index, head.end)]


def _new_section(index: Entry, title: str, content: str, last_row: Row | None) -> Edit:
    """Add a section after the last one that has rows, with the same level and spacing."""
    document = index.document
    end = writable_end(document)
    last = document.heading_above(last_row.start) if last_row else None
    if last is None:
        return paragraph_at(document, end, f"## {literal(title)}\n\n{content}")
    gap = "" if index.text[last.end : last.end + 1].strip() else "\n"
    section = f"{'#' * last.level} {literal(title)}\n{gap}{content}"
    return paragraph_at(document, min(end, document.section(last).end), section)


def _line_below(index: Entry, offset: int) -> int:
    lines = index.document.lines
    below = lines.line(offset) + 1
    return lines.starts[below] if below < len(lines.starts) else len(index.text)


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
    """What the rows about `path` say of it, as plain words."""
    summaries = (plain(page.text[slice(*summary_span(page, row))]) for page, row in rows_for(store, path))
    return [summary for summary in summaries if summary and summary != NO_SUMMARY]


def set_row_summary(draft: Draft, path: str, summary: str) -> None:
    for page, row in reversed(rows_for(draft.store, path)):
        start, end = summary_span(page, row)
        if start < end and wording(plain(page.text[start:end])) != wording(summary):
            written = table_cell(literal(summary)) if row.block.kind == "row" else literal(summary)
            draft.edit(page.path, [Edit(start, end, written)])


def transfer_rows(draft: Draft, old: str, new: str) -> None:
    """Where `new` has no row, it takes over those of `old`, so that their hand-written summaries stay."""
    store = draft.store
    if rows_for(store, new) or store.layout.lists_retired or index_of(store, old) != index_of(store, new):
        return
    rows = [
        ResolvedLink(store, page, row.link, resolve(store, page.path, row.link)) for page, row in rows_for(store, old)
    ]
    edits = [
        (row, retarget(store, row.entry, row.link, row.resolution, new) + _relabel(store, row, new)) for row in rows
    ]
    apply_link_edits(draft, edits, {}, repath=False)


def _relabel(store: Store, row: ResolvedLink, new: str) -> list[Edit]:
    """A label that only gives the old note's title or stem gives the new one's."""
    before, after, link = store.entry(row.resolution.targets[0]), store.entry(new), row.link
    label = {before.facts.title: after.facts.title, before.stem: after.stem}.get(link.label)
    start = row.entry.text.find(link.label, link.start, link.target_start) if link.label and label else -1
    return [Edit(start, start + len(link.label), literal(label or ""))] if start >= 0 else []


def has_children(page: Entry, row: Row) -> bool:
    return _end_with_children(page, row) != row.end


def row_removal(index: Entry, row: Row) -> Edit:
    """Remove a row; where it also holds other rows' links or children, remove only its own link."""
    text = index.text
    if listing := re.match(r"\s*[,;·]\s*(?=\[)", text[row.link.end : row.end]):
        return Edit(row.link.start, row.link.end + listing.end(), "")
    if has_children(index, row):
        return unlink(text, row.link)
    return remove_lines(text, row.start, row.end)


def unlist(draft: Draft, path: str) -> None:
    edits: dict[str, list[Edit]] = {}
    for index, row in rows_for(draft.store, path):
        if not in_manual_notes(index.text, row.start):
            edits.setdefault(index.path, []).append(row_removal(index, row))
    for index_path, removals in edits.items():
        draft.edit(index_path, removals)


def relist_dropped(draft: Draft) -> None:
    """List the live entries that only a removed row or a retired hub reached."""
    list_all(draft, sorted(listed_paths(draft.original) - listed_paths(draft.store)))


def list_all(draft: Draft, files: list[str]) -> None:
    """List those of `files` that are live entries, and do not call themselves retired."""
    for path in files:
        facts = draft.store.facts(path)
        if facts and facts.is_live and facts.is_readable and not retired_in_prose(draft.entry(path)):
            ensure_listed(draft, path)


def refresh_dates(draft: Draft, path: str) -> None:
    """Bring the date in the rows about `path` up to the entry's own."""
    updated, was = draft.entry(path).facts.updated, draft.original.facts(path)
    if not updated or not was or not was.updated:
        return
    edits: dict[str, list[Edit]] = {}
    for index, row in rows_for(draft.store, path):
        start = index.text.rfind(was.updated, row.link.end, row.end)
        if start >= 0 and not in_manual_notes(index.text, start):
            edits.setdefault(index.path, []).append(Edit(start, start + len(was.updated), updated))
    for index_path, index_edits in edits.items():
        draft.edit(index_path, index_edits)


def refresh_summary(draft: Draft, path: str) -> None:
    """Where a row merely repeats the entry's old summary, give it the new one. A hand-written hook stays."""
    if not draft.original.facts(path):
        return
    old, new = (summary_of(entry).removesuffix(".") for entry in (draft.original.entry(path), draft.entry(path)))
    for index, row in reversed(rows_for(draft.store, path)):
        written = table_cell if row.block.kind == "row" else str
        start = index.text.find(written(old), row.link.end, row.end)
        if start >= 0 and not in_manual_notes(index.text, start):
            draft.edit(index.path, [Edit(start, start + len(written(old)), written(new))])

"""Choosing where in an index a new row goes."""

import re
from itertools import pairwise

from memls.changes.content import in_manual_notes, line_after, paragraph_at, writable_end
from memls.changes.index.row_style import (
    TABLE_HEAD,
    Listed,
    cells,
    default_row,
    row_like,
    table_values,
)
from memls.model.entry import Entry
from memls.store.index.rows import Row, rows_of
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.syntax.document import Block, Heading
from memls.text import paths
from memls.text.edits import Edit
from memls.text.lines import next_line
from memls.text.links import markdown_link
from memls.text.prose import literal, loose, table_cell

Sections = dict[Heading | None, list[Listed]]
SectionValues = dict[Heading | None, list[str]]
"""The folder, or the type, of each entry that a section lists."""
_Place = Heading | str | None
"""Where a row goes: under an existing heading, under a new heading with this text, or (None) above every heading."""
_NEUTRAL_TITLES = ("other", "others", "misc", "miscellaneous", "general", "notes", "unsorted", "more")
_CLEAR_MAJORITY = 2 / 3


def row_insertion(store: Store, index_path: str, entry: Entry) -> Edit:
    """The edit that adds a row for `entry` to the index."""
    index = store.entry(index_path)
    sections = store.cached(_sections, index_path)
    place = _choose_section(store, index, sections, entry)
    if not isinstance(place, str) and (neighbours := sections.get(place)):
        return _insert_among(store, index, neighbours, entry)
    all_rows = [listed for rows in sections.values() for listed in rows]
    row = row_like(store, index, all_rows, entry) if all_rows else default_row(store, index_path, entry)
    last_row = all_rows[-1].row if all_rows else None
    content = _table_head(store, index, last_row) + re.sub(r"^\d+", "1", row)
    if isinstance(place, str):
        return _new_section(index, place, content, last_row)
    return _first_row(index, place, content, entry)


def _sections(store: Store, index_path: str) -> Sections:
    """The rows that list entries, by heading."""
    index = store.entry(index_path)
    sections: Sections = {}
    for row in rows_of(index):
        resolution = resolve(store, index_path, row.link)
        target = resolution.path
        is_entry = (
            target in store.files and store.layout.role(target) == "entry" if target else resolution.by == "missing"
        )
        if is_entry and not in_manual_notes(index.text, row.start):
            sections.setdefault(index.document.heading_above(row.start), []).append(Listed(row, resolution))
    return sections


def _choose_section(store: Store, index: Entry, sections: Sections, entry: Entry) -> _Place:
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
    titled = next((heading for heading in headings if is_titled(heading, own)), None)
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
        if heading and len(set(found)) == 1 and is_titled(heading, found[0])
    ]
    is_grouped_so = (
        len(named) == sum(map(bool, values.values())) if any(values.values()) else store.layout.sections_by == grouping
    )
    if not is_grouped_so:
        return ""
    is_capitalised = named[0].text[:1].isupper() if named else grouping == "type"
    return own[:1].upper() + own[1:] if is_capitalised else own


def is_titled(heading: Heading, word: str) -> bool:
    title, wanted = loose(re.sub(r"[^\w\s-]", "", heading.text)), loose(word.replace("/", ""))
    return bool(wanted) and title in (wanted, wanted + "s", wanted.removesuffix("s"), wanted + "memories")


def _insert_among(store: Store, index: Entry, neighbours: list[Listed], entry: Entry) -> Edit:
    """Insert a row among existing ones: in order if they are sorted, or else after the last."""
    indent = min(_indent(index.text, listed.row) for listed in neighbours)
    models = [listed for listed in neighbours if _indent(index.text, listed.row) == indent]
    line = row_like(store, index, models, entry)
    is_spaced = len(models) > 1 and all(_has_gap(index, up.row, down.row) for up, down in pairwise(models[-5:]))
    gap = index.document.newline if is_spaced else ""
    is_numbered = line.lstrip()[:1].isdigit()
    if len(models) > 1 and not is_numbered and (following := _next_in_order(index, models, line, entry.path)):
        return Edit.insert(following.start, line + index.document.newline + gap)
    return line_after(index.document, end_with_children(index, models[-1].row), gap + line)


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
    return index.text[end_with_children(index, upper) : lower.start].isspace()


def _indent(text: str, row: Row) -> int:
    line = text[row.start : row.link.start]
    return len(line) - len(line.lstrip(" \t"))


def end_with_children(index: Entry, row: Row) -> int:
    end = row.end
    while row.block.kind == "item" and (block := index.document.block_at(end)):
        line = index.text[block.start : block.end]
        if len(line) - len(line.lstrip(" \t")) <= _indent(index.text, row):
            break
        end = block.end
    return end


def _first_row(index: Entry, place: Heading | None, content: str, entry: Entry) -> Edit:
    """Insert `content` in a section that has no rows, or else a row in the empty table that ends the section."""
    document = index.document
    end = writable_end(document)
    if place:
        end = min(end, next((heading.start for heading in document.headings if heading.start > place.start), end))
    start = place.end if place else 0
    blocks = [block for block in document.blocks if start <= block.start < end and block.kind != "html"]
    if blocks and blocks[-1].kind == "columns":
        return _first_row_of_table(index, blocks[-1], entry)
    if place:
        end = blocks[-1].end if blocks else place.end
    return paragraph_at(document, end, content)


def _first_row_of_table(index: Entry, head: Block, entry: Entry) -> Edit:
    names = [index.text[start:end].strip() for start, end in cells(index.text, head.start, head.end)]
    link = table_cell(markdown_link(entry.title, entry.path, paths.parent(index.path)))
    line = "| " + " | ".join([link, *table_values(names, 0, entry)[1:]]) + " |"
    return line_after(index.document, next_line(index.text, head.end), line)


def _table_head(store: Store, index: Entry, last_row: Row | None) -> str:
    """The two lines that open a new table in this index. It is empty if the index's rows are not in tables."""
    if last_row is None:
        return f"{TABLE_HEAD}\n" if store.layout.row_form.kind == "table" else ""
    if last_row.block.kind != "row":
        return ""
    head = index.document.table_head(last_row.start)
    return index.text[head.start : next_line(index.text, head.end)]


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

"""Keeping an index in step with its entries."""

import re
from collections.abc import Callable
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
from memls.syntax.document import Heading
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.edits import Edit
from memls.text.links import markdown_link
from memls.text.prose import literal, loose, plain, table_cell
from memls.trust.lineage import is_withheld

Sections = dict[Heading | None, list[Listed]]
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


def _choose_section(store: Store, index: Entry, sections: Sections, entry: Entry) -> Heading | str | None:
    """An existing heading, the text of a new one, or None for the top of the file."""
    home = (
        paths.parent(index.path) if paths.within(paths.parent(index.path), store.layout.pages) else store.layout.pages
    )

    def topic_of(path: str) -> str:
        return paths.relative(path, home).rpartition("/")[0]

    def type_of(path: str) -> str:
        return facts.type if (facts := store.facts(path)) else ""

    # An H1 is the index's title, unless there is nothing deeper (OKF) or rows stand directly under it.
    is_flat = all(h.level == 1 for h in index.document.headings)
    headings = [h for h in index.document.headings if h.level > 1 or is_flat or h in sections]
    headings = [h for h in headings if not in_manual_notes(index.text, h.start)]
    trait: Callable[[str], str]
    for name, trait in (("folder", topic_of), ("type", type_of)):
        if not (own := trait(entry.path)):
            continue
        traits = {
            h: [trait(r.resolution.path or "") for r in rows if r.resolution.path] for h, rows in sections.items()
        }
        alike = {h: (found.count(own) / len(found), found.count(own)) for h, found in traits.items() if own in found}
        titled = next((heading for heading in headings if _is_titled(heading, own)), None)
        if titled and (titled in alike or titled not in sections or not alike):
            return titled
        best = max(reversed(alike), key=alike.__getitem__, default=None)
        if alike and (name == "folder" or (len(sections) > 1 and _is_home_of(alike, best))):
            return best
        named_so = [
            h for h, found in traits.items() if h and found and _is_titled(h, found[0]) and len(set(found)) == 1
        ]
        if len(named_so) == len(sections) if sections else store.layout.sections_by == name:
            is_capitalised = named_so[0].text[:1].isupper() if named_so else name == "type"
            return own[:1].upper() + own[1:] if is_capitalised else own
    if len(sections) < 2:
        return next(iter(sections), None)
    # A heading such as "Finished" says something about each row under it, so a new row must not land there by chance.
    return next((heading for heading in headings if loose(heading.text) in _NEUTRAL_TITLES), "Other")


def _is_home_of(alike: dict[Heading | None, tuple[float, int]], section: Heading | None) -> bool:
    """Whether most rows of the section have the trait, and most rows that have it are in the section."""
    share, count = alike[section]
    return share >= _CLEAR_MAJORITY and count >= _CLEAR_MAJORITY * sum(each for _, each in alike.values())


def _is_titled(heading: Heading, word: str) -> bool:
    title, wanted = loose(re.sub(r"[^\w\s-]", "", heading.text)), loose(word.replace("/", ""))
    return bool(wanted) and title in (wanted, wanted + "s", wanted.removesuffix("s"), wanted + "memories")


def _insert_among(store: Store, index: Entry, neighbours: list[Listed], entry: Entry) -> Edit:
    """Insert into a run of rows: in order where they are sorted, else last."""
    indent = min(_indent(index.text, listed.row) for listed in neighbours)
    models = [listed for listed in neighbours if _indent(index.text, listed.row) == indent]
    line = row_like(store, index, models, entry)
    keyed: list[tuple[list[str], str]] = [
        ([index.text[listed.row.start : listed.row.end].casefold() for listed in models], line.casefold()),
        ([(listed.resolution.path or "").casefold() for listed in models], entry.path.casefold()),
    ]
    is_spaced = len(models) > 1 and all(_has_gap(index, a.row, b.row) for a, b in pairwise(models[-5:]))
    gap = index.document.newline * is_spaced
    is_numbered = line.lstrip()[:1].isdigit()
    for keys, own in keyed if len(models) > 1 and not is_numbered else ():
        later: list[Listed] | None = None
        if all(a <= b for a, b in pairwise(keys)):
            later = [listed for listed, key in zip(models, keys, strict=True) if key > own]
        elif len(keys) > 2 and all(a >= b for a, b in pairwise(keys)):
            later = [listed for listed, key in zip(models, keys, strict=True) if key < own]
        if later:
            return Edit.insert(later[0].row.start, line + index.document.newline + gap)
        if later is not None:
            break
    return line_after(index.document, _end_with_children(index, models[-1].row), gap + line)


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


def _first_row(
    store: Store, index: Entry, place: Heading | str | None, row: str, all_rows: list[Listed], entry: Entry
) -> Edit:
    document, text = index.document, index.text
    offset = writable_end(document)
    if isinstance(place, Heading):
        following = (heading.start for heading in document.headings if heading.start > place.start)
        offset = min(offset, next(following, offset))
    start = place.end if isinstance(place, Heading) else 0
    blocks = [block for block in document.blocks if start <= block.start < offset and block.kind != "html"]
    if blocks and blocks[-1].kind == "columns" and not isinstance(place, str):
        names = [text[first:last].strip() for first, last in cells(text, blocks[-1].start, blocks[-1].end)]
        link = table_cell(markdown_link(entry.title, entry.path, paths.parent(index.path)))
        line = "| " + " | ".join([link, *table_values(names, 0, entry)[1:]]) + " |"
        return line_after(document, _line_below(index, blocks[-1].end), line)
    if all_rows and all_rows[-1].row.block.kind == "row":
        head = next(b for b in reversed(document.blocks) if b.kind == "columns" and b.start < all_rows[-1].row.start)
        row = text[head.start : _line_below(index, head.end)] + row
    elif not all_rows and store.layout.row_form == "table":
        row = f"{TABLE_HEAD}\n{row}"
    if isinstance(place, str):
        last = document.heading_above(all_rows[-1].row.start) if all_rows else None
        is_tight = last is not None and bool(text[last.end : last.end + 1].strip())
        row = f"{'#' * (last.level if last else 2)} {literal(place)}\n" + ("" if is_tight else "\n") + row
        offset = min(offset, document.section(last).end) if last else offset
    elif isinstance(place, Heading):
        offset = blocks[-1].end if blocks else place.end
    return paragraph_at(document, offset, row)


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

"""Moving parts of an index into sub-indexes, word for word, and leaving a row that points to each."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from memls.changes.content import paragraph_at
from memls.changes.draft import Draft
from memls.changes.index.prose_to_notes import join_adjacent, passage_removal
from memls.changes.links import ResolvedLink
from memls.model.entry import Entry
from memls.model.layout import heading_text
from memls.store.index.parts import Part, Rank
from memls.store.index.passages import headings_over
from memls.store.links.resolve import resolve
from memls.syntax.document import Block, Heading
from memls.syntax.markdown import parse
from memls.text import paths
from memls.text.edits import Edit, Span, apply_edits, edits_between
from memls.text.lines import line_end, next_line
from memls.text.links import markdown_link
from memls.text.prose import count_with_noun, list_first_few, literal, plain, shorten, slugify, table_cell

_LONGEST_TITLE = 60
_LONGEST_NAME = 32
_WORTH_A_POINTER = 300
"""One line with fewer characters stays, because its pointer would save nothing."""


class SubIndex(NamedTuple):
    """A sub-index, and the parts that go into it."""

    path: str
    title: str
    parts: list[Part]
    has_sections: bool = False


class Folding(NamedTuple):
    pages: list[SubIndex]
    edits: list[Edit]
    """The edits to the index."""


def by_section(draft: Draft, index: Entry, moved: Iterable[Part]) -> Folding:
    """One sub-index for each section. The section keeps its heading, with the pointer under it."""
    text, folding = index.text, Folding([], [])
    for heading, members in groupby(sorted(moved), key=lambda part: index.document.heading_above(part.start)):
        first, *rest = parts = list(members)
        if not rest and next_line(text, first.start) >= first.end and first.end - first.start < _WORTH_A_POINTER:
            continue
        title = _title(index, heading)
        page = SubIndex(_place(draft, index, title, parts, [known.path for known in folding.pages]), title, parts)
        place, *others = join_adjacent(text, [Span(part.start, part.end) for part in parts])
        pointer = Edit(place.start, len(text[: place.end].rstrip("\r\n")), _pointer(index, page, first))
        folding.pages.append(page)
        folding.edits.extend([pointer, *(passage_removal(text, span) for span in others)])
    return folding


def together(draft: Draft, index: Entry, moved: Iterable[Part], parts: Sequence[Part], linked: set[int]) -> Folding:
    """One sub-index for all, with its pointer at the top. An emptied section goes, unless its heading is `linked`."""
    text, chosen = index.text, sorted(moved)
    if not chosen:
        return Folding([], [])
    page = SubIndex(_place(draft, index, "More", chosen, []), "More", chosen, has_sections=True)
    spans = [*chosen, *_left_empty(index, chosen, parts, linked)]
    removed = join_adjacent(text, sorted(Span(span.start, span.end) for span in spans))
    top = parts[0].end if parts[0].rank == Rank.FIXED and _is_opening(index, parts[0]) else index.prose_start
    shortened = apply_edits(text, [passage_removal(text, span) for span in removed if span.start >= top])
    pointer = paragraph_at(parse(shortened), min(top, len(shortened)), _pointer(index, page, None))
    return Folding([page], edits_between(text, apply_edits(shortened, [pointer])))


def _left_empty(index: Entry, chosen: list[Part], parts: Sequence[Part], linked: set[int]) -> list[Part | Heading]:
    """The headings, and the heads of their tables, that have nothing below them once the `chosen` parts are gone."""
    gone = {part.start for part in chosen}
    heads = [one for one, below in pairwise(parts) if one.block.kind == "columns" and below.block.kind == "row"]
    kept = [part for part in parts if part.start not in gone and part not in heads]
    needed = {heading for start in (*linked, *(part.start for part in kept)) for heading in headings_over(index, start)}
    emptied = {heading for part in chosen for heading in headings_over(index, part.start)} - needed
    return [*emptied, *(head for head in heads if index.document.heading_above(head.start) in emptied)]


def _is_opening(index: Entry, part: Part) -> bool:
    return part.block.kind == "paragraph" and not part.row and not index.text[index.prose_start : part.start].strip()


def _title(index: Entry, heading: Heading | None) -> str:
    """The section's heading, after those above it if other sections have the same."""
    if heading is None or heading.level == 1:
        return "More"
    is_shared = sum(other.text == heading.text for other in index.document.headings) > 1
    titles = [above.text for above in headings_over(index, heading.start)] if is_shared else [heading.text]
    return ": ".join(shorten(plain(title), _LONGEST_TITLE) for title in titles)


def _place(draft: Draft, index: Entry, title: str, parts: list[Part], taken: list[str]) -> str:
    """The path for a sub-index: a folder's `_index.md` if all rows are in that folder, or else beside the index."""
    home, store = paths.parent(index.path), draft.store
    if store.layout.sections_by == "folder":
        rows = (resolve(store, index.path, part.row.link).path for part in parts if part.row)
        folders = {paths.parent(target) for target in rows if target}
        own = paths.join(min(folders, default=home), "_index.md")
        if len(folders) == 1 and home not in folders and store.owns(own) and not draft.exists(own) and own not in taken:
            return own
    stem, number = paths.join(home, f"_index-{slugify(shorten(title, _LONGEST_NAME), 'more')}"), 1
    path = f"{stem}.md"
    while path in taken or draft.exists(path):
        number += 1
        path = f"{stem}-{number}.md"
    return path


def contents(page: SubIndex) -> str:
    """What the page holds, as in `12 rows and 1 passage`."""
    rows = sum(part.row is not None for part in page.parts)
    counts = ((rows, "row"), (len(page.parts) - rows, "passage"))
    return " and ".join(count_with_noun(count, noun) for count, noun in counts if count)


def _pointer(index: Entry, page: SubIndex, like: Part | None) -> str:
    """The row for `page`, in the form of the part whose place it takes."""
    link = markdown_link(page.title, page.path, paths.parent(index.path))
    names = [literal(paths.stem(part.row.link.target)) for part in page.parts if part.row]
    if page.has_sections:
        over = (headings_over(index, part.start) for part in page.parts)
        titles = dict.fromkeys(literal(shorten(plain(chain[0].text), _LONGEST_TITLE)) for chain in over if chain)
        names = list(titles) or names
    about = contents(page) + (f": {list_first_few(names, 6 if page.has_sections else 3)}" if names else "")
    if like and like.block.kind == "row":
        return f"| {table_cell(link)} | {table_cell(about)} |"
    marker = index.text[like.start : like.block.content_start] if like and like.block.kind == "item" else "- "
    is_bare_line = like and like.row and like.block.kind == "paragraph"
    return f"{'' if is_bare_line else marker}{link} — {about}"


def page_text(draft: Draft, index: Entry, page: SubIndex) -> str:
    text, newline = index.text, index.document.newline
    pieces, shown = [f"# {heading_text(page.title)}{newline}"], set[Heading]()
    last: Part | None = None
    for part in page.parts:
        headings = [above for above in headings_over(index, part.start) if page.has_sections and above not in shown]
        shown.update(headings)
        pieces += [newline + text[above.start : above.end].rstrip("\r\n") + newline for above in headings]
        head = _table_head(index, part)
        is_same_list = last and last.block.kind == part.block.kind != "code" and head == _table_head(index, last)
        is_tight = last and (last.end == part.start or (part.block.kind != "paragraph" and not _is_spaced(text, last)))
        if headings or not (is_same_list and (head or is_tight)):
            pieces.append(newline + (text[head.start : next_line(text, head.end)] if head else ""))
        pieces.append(_moved_text(draft, index, part, page.path).rstrip("\r\n") + newline)
        last = part
    return "".join(pieces)


def _is_spaced(text: str, part: Part) -> bool:
    return not text[part.end : line_end(text, part.end)].strip()


def _table_head(index: Entry, part: Part) -> Block | None:
    return index.document.table_head(part.start) if part.block.kind == "row" else None


def _moved_text(draft: Draft, index: Entry, part: Part, path: str) -> str:
    """The part's text, with links that work from `path`."""
    store, edits = draft.store, list[Edit]()
    for link in part.links:
        was = resolve(store, index.path, link)
        if was.path and was.by != "self" and resolve(store, path, link).path != was.path:
            edits += ResolvedLink(store, index, link, was._replace(base=paths.parent(path))).retarget(was.path, path)
    shifted = (Edit(start - part.start, end - part.start, new) for start, end, new in edits)
    return apply_edits(index.text[part.start : part.end], shifted)

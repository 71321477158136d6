"""Joining two indexes: what only the other one says goes under the same heading here."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memls.changes.content import append_prose, in_manual_notes
from memls.changes.draft import Draft
from memls.changes.index.row_style import summary_span
from memls.model.entry import Entry
from memls.store.index.parts import Part, index_parts
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.syntax.document import Heading
from memls.text.edits import Edit
from memls.text.lines import first_offset, to_lf
from memls.text.prose import one_line, without_stop


class _Piece(NamedTuple):
    """A row or a passage, or else what stands between two of them, such as a comment."""

    start: int
    end: int
    text: str
    part: Part | None

    @property
    def kind(self) -> str:
        return self.part.block.kind if self.part else ""


class _Section(NamedTuple):
    heading: Heading | None
    pieces: list[_Piece]


def join_index(draft: Draft, other: Entry) -> None:
    """`other` has the index's own path, so that its links are read from there."""
    if frontmatter := to_lf(other.text[first_offset(other.text) : other.body_start]).strip():
        if frontmatter not in to_lf(draft.text(other.path)):
            append_prose(draft, other.path, f"```yaml\n{frontmatter}\n```")
    for section in _sections(draft.store, other):
        new = [piece for piece in section.pieces if not _is_taken_in(draft, other, piece)]
        if any(piece.kind != "columns" for piece in new) or (section.heading and not section.pieces):
            _add(draft, other, section._replace(pieces=new))


def _sections(store: Store, index: Entry) -> Iterator[_Section]:
    parts = {part.start: part for part in index_parts(store, index)}
    headings = {heading.start: heading for heading in index.document.headings}
    limits = {*parts, *headings, *(part.end for part in parts.values()), *(found.end for found in headings.values())}
    first = max(index.body_start, first_offset(index.text))
    section = _Section(None, [])
    for start, end in pairwise(sorted({first, len(index.text), *(limit for limit in limits if limit > first)})):
        if heading := headings.get(start) or (headings.get(0) if start == first else None):
            yield section
            section = _Section(heading, [])
        elif text := index.text[start:end].rstrip():
            section.pieces.append(_Piece(start, start + len(text), to_lf(text).lstrip("\n"), parts.get(start)))
    yield section


def _is_taken_in(draft: Draft, other: Entry, piece: _Piece) -> bool:
    """Whether the index says this already. A second row about one note gives its summary to the first."""
    store, index = draft.store, draft.entry(other.path)
    own = store.cached(_pieces, index)
    if piece.kind != "columns" and any(known.text == piece.text for known in own):
        return True
    target = _only_target(store, other, piece)
    twin = store.cached(_rows_by_target, index).get(target) if target else None
    if not (twin and twin.part and twin.part.row and piece.part and piece.part.row):
        return False
    summary = one_line(other.text[slice(*summary_span(other, piece.part.row))])
    if without_stop(summary) in twin.text:
        return True
    start, end = summary_span(index, twin.part.row)
    if start == end or twin.kind != piece.kind or in_manual_notes(index.text, start):
        return False
    draft.edit(index.path, [Edit.insert(end, f"{' ' if index.text[end - 1] == '.' else '; '}{summary}")])
    return True


def _pieces(store: Store, index: Entry) -> list[_Piece]:
    return [piece for section in _sections(store, index) for piece in section.pieces]


def _rows_by_target(store: Store, index: Entry) -> dict[str | None, _Piece]:
    return {_only_target(store, index, piece): piece for piece in reversed(store.cached(_pieces, index))}


def _only_target(store: Store, index: Entry, piece: _Piece) -> str | None:
    """The note of a plain row: one line, with one link."""
    part = piece.part
    if part and part.leading_link and len(part.links) == 1 and "\n" not in piece.text:
        return resolve(store, index.path, part.leading_link).path
    return None


def _add(draft: Draft, other: Entry, section: _Section) -> None:
    index, heading = draft.entry(other.path), section.heading
    own = list(_sections(draft.store, index))
    place = _same_section(own, heading)
    if place is None or (place.heading and in_manual_notes(index.text, place.heading.end)):
        # A second title, or a second section that only the user may change, would take over what follows it.
        title = (heading.text if heading else "Notes") + (" (from the earlier folder)" if place else "")
        marks = "#" * max(2, heading.level if heading else 2)
        append_prose(draft, index.path, f"{marks} {title}{_joined(None, section.pieces)}")
    elif section.pieces:
        last = place.pieces[-1] if place.pieces else None
        heading_end = len(index.text[: place.heading.end].rstrip()) if place.heading else None
        text, end = _joined(last, section.pieces), last.end if last else heading_end
        if end is None:
            text, end = text.lstrip("\n") + "\n\n", max(index.body_start, first_offset(index.text))
        draft.edit(index.path, [Edit.insert(end, text.replace("\n", index.document.newline))])


def _same_section(sections: list[_Section], heading: Heading | None) -> _Section | None:
    """Text under no heading belongs under the title, if there is one."""
    if heading is None:
        titled = sections[1:2] and sections[1].heading and sections[1].heading.level == 1
        return sections[1] if titled and not sections[0].pieces else sections[0]
    wanted = heading.text.casefold()
    return next(
        (section for section in sections if section.heading and section.heading.text.casefold() == wanted), None
    )


def _joined(last: _Piece | None, pieces: list[_Piece]) -> str:
    """The text to put after `last`. Rows go on a list, or on a table with as many columns."""
    text = ""
    for piece in pieces:
        if piece.kind == "columns" and last and last.kind == "row" and _columns(last) == _columns(piece):
            continue
        goes_on = last and (last.kind, piece.kind) in (("item", "item"), ("row", "row"), ("columns", "row"))
        text += ("\n" if goes_on else "\n\n") + piece.text
        last = piece
    return text


def _columns(piece: _Piece) -> int:
    return piece.text.partition("\n")[0].replace("\\|", "").count("|")

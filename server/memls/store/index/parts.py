"""The rows and passages of an index, each with how much it matters that an agent loads it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from memls.model.entry import Entry
from memls.store.index.passages import is_introduction, passages, states_a_rule
from memls.store.index.rows import Row, rows_of
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.syntax.document import Block, Link
from memls.syntax.protected import manual_notes

_LONGEST_MARK = 12


class Rank(IntEnum):
    """From what can best be spared to what cannot be moved at all."""

    ROW = 0
    PROSE = 1
    ADVICE = 2
    """The row of an ordinary note, worded as a rule or standing among rules."""
    STANDING = 3
    """A rule in prose, or the row of a note of `Layout.standing_types`."""
    FIXED = 4


class Part(NamedTuple):
    """Whole lines: a row or a passage, with all that is nested under it."""

    start: int
    end: int
    block: Block
    rank: Rank
    row: Row | None
    links: list[Link]
    reads: int = 0
    """How often agents have read the notes that it links."""

    @property
    def leading_link(self) -> Link | None:
        """The link that the part is about, if no more than a mark or a word stands before it."""
        return self.row.link if self.row and self.row.link.start - self.start <= _LONGEST_MARK else None


def index_parts(store: Store, index: Entry, reads: Mapping[str, int] | None = None) -> list[Part]:
    rows = {row.start: row for row in rows_of(index) if index.text[row.start] not in " \t"}
    row_starts, link_starts = sorted(rows), [link.start for link in index.links]
    unmovable = _Unmovable(index)
    parts = []
    for number, blocks in enumerate(passages(index)):
        first, last = blocks[0].start, blocks[-1].end
        inner = row_starts[bisect_right(row_starts, first) : bisect_left(row_starts, last)]
        for start, end in pairwise((first, *inner, last)):
            row, links = rows.get(start), index.links[bisect_left(link_starts, start) : bisect_left(link_starts, end)]
            part = Part(start, end, row.block if row else blocks[0], Rank.FIXED, row, links)
            is_table_head = part.block.kind == "columns" and bool(inner)
            if not (is_table_head or unmovable.holds(part) or (not row and is_introduction(index, number, blocks))):
                part = part._replace(rank=_rank(store, index, part))
            if reads:
                part = part._replace(reads=sum(reads.get(path, 0) for path in set(_targets(store, index, part))))
            parts.append(part)
    return parts


def _targets(store: Store, index: Entry, part: Part) -> Iterator[str]:
    return (path for link in part.links if (path := resolve(store, index.path, link).path))


def _rank(store: Store, index: Entry, part: Part) -> Rank:
    known = [facts for path in _targets(store, index, part) if (facts := store.facts(path))]
    if part.row and known and known[0].role == "index":
        return Rank.FIXED
    if any(facts.type in store.layout.standing_types for facts in known):
        return Rank.STANDING
    if states_a_rule(index, part.start, part.end):
        return Rank.ADVICE if part.leading_link else Rank.STANDING
    return Rank.ROW if part.row else Rank.PROSE


class _Unmovable:
    """Manual Notes, and text that works only in this file: imports, footnotes, references and links to its headings."""

    def __init__(self, index: Entry) -> None:
        self._text, self._protected = index.text, manual_notes(index.text)
        definitions = (index.text[link.start : link.target_start] for link in index.links if link.kind == "definition")
        self._labels = ["[^", *(text.strip().lower().rpartition(":")[0] for text in definitions)]

    def holds(self, part: Part) -> bool:
        words = self._text[part.start : part.end].lower()
        return (
            any(start <= part.start < end for start, end in self._protected)
            or any(link.kind == "import" or not link.target for link in part.links if not link.tentative)
            or any(label in words for label in self._labels if label)
        )

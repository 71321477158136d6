"""A parsed Markdown file. Every offset indexes `Document.text`, the file exactly as stored."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from memls.text.edits import Span
from memls.text.lines import LineIndex, first_offset, newline_of, next_line
from memls.text.patterns import regex
from memls.text.prose import anchor_slug, plain

LinkKind = Literal["inline", "definition", "wiki", "code", "field", "html", "citation", "import"]
"""A `field` is a bare path or name in metadata. A `citation` is the bare name of a source, anywhere in a page."""
BlockKind = Literal["paragraph", "item", "row", "columns", "code", "html"]

MAX_NESTING = 100
"""The deepest nesting that is parsed.

A list level counts twice, so the library's default drops the rest of a file at ten levels.
"""

_START = attrgetter("start")
_HTML_ANCHOR = regex(r"""<[a-z]\w*\s[^<>]*?\b(?:id|name)\s*=\s*["']?([^"'\s<>]+)""", re.IGNORECASE)
_HTML_HEADING = regex(r"<h[1-6](?:\s[^<>]{0,500})?>((?:[^<]|<(?!/?h[1-6])){1,500}+)</h[1-6]>", re.IGNORECASE)
_CUSTOM_ANCHOR = regex(r"\s*\{#([\w-]+)\}$")
_BLOCK_ID = regex(r"(?<!\S)(\^[\w-]+)[ \t]*(?=[\r\n]|\Z)")
_TITLE_MARK = regex(r"#(?<!##)(?![^ \t\r\n])|=[ \t]*+(?![^\r\n])")
_CODE_SPAN = regex(r"`(?<![`\\]`)(`{0,7})(?!`).{1,2000}?`(?<!``)\1(?!`)", re.DOTALL)


class Dialect(NamedTuple):
    label_first: bool = False
    """Whether a wikilink is written `[[label|target]]`, as in Dendron."""
    code_links: bool = False
    """Whether a code span such as `entries/x.md` is a link, as in a scope's index."""


class Link(NamedTuple):
    kind: LinkKind
    start: int
    end: int
    target_start: int
    target_end: int
    destination_end: int
    """The end of the target together with its `#fragment`, if it has one."""
    target: str
    """The target without Markdown escapes, but still percent-encoded."""
    fragment: str
    label: str
    embed: bool = False
    tentative: bool = False
    """Whether it may be prose, like `[a](b c)`. It counts as a link if it resolves, and is no fault if it does not."""
    is_mdc: bool = False
    """Whether it is Cursor's `[x](mdc:path)`, which starts from the project's root. The target is without `mdc:`."""

    def shifted(self, by: int) -> "Link":
        kind, start, end, first, last, past = self[:6]
        return Link(kind, start + by, end + by, first + by, last + by, past + by, *self[6:])


class Reference(NamedTuple):
    """A use of `[text][label]` or `[^label]` that nothing defines."""

    start: int
    end: int
    label: str
    tentative: bool = False
    """Whether it may be prose, in which case it is no fault."""


class Heading(NamedTuple):
    level: int
    text: str
    start: int
    end: int
    text_start: int
    text_end: int


class Block(NamedTuple):
    """Whole lines of one leaf block. An `item` is the first paragraph of a list item; `columns` heads a table."""

    kind: BlockKind
    start: int
    end: int
    content_start: int
    quoted: bool = False


class Field(NamedTuple):
    """One key and its value, or one item of a list (with an empty key). Scalars stay text."""

    key: str
    """The key in lower case."""
    key_start: int
    start: int
    end: int
    text: str
    kind: Literal["scalar", "list", "map"] = "scalar"
    children: "tuple[Field, ...]" = ()

    def child(self, key: str) -> "Field | None":
        return next((child for child in self.children if child.key == key), None)

    @property
    def items(self) -> "tuple[Field, ...]":
        """The members of a list, or this value alone."""
        if self.kind == "list":
            return self.children
        return (self,) if self.text or self.children else ()


class Flaw(NamedTuple):
    """A mistake in the metadata itself. A `quotable` one is repaired by quoting its span."""

    start: int
    end: int
    message: str
    quotable: bool = False


class Metadata(NamedTuple):
    """YAML frontmatter, or the block quote of `> Key: value` lines under a wiki page's title."""

    start: int
    fields_end: int
    """Where a new last field goes."""
    end: int
    fields: tuple[Field, ...]
    flaws: tuple[Flaw, ...] = ()
    readable: bool = True


class Structure(NamedTuple):
    """What the Markdown parser finds in a text."""

    headings: list[Heading]
    blocks: list[Block]
    links: list[Link]
    undefined: list[Reference]
    too_deep: int | None
    """The offset at which lists or quotes nest past the limit, so that the rest was not read."""


class Document:
    """The Markdown is parsed at the first question about it, since most raw sources are never asked one."""

    def __init__(self, text: str, frontmatter: Metadata | None, parse: Callable[[str], Structure]) -> None:
        self.text = text
        self.frontmatter = frontmatter
        self._parse = parse
        self._code_edges: dict[int, list[int]] = {}
        """Where code spans start and end in each block asked about, so that a long block is scanned once."""

    @cached_property
    def structure(self) -> Structure:
        return self._parse(self.text)

    @cached_property
    def headings(self) -> list[Heading]:
        return self.structure.headings

    @cached_property
    def blocks(self) -> list[Block]:
        return self.structure.blocks

    @property
    def links(self) -> list[Link]:
        return self.structure.links

    @property
    def undefined(self) -> list[Reference]:
        return self.structure.undefined

    @property
    def title(self) -> Heading | None:
        """The first heading, if it is of the top level."""
        headings = self.headings if "structure" in vars(self) else self._opening_headings
        return headings[0] if headings and headings[0].level == 1 else None

    @cached_property
    def _opening_headings(self) -> list[Heading]:
        """The headings up to the first line that could be a title, for which little text has to be parsed."""
        mark = _TITLE_MARK.search(self.text, self.content_start)
        if mark is None:
            return []
        # The line after it may still make it the head of a table.
        end = next_line(self.text, next_line(self.text, mark.start()))
        headings = self._parse(self.text[:end]).headings
        return headings if headings and headings[0].start <= mark.start() else self.headings

    @property
    def content_start(self) -> int:
        return self.frontmatter.end if self.frontmatter else first_offset(self.text)

    @property
    def newline(self) -> str:
        return newline_of(self.text)

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    @cached_property
    def anchors(self) -> dict[str, Span]:
        """Every fragment that names a place in this file, in lower case."""
        anchors: dict[str, Span] = {}
        uses: dict[str, int] = {}
        for heading in self.headings:
            span = Span(heading.text_start, heading.text_end)
            slug = base = anchor_slug(heading.text)
            while slug in anchors:
                uses[base] = uses.get(base, 0) + 1
                slug = f"{base}-{uses[base]}"
            anchors[slug] = span
            if "__" in _CODE_SPAN.sub("", heading.text):  # A renderer takes a bare `__init__` for emphasis.
                anchors.setdefault(anchor_slug(heading.text.replace("__", "")), span)
            if custom := _CUSTOM_ANCHOR.search(heading.text):
                anchors.setdefault(custom[1].lower(), span)
        if "</" in self.text:
            for tag in _HTML_HEADING.finditer(self.text):
                anchors.setdefault(anchor_slug(re.sub(r"<[^<>]*>", "", tag[1]).strip()), Span(*tag.span(1)))
        for sign, pattern in (("<", _HTML_ANCHOR), ("^", _BLOCK_ID)):
            if sign in self.text:
                for found in pattern.finditer(self.text):
                    anchors.setdefault(found[1].lower(), Span(*found.span(1)))
        return anchors

    def section(self, heading: Heading) -> Span:
        headings = self.headings
        following = range(bisect_right(headings, heading.start, key=_START), len(headings))
        later = (headings[n].start for n in following if headings[n].level <= heading.level)
        return Span(heading.start, next(later, len(self.text)))

    def heading_named(self, *titles: str) -> Heading | None:
        return next((heading for heading in self.headings if heading.text.lower().rstrip(":") in titles), None)

    def heading_above(self, offset: int) -> Heading | None:
        position = bisect_right(self.headings, offset, key=_START)
        return self.headings[position - 1] if position else None

    def block_at(self, offset: int) -> Block | None:
        position = bisect_right(self.blocks, offset, key=_START)
        return self.blocks[position - 1] if position and offset < self.blocks[position - 1].end else None

    def table_head(self, row_start: int) -> Block:
        """The first line of the table that has a row at this offset."""
        return self._table_heads[bisect_right(self._table_heads, row_start, key=_START) - 1]

    @cached_property
    def _table_heads(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "columns"]

    def words(self, block: Block) -> str:
        """The text of a block as plain words."""
        content = self.text[block.content_start : block.end]
        return plain(re.sub(r"(?<=[\r\n])[ \t>]+", "", content))

    def code_spans(self, block: Block) -> Iterator[Span]:
        return (Span(*found.span()) for found in _CODE_SPAN.finditer(self.text, block.start, block.end))

    def in_code(self, offset: int) -> bool:
        block = self.block_at(offset)
        if block is None:
            return False
        if block.kind == "code":
            return True
        if block.start not in self._code_edges:
            self._code_edges[block.start] = [edge for span in self.code_spans(block) for edge in span]
        return bisect_right(self._code_edges[block.start], offset) % 2 == 1

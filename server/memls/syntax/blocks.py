"""A file's blocks and headings from markdown-it's block parser, and the links in each."""

import re
from bisect import bisect_right
from functools import cache, lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt, rules_block
from markdown_it.common.utils import normalizeReference, unescapeAll
from markdown_it.helpers import parseLinkDestination
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from memls.syntax.document import MAX_NESTING, Block, BlockKind, Dialect, Heading, Link, Metadata, Reference, Structure
from memls.syntax.inline import path_link, scan_inline, wikilink
from memls.syntax.shortcuts import TOKEN, Leaves, plain_links, shortcut
from memls.text import paths
from memls.text.lines import LineIndex, first_offset, to_lf
from memls.text.patterns import regex
from memls.text.prose import literal, plain

_OPAQUE_HTML = regex(r"\s*<(?:pre|script|style|textarea|\?|!(?!--))", re.IGNORECASE)
_DEFINITION_LABEL = regex(r"\[(?:[^\]\\]|\\.)*\]:[ \t]*(?:(?:\r\n?|\n)[ \t>]*)?", re.DOTALL)
_PROPERTY_LINK = regex(r"""(?:[:,-][ \t]+|\[)["']?(?=(\[\[[^\[\]\r\n]+\]\])["']?[ \t]*[,\]\r\n])""")
_WIKILINK = regex(r"\[\[[^\[\]\r\n]+\]\]")
_PROPERTY_PATH_LINK = regex(r"!?\[([^\[\]\r\n]*)\]\((<[^<>\r\n]+>|[^\s()]+)\)")
_FOOTNOTE_DEFINITION = regex(r"^ {0,3}\[\^[^\[\]\s]+\]:|\A(?: {4}|\t)", re.MULTILINE)
_OBSIDIAN_COMMENT = regex(r"(?<![\w`])%%(?:[^%`]|%(?!%)|`[^`%]*`)*+%%")
_HAS_MARKUP = regex(r"[\[*_<\\\n\t]|  ")
_ENTITY = regex(r"`[^`]*`|\\.|(&#?\w+;)")
_LONG_TEXT = 20_000
_scan_remembering = lru_cache(maxsize=30_000)(scan_inline)
"""A cached scan for long files. While someone types in one, only one row or paragraph changes at a time."""


class _BlockParser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


@cache
def _parser(shortcuts: bool) -> MarkdownIt:
    parser = _BlockParser("commonmark", {"maxNesting": MAX_NESTING, "inline_definitions": True}).enable("table")
    parser.block.ruler.at("reference", _reference)
    if shortcuts:
        parser.block.ruler.before("table", "shortcut", shortcut)
    return parser


def _reference(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """The parser's rule for link definitions, except that `[^a]: word` is a footnote and not a link to `word`."""
    start = state.bMarks[first] + state.tShift[first]
    is_candidate = state.src.startswith("[", start) and not state.src.startswith("[^", start)
    return is_candidate and rules_block.reference(state, first, last, silent)


class StructureReader:
    def __init__(self, text: str, frontmatter: Metadata | None, dialect: Dialect, shortcuts: bool) -> None:
        self.text = text
        self.dialect = dialect
        self.shortcuts = shortcuts
        self._scan = _scan_remembering if len(text) > _LONG_TEXT else scan_inline
        self.frontmatter = frontmatter
        self.body_start = self.frontmatter.end if self.frontmatter else first_offset(text)
        lines = LineIndex(text)
        skipped = lines.line(self.body_start)
        self.starts = [*lines.starts[skipped:], len(text)]
        self.headings: list[Heading] = []
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self.references: list[Reference] = []
        self.mentions: set[str] = set()
        self.defined: set[str] = set()
        self.too_deep: int | None = None

    def read(self) -> Structure:
        parser = _parser(self.shortcuts)
        tokens: list[Token] = []
        parser.block.parse(to_lf(self.text[self.body_start :]), parser, {}, tokens)
        if self.frontmatter:
            self._frontmatter_links(self.frontmatter)
        self._walk(tokens)
        undefined = [use for use in self.references if _definition_key(use.label) not in self.defined]
        if not any(not label.startswith("^") for label in self.defined):
            # In a file that defines no references, `[leach][rhodes]` is two tags.
            undefined = [
                use._replace(tentative=use.label[0] != "^" and " " not in self.text[use.start : use.end])
                for use in undefined
            ]
        links = sorted(map(self._settled, self.links), key=lambda link: link.start)
        links = _outside_comments(self.text, links) if "%%" in self.text else links
        return Structure(self.headings, self.blocks, links, undefined, self.too_deep)

    def _walk(self, tokens: list[Token]) -> None:
        quotes = 0
        for number, token in enumerate(tokens):
            kind = token.type
            if kind == TOKEN:
                for leaves in token.meta[TOKEN]:
                    self._leaves(leaves)
            elif kind == "blockquote_open":
                quotes += 1
            elif kind == "blockquote_close":
                quotes -= 1
            if token.map is None or kind == "inline":
                continue
            start, end = self.starts[token.map[0]], self.starts[min(token.map[1], len(self.starts) - 1)]
            if token.level >= MAX_NESTING - 1 and self.too_deep is None:
                self.too_deep = start
            self._block(tokens, number, start, end, quotes > 0)

    def _block(self, tokens: list[Token], number: int, start: int, end: int, quoted: bool) -> None:
        """Record the block that `tokens[number]` opens. Containers, such as lists, are not recorded."""
        token = tokens[number]
        kind = token.type
        if kind == "paragraph_open":
            is_item = number > 0 and tokens[number - 1].type == "list_item_open"
            self._prose("item" if is_item else "paragraph", start, end, tokens[number + 1].content, quoted)
        elif kind == "tr_open":
            is_head = tokens[number - 1].type == "thead_open"
            # The whole line is scanned, because the parser's cells split `[[a|b]]` and lose their offsets.
            row = self.text[start:end].strip().lstrip("> ")
            self._prose("columns" if is_head else "row", start, end, row, quoted)
        elif kind == "heading_open":
            self._heading(int(token.tag[1]), start, end, tokens[number + 1].content)
        elif kind == "code_block" and self._follows_footnote():
            self._prose("paragraph", start, end, token.content.strip(), quoted)
        elif kind in ("fence", "code_block") or (kind == "html_block" and _is_opaque(token.content)):
            self.blocks.append(Block("code", start, end, start, quoted))
        elif kind == "html_block":
            self._prose("html", start, end, token.content.strip(), quoted)
        elif kind == "definition":
            self._definition(start, end, token.meta["label"])

    def _follows_footnote(self) -> bool:
        """Whether the last block is a footnote. Indented text after one is its next paragraph, not code."""
        last = self.blocks[-1] if self.blocks else None
        if last is None or last.kind != "paragraph" or (self.headings and self.headings[-1].start > last.start):
            return False
        return bool(_FOOTNOTE_DEFINITION.search(to_lf(self.text[last.start : last.end])))

    def _may_hold_links(self, content: str) -> bool:
        return "[" in content or ("<" in content and "=" in content) or (self.dialect.code_links and "`" in content)

    def _leaves(self, leaves: Leaves) -> None:
        kind, first, last, one_per_line = leaves
        text, marker = self.text, 2 if kind == "item" else 0
        bounds = self.starts[first : last + 1] if one_per_line else (self.starts[first], self.starts[last])
        for start, end in pairwise(bounds):
            self.blocks.append(Block(kind, start, end, start + marker))
            content = text[start + marker : end]
            if self._may_hold_links(content):
                self._inline(start + marker, end, to_lf(content.rstrip()), quoted=False)

    def _prose(self, kind: BlockKind, start: int, end: int, content: str, quoted: bool) -> None:
        first_line = content.partition("\n")[0]
        content_start = max(start, self.text.find(first_line, start, end))
        self.blocks.append(Block(kind, start, end, content_start, quoted))
        if self._may_hold_links(content):
            self._inline(content_start, end, content, quoted)

    def _heading(self, level: int, start: int, end: int, content: str) -> None:
        line = self.text[start:end]
        marks = len(line) - len(line.lstrip(" \t>"))
        after_marks = start + marks + (level if self.text.startswith("#" * level + " ", start + marks) else 0)
        text_start = max(start, self.text.find(content.partition("\n")[0], after_marks, end))
        words = _ENTITY.sub(_decoded, content) if "&" in content else content
        words = plain(words) if _HAS_MARKUP.search(words) else words
        self.headings.append(Heading(level, words, start, end, text_start, min(end, text_start + len(content))))
        if "[" in content or "<" in content:
            self._inline(text_start, end, content, quoted=False)

    def _inline(self, start: int, end: int, content: str, quoted: bool) -> None:
        """Collect the links in a block's text.

        Where the parser's copy differs from the source (indents, `>`, CRLF), the source is scanned, so that offsets
        need no mapping.
        """
        if not self.text.startswith(content, start):
            content = self.text[start:end].replace("\r\n", " \n").replace("\r", "\n")
            if quoted:
                content = re.sub(r"(?<=\n)[ \t>]+", lambda marks: " " * len(marks[0]), content)
        if self.shortcuts and not self.dialect.code_links and (plain_ones := plain_links(content, start)) is not None:
            self.links += plain_ones
            return
        found = self._scan(content, self.dialect)
        links = found.links
        if self.dialect.code_links and (arrow := content.rfind("→")) >= 0:
            # Before the arrow of a row, a path in a code span is part of the sentence.
            if any(link.kind == "code" and link.start > arrow for link in links):
                links = tuple(link for link in links if link.kind != "code" or link.start > arrow)
        self.links += [link.shifted(start) for link in links]
        if found.references or found.mentions or found.footnotes:
            self.references += [Reference(a + start, b + start, label) for a, b, label, _ in found.references]
            self.mentions.update(found.mentions)
            self.defined.update(found.footnotes)

    def _definition(self, start: int, end: int, label: str) -> None:
        self.defined.add(normalizeReference(label))
        if opening := _DEFINITION_LABEL.search(self.text, start, end):
            destination = parseLinkDestination(self.text, opening.end(), end)
            if destination.ok:
                whole = (opening.start(), destination.pos)
                self.links.append(path_link("definition", self.text, whole, (opening.end(), destination.pos), label))

    def _settled(self, link: Link) -> Link:
        """Mark an unused definition as tentative.

        `[Note]: remember` is a definition to the parser, but prose to its author.
        """
        if link.kind != "definition" or paths.is_markdown(link.target):
            return link
        return link._replace(tentative=normalizeReference(link.label) not in self.mentions)

    def _frontmatter_links(self, frontmatter: Metadata) -> None:
        """Collect the links in frontmatter.

        Obsidian makes a link only of a property or list item that is just one link, so one in a sentence is tentative.
        """
        if self.text.find("[", frontmatter.start, frontmatter.end) < 0:
            return
        for found in _PROPERTY_PATH_LINK.finditer(self.text, frontmatter.start, frontmatter.end):
            written = path_link("inline", self.text, found.span(), found.span(2), found[1])
            self.links.append(written._replace(tentative=True))
        alone = {found.start(1) for found in _PROPERTY_LINK.finditer(self.text, frontmatter.start, frontmatter.end)}
        for found in _WIKILINK.finditer(self.text, frontmatter.start, frontmatter.end):
            if link := wikilink(self.text, found.start(), self.dialect):
                self.links.append(link._replace(tentative="," in link.target or found.start() not in alone))


def _outside_comments(text: str, links: list[Link]) -> list[Link]:
    """Mark the links in Obsidian's `%% comments %%` as tentative. They are not shown, so they may lead nowhere."""
    edges = [edge for comment in _OBSIDIAN_COMMENT.finditer(text) for edge in comment.span()]
    return [link._replace(tentative=True) if bisect_right(edges, link.start) % 2 else link for link in links]


def _decoded(found: re.Match[str]) -> str:
    return literal(f"x{unescapeAll(found[1])}x")[1:-1] if found[1] else found[0]


def _is_opaque(html: str) -> bool:
    return bool(_OPAQUE_HTML.match(html)) or (html.lstrip().startswith("<!--") and "-->" not in html)


def _definition_key(label: str) -> str:
    return label if label.startswith("^") else normalizeReference(label)

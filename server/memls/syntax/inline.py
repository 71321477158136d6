"""Links with exact offsets, from markdown-it's inline parser.

Its own link rules keep no positions and know no wikilinks, so bracket rules of ours replace them.
Code spans, HTML, destinations and titles are still read by the library.
"""

import re
from bisect import bisect_right
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.utils import normalizeReference, unescapeAll
from markdown_it.helpers import parseLinkDestination, parseLinkTitle
from markdown_it.rules_inline import StateInline

from memls.syntax.document import Dialect, Link, LinkKind, Reference
from memls.text import paths
from memls.text.patterns import regex

_PROSE = regex(r"(?:[^\[\]`<\\]+|\\.?)++", re.DOTALL)
_SPACE = regex(r"\s*")
_SIMPLE_DESTINATION = regex(r"[^\s()<\\&\x00-\x1f\x7f]+(?=\))")
_SPACED_DESTINATION = regex(r"(?:[^()\[\]<>\n]|\([^()\[\]\n]*\)){1,1000}+(?=\))")
_WRAPPED_WIKILINK = regex(r"\((\[\[[^\[\]\n]+\]\])\)")
_WIKILINK = regex(r"\[\[(?![\s:$])([^\[\]\n]{1,1000})\]\]")
_CITATION = regex(r"\d{1,3}(?:\s*[,-]\s*\d+)*|[.…]+")
_ORDINARY_DESTINATION = regex(r"\((?:\w+://|#|[^\s()]+\.md[)#])")
_FOOTNOTE = regex(r"\[\^([\w][\w.:-]{0,99})\](?![*+{])")
_CHARACTER_CLASS = regex(r"(?:a-[fz]|A-[FZ]|0-9)+[_.-]*")
_REFERENCE_LABEL = regex(r"\[([^\[\]]{0,999})\]")
_FRAGMENT_MARK = regex(r"(?<!&)#")
_FORMULA = regex(r"\$\$[^$]+\$\$|(?<![\\\w])\$(?!\s)[^$`\n]+(?<![\s/(\"'])\$(?![\w{(])")
_DENDRON_RANGE = regex(r"(?:,\d+)?:#.*$|,\d+$")
"""What follows the anchor of a Dendron embed: how many lines it skips, and where it ends."""
_CONTENTS_MACROS = ("toc", "_toc_", "_tosp_")
_CODE_LINK = regex(r"`+ ?((?:\./)?(?:entries|archive)/[^`<>*{}\s]+\.md) ?`+")
_HTML_TARGET = regex(r"""\s(?:href|src)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'<>]+))""", re.IGNORECASE)


class Inline(NamedTuple):
    """What one piece of inline text holds, with offsets into that piece."""

    links: tuple[Link, ...]
    references: tuple[Reference, ...]
    """The references that need a definition. A footnote's label starts with `^`."""
    mentions: tuple[str, ...]
    """The labels that use a definition if there is one."""
    footnotes: tuple[str, ...]


class _Scan:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.openers: list[int] = []
        self.links: list[Link] = []
        self.references: list[Reference] = []
        self.mentions: list[str] = []
        self.footnotes: list[str] = []


def scan_inline(source: str, dialect: Dialect) -> Inline:
    scan = _Scan(dialect)
    parser = _parser()
    parser.inline.tokenize(StateInline(source, parser, {"scan": scan}, []))
    if "$" in source and (scan.links or scan.references):
        _discount_formulas(source, scan)
    return Inline(tuple(scan.links), tuple(scan.references), tuple(scan.mentions), tuple(scan.footnotes))


def _discount_formulas(source: str, scan: _Scan) -> None:
    """Treat brackets inside `$…$` as mathematics, unless they name a Markdown file."""
    edges = [edge for formula in _FORMULA.finditer(source) for edge in formula.span()]
    scan.references = [use for use in scan.references if not bisect_right(edges, use.start) % 2]
    scan.links = [
        link._replace(tentative=True)
        if bisect_right(edges, link.start) % 2 and not paths.is_markdown(link.target)
        else link
        for link in scan.links
    ]


def path_link(kind: LinkKind, source: str, whole: tuple[int, int], written: tuple[int, int], label: str = "") -> Link:
    """A link whose destination is `written` at that span of `source`."""
    start, end = written
    if source.startswith("<", start) and source.endswith(">", start, end):
        start, end = start + 1, end - 1
    if is_mdc := source.startswith("mdc:", start, end):
        start += len("mdc:")
    mark = _FRAGMENT_MARK.search(source, start, end)
    target_end = mark.start() if mark else end
    target, fragment = unescapeAll(source[start:target_end]), unescapeAll(source[target_end + 1 : end])
    embed = source.startswith("!", whole[0])
    return Link(kind, *whole, start, target_end, end, target, fragment, label, embed, is_mdc=is_mdc)


def wikilink(source: str, position: int, dialect: Dialect) -> Link | None:
    found = _WIKILINK.match(source, position)
    if found is None or _CITATION.fullmatch(found[1]):
        return None
    start, end = found.span(1)
    label = ""
    if (bar := source.find("|", start, end)) >= 0:
        left_end = bar - (source[bar - 1] == "\\")
        if dialect.label_first:
            label, start = source[start:left_end], bar + 1
        else:
            label, end = source[bar + 1 : end], left_end
    written = source[start:end]
    start, end = end - len(written.lstrip()), start + len(written.rstrip())
    if start >= end:
        return None
    target, _, fragment = source[start:end].partition("#")
    if dialect.label_first and (rest := _DENDRON_RANGE.search(fragment)):
        fragment, end = fragment[: rest.start()], end - len(rest[0])
    target = target.rstrip()
    embed = source[position - 1 : position] == "!"
    target_end = start + len(target)
    return Link("wiki", position - embed, found.end(), start, target_end, end, target, fragment, label.strip(), embed)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"html": True})
    parser.inline.ruler.push("links", _step)
    parser.inline.ruler.enableOnly(["links"])
    return parser


def _step(state: StateInline, silent: bool) -> bool:
    source, start = state.src, state.pos
    scan: _Scan = state.env["scan"]
    mark = source[start]
    if mark == "[":
        state.pos = _open(source, start, scan)
    elif mark == "]":
        state.pos = _close(source, start, scan)
    elif mark == "`":
        rules_inline.backtick(state, silent=True)
        if scan.dialect.code_links and (found := _CODE_LINK.fullmatch(source, start, state.pos)):
            scan.links.append(path_link("code", source, found.span(), found.span(1)))
    elif mark == "<":
        if not rules_inline.html_inline(state, silent=True):
            state.pos += 1
        elif source[start + 1].isalpha():
            scan.links += _html_links(source, start, state.pos)
    elif prose := _PROSE.match(source, start):
        state.pos = prose.end()
    return True


def _html_links(source: str, start: int, end: int) -> list[Link]:
    """The links in a tag's `href` and `src`, each spanning its attribute.

    They are tentative, since HTML in a note is often quoted from a web page.
    """
    attributes = _HTML_TARGET.finditer(source, start, end)
    links = (path_link("html", source, found.span(), found.span(found.lastindex or 0)) for found in attributes)
    return [link._replace(tentative=True) for link in links]


def _follows_code(source: str, position: int) -> bool:
    """Whether the bracket at `position` comes straight after a name, as in `x[0][1]`."""
    before = source[position - 1 : position]
    return bool(before) and before.isascii() and (before.isalnum() or before in "_])")


def _open(source: str, start: int, scan: _Scan) -> int:
    if link := wikilink(source, start, scan.dialect):
        if not _ORDINARY_DESTINATION.match(source, link.end):
            indexing = source[start - 1 : start].isalnum() and _follows_code(source, start)
            scan.links.append(
                link._replace(tentative=True) if indexing or link.target.lower() in _CONTENTS_MACROS else link
            )
            return link.end
    elif (note := _FOOTNOTE.match(source, start)) and not source.startswith("(", note.end()):
        label = "^" + note[1].lower()
        line = source[max(source.rfind("\n", max(0, start - 40), start) + 1, start - 40) : start]
        if source.startswith(":", note.end()) and not line.strip(" \t>"):
            scan.footnotes.append(label)
        elif not _CHARACTER_CLASS.fullmatch(note[1]):
            scan.references.append(Reference(start, note.end(), label))
        return note.end()
    scan.openers.append(start)
    return start + 1


def _close(source: str, position: int, scan: _Scan) -> int:
    if not scan.openers:
        return position + 1
    opener = scan.openers.pop()
    if source.startswith("(", position + 1) and (link := _inline_link(source, opener, position, scan.dialect)):
        # A code span in a link's label is not a second link.
        while scan.links and scan.links[-1].kind == "code" and scan.links[-1].start > opener:
            scan.links.pop()
        scan.links.append(link)
        if not link.embed:
            scan.openers.clear()
        return link.end
    if position - opener > 1000:
        return position + 1
    text = source[opener + 1 : position]
    second = _REFERENCE_LABEL.match(source, position + 1)
    if second is None or second[1].startswith("^") or source.startswith("(", second.end()):
        scan.mentions.append(normalizeReference(text))
        return position + 1
    label = second[1] or text
    scan.mentions += (normalizeReference(text), normalizeReference(label))
    if (
        not _follows_code(source, opener)
        and _reads_as_reference(text, label)
        and not source.startswith("[", second.end())
    ):
        scan.references.append(Reference(opener, second.end(), label))
    return second.end()


def _reads_as_reference(text: str, label: str) -> bool:
    """Whether `[text][label]` looks like a reference link.

    Citations (`[1][2]`), tags (`[BUG][UI]`), check boxes and character classes (`[a-z][0-9]`) do not.
    """
    if not text.strip() or not label.strip() or _CHARACTER_CLASS.search(f"{text} {label}"):
        return False
    return any(c.islower() or not c.isascii() for c in text + label)


def _inline_link(source: str, opener: int, closer: int, dialect: Dialect) -> Link | None:
    start = opener - (source[opener - 1 : opener] == "!")
    # The label is copied only for a real link, or a run of failed ones would take quadratic time.
    label = slice(opener + 1, closer)
    if _WRAPPED_WIKILINK.match(source, closer + 1) and (inner := wikilink(source, closer + 2, dialect)):
        return inner._replace(start=start, end=inner.end + 1, label=source[label])
    first = _skip_space(source, closer + 2)
    if simple := _SIMPLE_DESTINATION.match(source, first):
        link = path_link("inline", source, (start, simple.end() + 1), (first, simple.end()), source[label])
        is_call = source[opener - 1 : opener].isalnum() and _follows_code(source, opener)
        return link._replace(tentative=True) if is_call and not paths.is_markdown(link.target) else link
    destination = parseLinkDestination(source, first, min(len(source), first + 4000))
    if destination.ok:
        end = _skip_space(source, destination.pos)
        if end > destination.pos and (title := parseLinkTitle(source, end, min(len(source), end + 4000))).ok:
            end = _skip_space(source, title.pos)
        if source.startswith(")", end):
            return path_link("inline", source, (start, end + 1), (first, destination.pos), source[label])
    if spaced := _SPACED_DESTINATION.match(source, first):
        link = path_link(
            "inline", source, (start, spaced.end() + 1), (first, first + len(spaced[0].rstrip())), source[label]
        )
        return link._replace(tentative=not paths.is_markdown(link.target))
    return None


def _skip_space(source: str, position: int) -> int:
    space = _SPACE.match(source, position)
    return space.end() if space else position

"""Fast paths for the commonest blocks and links of a note.

The library tries ten rules on every line and makes eight tokens for a table row. These shortcuts match only where
there can be no doubt what the library would say, and leave the rest to it. A property test compares the two.
"""

from typing import NamedTuple

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from memls.syntax.document import BlockKind, Link
from memls.text.patterns import regex

TOKEN = "leaves"

# How a line can start so that it opens no other block: a letter, bold, a code span, or a link that is no definition.
_PLAIN = r"(?:[^\W\d_]|\*\*[^\W_]|`[^`\n]|\[[^\[\]\\\n]*\](?!:)|\[\[[^\[\]\\\n]+\]\])"
_PARAGRAPH = regex(rf"(?:{_PLAIN}[^\n]*\n)++(?=\n|\Z)")
_ITEMS = regex(rf"(?:[-*+] {_PLAIN}[^\n]*\n(?=[-*+] {_PLAIN}|\Z|\n++(?![ \t])))++")
_TABLE = regex(r"(?:\|[^\n]*\n){3,}+(?=\n|\Z)")
_PLAIN_LINK = r"(?<![\w!])\[([^\[\]`<\\$]*)\]\((?!\)|mdc:)({0}*+)(?:#((?:{0}|#)*+))?\)".format(
    r"[^\s()\[\]`<\\$&#\x00-\x1f\x7f]"
)
_LINKS = regex(_PLAIN_LINK)
_PLAIN_TEXT = regex(rf"(?:[^\[`<\\$]++|`[^`\[$]++`(?!`)|{_PLAIN_LINK})*+")


class Leaves(NamedTuple):
    """The lines from `first` up to `last`, which hold one block, or one block each."""

    kind: BlockKind
    first: int
    last: int
    one_per_line: bool


def shortcut(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A block rule for markdown-it that takes a whole plain paragraph, list or table at once."""
    if state.level or state.tShift[first]:
        return False
    source, start = state.src, state.bMarks[first]
    opening = source[start]
    if opening == "#":
        return "|" not in source[start : state.eMarks[first]] and rules_block.heading(state, first, end, silent)
    is_list = opening in "-*+" and source.startswith(" ", start + 1)
    found = (_TABLE if opening == "|" else _ITEMS if is_list else _PARAGRAPH).match(source, start)
    if found is None or (opening == "|" and not rules_block.table(state, first, end, silent=True)):
        return False
    last = first + source.count("\n", start, found.end())
    following = state.skipEmptyLines(last)
    if is_list and following < end and source[state.bMarks[following]] in "-*+":
        # To the library this may be one more item, but on its own it could be read as the head of a table.
        if rules_block.table(state, following, end, silent=True):
            return False
    state.line = last
    if opening == "|":
        leaves = [
            Leaves("columns", first, first + 1, one_per_line=True),
            Leaves("row", first + 2, last, one_per_line=True),
        ]
    else:
        leaves = [Leaves("item" if is_list else "paragraph", first, last, is_list)]
    state.push(TOKEN, "", 0).meta[TOKEN] = leaves
    return True


def plain_links(content: str, offset: int) -> list[Link] | None:
    """The links of inline text at `offset`, if it holds only words, code spans and `[label](path#fragment)`."""
    if not _PLAIN_TEXT.fullmatch(content):
        return None
    links = []
    for found in _LINKS.finditer(content):
        label, target, fragment = found.groups("")
        start, first, end = offset + found.start(), offset + found.start(2), offset + found.end()
        links.append(Link("inline", start, end, first, first + len(target), end - 1, target, fragment, label))
    return links

"""A block rule for markdown-it that takes the commonest shapes of a note in one step each.

The library tries ten rules on every line and makes eight tokens for a table row. This rule matches only where there
can be no doubt what the library would say, and leaves the rest to it. A property test compares the two.
"""

from typing import NamedTuple

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from memls.syntax.document import BlockKind
from memls.text.patterns import deferred

TOKEN = "leaves"

# How a line can start so that it opens no other block: a letter, bold, a code span, or a link that is no definition.
_PLAIN = r"(?:[^\W\d_]|\*\*[^\W_]|`[^`\n]|\[[^\[\]\\\n]*\](?!:)|\[\[[^\[\]\\\n]+\]\])"
_PARAGRAPH = deferred(rf"(?:{_PLAIN}[^\n]*\n)++(?=\n|\Z)")
_ITEMS = deferred(rf"(?:[-*+] {_PLAIN}[^\n]*\n(?=[-*+] {_PLAIN}|\Z|\n++(?![ \t])))++")
_TABLE = deferred(r"(?:\|[^\n]*\n){3,}+(?=\n|\Z)")


class Leaves(NamedTuple):
    kind: BlockKind
    first: int
    last: int
    one_per_line: bool


def shortcut(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if state.level or state.tShift[first]:
        return False
    source, start = state.src, state.bMarks[first]
    opening = source[start]
    if opening == "#":
        return "|" not in source[start : state.eMarks[first]] and rules_block.heading(state, first, end, silent)
    is_list = opening in "-*+" and source.startswith(" ", start + 1)
    found = (_TABLE if opening == "|" else _ITEMS if is_list else _PARAGRAPH).match(source, start)
    if found is None or (opening == "|" and not rules_block.table(state, first, end, True)):
        return False
    state.line = last = first + source.count("\n", start, found.end())
    if opening == "|":
        leaves = [Leaves("columns", first, first + 1, True), Leaves("row", first + 2, last, True)]
    else:
        leaves = [Leaves("item" if is_list else "paragraph", first, last, is_list)]
    state.push(TOKEN, "", 0).meta[TOKEN] = leaves
    return True

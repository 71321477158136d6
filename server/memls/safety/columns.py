"""Passwords in a Markdown table, under a heading that is a word for a password."""

import re
from collections.abc import Iterator

from memls.safety.labels import Label
from memls.safety.passwords import could_be_password

_LONGEST_HEADER = 400
# From a label that ends its cell to the end of the row of dashes below.
_REST_OF_HEADER = (
    rf"s?(?: ?\([\w ]{{1,20}}\))?[*_` \t]{{0,80}}+(?:\|[^\r\n]{{0,{_LONGEST_HEADER}}}+)?\r?\n"
    r"(?=[ \t:-]*+\|)[ \t|:]*+-[ \t|:-]*+(?![^\r\n])"
)
_ROW = r"\r?\n(?=[^\r\n|]*+\|)([^\r\n]++)"
_CELL = r"((?:\\.|[^|])*+)(?:\||\Z)"
_CELL_VALUE = r"\s*+(?:\*\*)?(?:`([^`]++)`|([^\s`]+?)(?:\*\*)?\s*+(?:\(|\Z))"


def find_in_columns(text: str, labels: list[Label]) -> Iterator[tuple[int, int, str]]:
    # The columns to read, by the offset where their table's rows start.
    tables: dict[int, set[int]] = {}
    for label in labels:
        if label.category == "password" and (header := re.compile(_REST_OF_HEADER).match(text, label.end)):
            before = text[max(0, label.start - _LONGEST_HEADER) : label.start].rpartition("\n")[2]
            tables.setdefault(header.end(), set()).add(before.lstrip().removeprefix("|").count("|"))
    starts = [*tables, len(text)]
    # Each table ends where the next starts, at the latest, which keeps the scan linear.
    for (offset, columns), limit in zip(tables.items(), starts[1:], strict=True):
        while row := re.compile(_ROW).match(text, offset, limit):
            yield from _in_row(text, *row.span(1), columns)
            offset = row.end()


def _in_row(text: str, start: int, end: int, columns: set[int]) -> Iterator[tuple[int, int, str]]:
    if border := re.compile(r"\s*+\|").match(text, start, end):
        start = border.end()
    for column, cell in enumerate(re.compile(_CELL).finditer(text, start, end)):
        found = re.compile(_CELL_VALUE).match(text, *cell.span(1)) if column in columns else None
        if found and found.lastindex and could_be_password(found[found.lastindex]):
            yield *found.span(found.lastindex), "password"

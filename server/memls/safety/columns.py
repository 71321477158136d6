"""Passwords in a Markdown table, under a heading that is a word for a password."""

import re
from collections.abc import Callable, Iterator

from memls.safety.labels import Label
from memls.safety.passwords import could_be_password, is_complex_password, is_random_password

_LONGEST_HEADER = 400
# From a label that ends its cell to the end of the row of dashes below.
_REST_OF_HEADER = (
    rf"s?(?: ?\([\w ]{{1,20}}\))?[*_` \t]{{0,80}}+(?:\|[^\r\n]{{0,{_LONGEST_HEADER}}}+)?\r?\n"
    r"(?=[ \t:-]*+\|)[ \t|:]*+-[ \t|:-]*+(?![^\r\n])"
)
_USER_HEADER = r"(?i)(?:\A|\|)[*_` \t]*+(?:user ?(?:name|id)?|login|account|e-?mail)[*_` \t]*+(?:\||\r?\n)"
_ROW = r"\r?\n(?=[^\r\n|]*+\|)([^\r\n]++)"
_CELL = r"((?:\\.|[^|])*+)(?:\||\Z)"
_CELL_VALUE = r"\s*+(?:\*\*)?(?:`([^`]++)`|([^\s`]+?)(?:\*\*)?\s*+(?:\(|\Z))"


Judge = Callable[[str], bool]


def find_in_columns(text: str, keywords: list[tuple[int, str]], labels: list[Label]) -> Iterator[tuple[int, int, str]]:
    # The columns to read, each with the test of its values, by the offset where their table's rows start.
    tables: dict[int, dict[int, Judge]] = {}
    certain = {label[:2] for label in labels if label.category == "password"}
    doubtful = {(offset, offset + len(keyword)) for offset, keyword in keywords if keyword == "pass"}
    for start, end in sorted(certain | doubtful):
        if header := re.compile(_REST_OF_HEADER).match(text, end):
            before = text[max(0, start - _LONGEST_HEADER) : start].rpartition("\n")[2]
            columns, column = tables.setdefault(header.end(), {}), before.lstrip().removeprefix("|").count("|")
            if (start, end) in certain:
                columns[column] = could_be_password
            elif not before.rpartition("|")[2].strip("*_` \t"):
                has_users = re.compile(_USER_HEADER).search(before + header[0])
                columns[column] = could_be_password if has_users else _is_plainly_password
    starts = [*tables, len(text)]
    # Each table ends where the next starts, at the latest, which keeps the scan linear.
    for (offset, columns), limit in zip(tables.items(), starts[1:], strict=True):
        while row := re.compile(_ROW).match(text, offset, limit):
            yield from _in_row(text, *row.span(1), columns)
            offset = row.end()


def _in_row(text: str, start: int, end: int, columns: dict[int, Judge]) -> Iterator[tuple[int, int, str]]:
    if border := re.compile(r"\s*+\|").match(text, start, end):
        start = border.end()
    for column, cell in enumerate(re.compile(_CELL).finditer(text, start, end)):
        found = re.compile(_CELL_VALUE).match(text, *cell.span(1)) if column in columns else None
        if found and found.lastindex and columns[column](found[found.lastindex]):
            yield *found.span(found.lastindex), "password"


def _is_plainly_password(value: str) -> bool:
    """Without a column of users, "Pass" more often heads the results of tests."""
    return is_complex_password(value) or is_random_password(value)

"""The paths in a drawn tree of files, whether lines or only indentation show the folders."""

from collections.abc import Iterator
from typing import NamedTuple

from memls.text.patterns import regex

_ROW = regex(
    r"(?m)^(?P<lead>(?:[├└┣┗╰+`\\|][─━-]+┬?|[├└]|[ \t\xa0│┃|])*+)(?:[📁📂📄] ?)?"
    r"(?P<name>/?[\w.@\[(][\w.@\[\]()$+/-]*+)(?=[ \t]*+\r?$|[ \t]{2}|[ \t](?:[#(←→—–:]|//|<?--? )|:)"
)
_DEEPEST = 20


class TreeRow(NamedTuple):
    path: str
    start: int
    end: int
    """The span of the part of the path that the row itself gives."""


def tree_rows(text: str, start: int, end: int) -> Iterator[TreeRow]:
    """The rows that have a branch or lie in a folder. The first folder may be only a label for the project."""
    above: list[tuple[int, str]] = []
    for row in _ROW.finditer(text, start, end):
        column, name = len(row["lead"]), row["name"].removeprefix("./").strip("/")
        has_branch = bool(row["lead"].strip(" \t\xa0│┃|"))
        while above and above[-1][0] >= column:
            above.pop()
        path = "/".join(filter(None, (above[-1][1] if above else "", name.removesuffix("."))))
        if path and (has_branch or above or row["name"].endswith("/")):
            first = row.start("name") + row["name"].index(name)
            yield TreeRow(path, first, first + len(name))
        # Without branches, only a slash tells a folder from a command whose next line is indented.
        is_folder = row["name"].endswith("/") or has_branch or text.startswith(tuple("├└"), _next_row(text, row.end()))
        if is_folder and len(above) < _DEEPEST:
            above.append((column, path))


def _next_row(text: str, offset: int) -> int:
    return text.find("\n", offset) + 1

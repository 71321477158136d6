"""The evidence of an audit item, as an editor draws it. Every value is JSON."""

from typing import Literal, TypedDict

Mark = Literal["", "quote", "key"]
"""`key` is for the words that an item turns on, such as a lost name or the figure that differs."""


class Run(TypedDict):
    text: str
    mark: Mark


class ExcerptLine(TypedDict):
    label: str
    """The line's number, or `was` or `now` for a line of code."""
    runs: list[Run]


class Excerpt(TypedDict):
    path: str
    name: str
    """The path as the user knows it."""
    line: int
    lines: list[ExcerptLine]
    remark: str

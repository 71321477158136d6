"""Lines and columns. Only CR, LF and CRLF end a line, and a BOM occupies no column."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from memls.text.patterns import regex

BOM = "\ufeff"
Encoding = Literal["utf-8", "utf-16", "utf-32"]

LINE_END = regex(r"\r\n?|\n")
_LF = regex("\n")
_LINE = regex(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def split_lines(text: str) -> list[str]:
    """Split `text` into lines that keep their ends. `str.splitlines` would also split on form feed and U+2028."""
    return _LINE.findall(text)


def lines_from(text: str, start: int) -> Iterator[str]:
    """Like `split_lines`, for a reader that may stop early."""
    return (line[0] for line in _LINE.finditer(text, start))


def newline_of(text: str) -> str:
    found = LINE_END.search(text)
    return found[0] if found else "\n"


def to_lf(text: str) -> str:
    return LINE_END.sub("\n", text) if "\r" in text else text


def first_offset(text: str) -> int:
    """The offset of the first character after any BOM."""
    return 1 if text.startswith(BOM) else 0


def line_start(text: str, offset: int) -> int:
    # The search widens in steps, since a file with only CR would be read back to its start for every line.
    reach = 1024
    while True:
        floor = max(0, offset - reach)
        after_lf = text.rfind("\n", floor, offset) + 1
        start = max(after_lf, text.rfind("\r", after_lf or floor, offset) + 1)
        if start or not floor:
            return start or first_offset(text)
        reach *= 8


def line_end(text: str, offset: int) -> int:
    """Where the line's text stops, before its line end."""
    found = LINE_END.search(text, offset)
    return found.start() if found else len(text)


def next_line(text: str, offset: int) -> int:
    found = LINE_END.search(text, offset)
    return found.end() if found else len(text)


def line_at(text: str, offset: int) -> str:
    return text[line_start(text, offset) : line_end(text, offset)]


def width(text: str, encoding: Encoding) -> int:
    if encoding == "utf-32" or text.isascii():
        return len(text)
    if encoding == "utf-8":
        return len(text.encode("utf-8", "surrogatepass"))
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class LineIndex:
    """Converts between offsets and zero-based (line, column) positions."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._last: tuple[int, Encoding, int, int] | None = None
        """The line, encoding, offset and column of the last call. Counting on from there keeps a long line linear."""

    @cached_property
    def starts(self) -> list[int]:
        ends = (LINE_END if "\r" in self.text else _LF).finditer(self.text)
        return [first_offset(self.text), *map(re.Match.end, ends)]

    def edited(self, start: int, end: int, new: str) -> "LineIndex":
        """The index of the text with one span replaced. Only the lines around that span are scanned."""
        result, shift = LineIndex("".join((self.text[:start], new, self.text[end:]))), len(new) - (end - start)
        # The line before is scanned too, since its CR may gain or lose an LF.
        kept, later = self.starts[1 : self.line(start)], self.starts[self.line(end) + 1 :]
        ends = LINE_END.finditer(result.text, kept[-1] if kept else 0, later[0] + shift if later else len(result.text))
        result.starts = [first_offset(result.text), *kept, *map(re.Match.end, ends), *[at + shift for at in later[1:]]]
        return result

    def line(self, offset: int) -> int:
        return max(0, bisect_right(self.starts, offset) - 1)

    def position(self, offset: int, encoding: Encoding = "utf-32") -> tuple[int, int]:
        line = self.line(offset)
        start, column = self.starts[line], 0
        offset = max(start, min(offset, len(self.text)))
        if encoding == "utf-32" or self.text.isascii():
            return line, offset - start
        if (last := self._last) and last[:2] == (line, encoding):
            start, column = last[2:]
        column += width(self.text[start:offset], encoding) - width(self.text[offset:start], encoding)
        self._last = (line, encoding, offset, column)
        return line, column

    def offset(self, line: int, column: int, encoding: Encoding = "utf-32") -> int:
        """The offset of a position. One past the end of its line, or of the text, gives that end."""
        if line >= len(self.starts):
            return len(self.text)
        start = self.starts[line]
        content = self.text[start : line_end(self.text, start)]
        counts = range(min(column, len(content)) + 1)
        return start + bisect_right(counts, column, key=lambda count: width(content[:count], encoding)) - 1

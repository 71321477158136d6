"""An agent's write to a file, and the text that it leaves. This module loads no parser and no rule."""

from collections.abc import Callable
from typing import NamedTuple

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


class Replacement(NamedTuple):
    old: str
    new: str
    everywhere: bool = False
    takes_line_end: bool = True
    """Whether a deletion at the end of a line takes the line end too, as it does in Claude Code."""


class FileWrite(NamedTuple):
    """Either the file's whole new `content`, or `replacements` in its present text."""

    content: str | None = None
    replacements: tuple[Replacement, ...] = ()
    earlier: str | None = None
    """The text before the write, where the agent reports it afterwards."""
    patched: Callable[[str], str | None] | None = None
    """For a patch, what it makes of a text. Its `replacements` then say only what goes and comes, but not where."""

    def applied_to(self, text: str) -> str | None:
        """The file as the agent will leave it. None if a replacement's old text is not there."""
        if self.content is not None:
            return self.content
        if self.patched:
            return self.patched(text)
        from memls.text.lines import newline_of

        # The tool edits a CRLF file as if it had LF.
        newline, text = "\r\n" if newline_of(text) == "\r\n" else "\n", text.replace("\r\n", "\n")
        for edit in self.replacements:
            old, new = edit.old.replace("\r\n", "\n"), edit.new.replace("\r\n", "\n")
            if (found := _as_written(old, text)) is None:
                return None
            # This can join two harmless lines into a marker.
            if edit.takes_line_end and not new and not found.endswith("\n") and found + "\n" in text:
                found += "\n"
            text = text.replace(found, new, -1 if edit.everywhere else 1)
        return text.replace("\n", newline)


def _as_written(old: str, text: str) -> str | None:
    """The part of `text` that the tool matches with `old`.

    A straight quote matches a curly one, and an empty `old` matches a blank file.
    """
    if not old:
        return None if text.strip() else text
    if old in text:
        return old
    start = text.translate(_STRAIGHT).find(old.translate(_STRAIGHT))
    return text[start : start + len(old)] if start >= 0 else None


def text_on_disk(path: str) -> str | None:
    try:
        with open(path, encoding="utf-8", errors="replace", newline="") as file:
            return file.read()
    except OSError:
        return None

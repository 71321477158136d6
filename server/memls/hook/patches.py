"""Reading the patches by which Codex writes files."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from memls.hook.file_writes import FileWrite, Replacement, text_on_disk
from memls.text.patterns import regex

_HEADER = regex(r"\*\*\* (Add File|Delete File|Update File|Move to): (.+)")
_PLAIN = str.maketrans("‐‑‒–—―−‘’‚‛“”„‟\u00a0", "-------''''\"\"\"\" ")
_LOOSER: tuple[Callable[[str], str], ...] = (str, str.rstrip, str.strip, lambda line: line.strip().translate(_PLAIN))
"""Codex compares lines in each of these ways in turn."""


@dataclass
class _Hunk:
    after: str = ""
    """A line that comes somewhere before the change."""
    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    is_at_end: bool = False


@dataclass
class _Section:
    action: str
    name: str
    moved_to: str = ""
    hunks: list[_Hunk] = field(default_factory=lambda: [_Hunk()])


def writes_in_patch(patch: str, folder: str) -> list[tuple[str, FileWrite]]:
    """Each file that the patch names, with its write. A deletion is judged as a write that leaves nothing."""
    return [write for section in _sections(patch) for write in _writes(section, folder)]


def _sections(patch: str) -> list[_Section]:
    sections: list[_Section] = []
    for line in patch.replace("\r\n", "\n").strip().split("\n"):
        # In an update, a line that starts with a space is the file's own text, whatever it looks like.
        is_context = line.startswith(" ") and bool(sections) and sections[-1].action == "Update File"
        header = None if is_context else _HEADER.fullmatch(line.strip())
        if header and header[1] != "Move to":
            sections.append(_Section(header[1], header[2]))
        elif header and sections:
            sections[-1].moved_to = header[2]
        elif sections:
            _add_line(sections[-1].hunks, line)
    return sections


def _add_line(hunks: list[_Hunk], line: str) -> None:
    if line.startswith("@@"):
        hunks.append(_Hunk(line[3:]))
    if line.rstrip() == "*** End of File":
        hunks[-1].is_at_end = True
    if line[:1] in ("", " ", "-"):
        hunks[-1].old.append(line[1:])
    if line[:1] in ("", " ", "+"):
        hunks[-1].new.append(line[1:])


def _writes(section: _Section, folder: str) -> Iterator[tuple[str, FileWrite]]:
    hunks = [hunk for hunk in section.hunks if hunk.after or hunk.old or hunk.new]
    added = "".join(f"{line}\n" for hunk in hunks for line in hunk.new)
    if section.action != "Update File":
        yield section.name, FileWrite(added if section.action == "Add File" else "")
    elif section.moved_to:
        text = text_on_disk(os.path.join(folder, section.name)) or ""
        yield section.name, FileWrite("")
        yield section.moved_to, FileWrite(_patched(hunks, text) or f"{text}\n{added}")
    else:
        replacements = tuple(Replacement("\n".join(hunk.old), "\n".join(hunk.new)) for hunk in hunks)
        yield section.name, FileWrite(replacements=replacements, patched=partial(_patched, hunks))


def _patched(hunks: list[_Hunk], text: str) -> str | None:
    """`text` after the hunks, or None if one of them does not fit."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    position, appended = 0, []
    for hunk in hunks:
        if hunk.after:
            if (found := _find([hunk.after], lines, position)) is None:
                return None
            position = found + 1
        if not hunk.old:
            appended += hunk.new
            continue
        old, new = hunk.old, hunk.new
        start = max(position, len(lines) - len(old)) if hunk.is_at_end else position
        if (found := _find(old, lines, start)) is None and len(old) > 1 and not old[-1]:
            # An empty last line may stand for the end of the file.
            old, new = old[:-1], new[:-1] if new[-1:] == [""] else new
            found = _find(old, lines, start)
        if found is None:
            return None
        lines[found : found + len(old)] = new
        position = found + len(new)
    return "".join(line + ("\r\n" if "\r\n" in text else "\n") for line in (*lines, *appended))


def _find(wanted: list[str], lines: list[str], start: int) -> int | None:
    for loosen in _LOOSER:
        needle, haystack = list(map(loosen, wanted)), list(map(loosen, lines))
        for place in range(start, len(lines) - len(wanted) + 1):
            if haystack[place] == needle[0] and haystack[place : place + len(needle)] == needle:
                return place
    return None

"""Changing a part of a JSON document, and no byte of the rest. Comments are allowed, as in Gemini CLI's settings."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from memls.text.edits import Edit
from memls.text.lines import first_offset, line_start, newline_of
from memls.text.patterns import regex

Keys = Sequence[str | int]
"""The way to a value: a name for each object, and a position for each list."""

_BETWEEN = regex(r"[\s,:]*")
_STRING_OR_COMMENT = regex(r'("(?:[^"\\\n]|\\.)*")|//[^\r\n]*|/\*[\s\S]*?\*/')


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def parsed(text: str) -> Any:
    """Raises ValueError if it is not JSON."""
    return json.loads(_bare(text))


def has_comments(text: str) -> bool:
    return any(not found[1] for found in _STRING_OR_COMMENT.finditer(text))


def appending_item(text: str, keys: Sequence[str], item: object) -> Edit:
    """The edit that adds `item` to the list at `keys`, creating any missing keys.

    Raises ValueError if the document has another shape.
    """
    bare = _bare(text)
    start = _skip(bare, 0)
    for depth, key in enumerate(keys):
        if not bare.startswith("{", start):
            raise ValueError(f"`{keys[depth - 1] if depth else 'the file'}` is not an object")
        members = {member.key: member for member in _members(bare, start)}
        if key not in members:
            value: object = [item]
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return _insertion(text, start, f"{json.dumps(key)}: ", value)
        start = members[key].value_start
    if not bare.startswith("[", start):
        raise ValueError(f"`{keys[-1]}` is not a list")
    return _insertion(text, start, "", item)


def setting_value(text: str, keys: Keys, value: object) -> Edit:
    """The edit that gives the last of `keys` this value, in an object that exists."""
    start, members, found = _locate(_bare(text), keys)
    if found is None:
        return _insertion(text, start, f"{json.dumps(keys[-1])}: ", value)
    return Edit(members[found].value_start, members[found].end, json.dumps(value))


def removing_value(text: str, keys: Keys) -> list[Edit]:
    """The edits that remove the member at `keys` and one comma. The comments around it stay."""
    bare = _bare(text)
    start, members, found = _locate(bare, keys)
    assert found is not None
    member, after = members[found], _skip(bare, members[found].end)
    if len(members) == 1 and not (text[start + 1 : member.start] + text[member.end : after]).strip():
        return [Edit(start + 1, after, "")]
    first = len(text[: member.start].rstrip())
    if text[first - 1] != bare[first - 1] and text[member.end] not in "\r\n":
        # The line end closes a comment, which would otherwise swallow what follows the member.
        first = member.start
    edits = [Edit(first, member.end, "")]
    if len(members) > 1:
        comma = bare.index(",", members[max(found - 1, 0)].end)
        edits.insert(0 if found else 1, Edit(comma, comma + 1, ""))
    return edits


def _bare(text: str) -> str:
    """The text with spaces in place of its BOM and comments, so that offsets stay."""
    body = text[first_offset(text) :]
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), body).rjust(len(text))


def _skip(bare: str, position: int) -> int:
    gap = _BETWEEN.match(bare, position)
    return gap.end() if gap else position


def _members(bare: str, start: int) -> list[_Member]:
    members: list[_Member] = []
    decode = json.JSONDecoder().raw_decode
    position = _skip(bare, start + 1)
    while bare[position] not in "]}":
        key, key_end = decode(bare, position) if bare[start] == "{" else (len(members), position)
        value_start = _skip(bare, key_end)
        members.append(_Member(key, position, value_start, decode(bare, value_start)[1]))
        position = _skip(bare, members[-1].end)
    return members


def _locate(bare: str, keys: Keys) -> tuple[int, list[_Member], int | None]:
    """Where the holder of the last key starts, its members, and which of them has that key."""
    start = _skip(bare, 0)
    for key in keys[:-1]:
        start = {member.key: member.value_start for member in _members(bare, start)}[key]
    members = _members(bare, start)
    return start, members, {member.key: number for number, member in enumerate(members)}.get(keys[-1])


def _insertion(text: str, start: int, label: str, value: object) -> Edit:
    bare = _bare(text)
    line = text[max(line_start(text, start), first_offset(text)) : start]
    outer = line[: len(line) - len(line.lstrip())]
    step = found[1] if (found := re.search(r"\n([ \t]+)\S", text)) else "  "
    newline = newline_of(text)
    written = newline + outer + step + label + json.dumps(value, indent=step).replace("\n", newline + outer + step)
    members = _members(bare, start)
    end = members[-1].end if members else start + 1
    closing = _skip(bare, end)
    # A comment after the last member stays on that member's line.
    comments = text[end:closing].rstrip()
    if members or comments:
        comma = "," if members else ""
        return Edit(end, end + len(comments), comma + comments + written)
    return Edit(end, closing, written + newline + outer)

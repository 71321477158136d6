"""Adding to a JSON document without changing a byte of what it has."""

import json
import re
from collections.abc import Sequence

from memls.text.edits import Edit
from memls.text.lines import first_offset, line_start, newline_of
from memls.text.patterns import regex

_BETWEEN = regex(r"[\s,:]*")


def appending(text: str, keys: Sequence[str], item: object) -> Edit:
    """The edit that adds `item` to the list at `keys`, creating any missing keys.

    Raises ValueError if the document has another shape.
    """
    start = _skip(text, first_offset(text))
    for depth, key in enumerate(keys):
        if not text.startswith("{", start):
            raise ValueError(f"`{keys[depth - 1] if depth else 'the file'}` is not an object")
        children = _children(text, start)
        values = {json.loads(text[a:b]): value for (a, b), value in zip(children[::2], children[1::2], strict=True)}
        if key not in values:
            value: object = [item]
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return _insertion(text, start, children, f"{json.dumps(key)}: ", value)
        start = values[key][0]
    if not text.startswith("[", start):
        raise ValueError(f"`{keys[-1]}` is not a list")
    return _insertion(text, start, _children(text, start), "", item)


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position


def _children(text: str, start: int) -> list[tuple[int, int]]:
    """The spans of a list's items, or of an object's keys and values in turn."""
    spans = []
    position = _skip(text, start + 1)
    while text[position] not in "]}":
        end = json.JSONDecoder().raw_decode(text, position)[1]
        spans.append((position, end))
        position = _skip(text, end)
    return spans


def _insertion(text: str, start: int, children: list[tuple[int, int]], label: str, value: object) -> Edit:
    line = text[line_start(text, start) : start]
    outer = line[: len(line) - len(line.lstrip())]
    step = found[1] if (found := re.search(r"\n([ \t]+)\S", text)) else "  "
    newline = newline_of(text)
    written = newline + outer + step + label + json.dumps(value, indent=step).replace("\n", newline + outer + step)
    if children:
        return Edit.insert(children[-1][1], "," + written)
    return Edit(start + 1, _skip(text, start + 1), written + newline + outer)

"""The commonest frontmatter, read without PyYAML, whose import is a tenth of the hook's time.

Like `shortcuts`, it takes only what can mean nothing else, and a property test compares it with the library.
"""

import re

from memls.syntax.document import Field

_WORDS = r"[^\W_](?:[^:#\r\n]|:(?=\S)|(?<! )#)*(?<! )"
_QUOTED = r"""(?:"[^"\\\r\n]*"|'[^'\r\n]*')"""
_ITEM = rf"(?:[^\W_][\w./-]*+(?: [\w./-]++)*+|{_QUOTED})"
_VALUE = rf"{_WORDS}|{_QUOTED}|\[(?:{_ITEM}(?:, ?{_ITEM})*+)?\]"
_LINE = re.compile(rf"(?P<indent> *)(?:(?P<key>[A-Za-z][\w-]{{0,99}}):|-)(?: +(?P<value>{_VALUE}))? *\r?\n")
_ITEMS = re.compile(_ITEM)
_LONGEST = 5000


def read_plain_yaml(source: str, base: int) -> Field | None:
    """What `read_yaml` gives for one-line values, at most one level deep. None for anything else."""
    if len(source) > _LONGEST or not source.replace("\r", "").replace("\n", "").isprintable():
        return None
    entries: list[list[re.Match[str]]] = []
    position = 0
    while line := _LINE.match(source, position):
        if line["key"] and not line["indent"]:
            entries.append([line])
        elif entries:
            entries[-1].append(line)
        else:
            return None
        position = line.end()
    if not entries or position < len(source) or not all(map(_is_regular, entries)):
        return None
    fields = tuple(_nested(lines, base) if lines[1:] else _single(lines[0], base) for lines in entries)
    return Field("", base, base, fields[-1].end, "", "map", fields)


def _is_regular(lines: list[re.Match[str]]) -> bool:
    """A key with its value, or else over keys or items that are all indented alike."""
    head, *below = lines
    if head["value"]:
        return not below
    shapes = {(line["indent"], line["key"] is None) for line in below}
    return len(shapes) == 1 and all(line["value"] for line in below)


def _single(line: re.Match[str], base: int) -> Field:
    value, start = line["value"], base + line.start("value")
    key, key_start = (line["key"].lower(), base + line.start("key")) if line["key"] else ("", start)
    if value[0] != "[":
        return _scalar(key, key_start, start, value)
    items = (_scalar("", start + item.start(), start + item.start(), item[0]) for item in _ITEMS.finditer(value))
    return Field(key, key_start, start, start + len(value), "", "list", tuple(items))


def _scalar(key: str, key_start: int, start: int, written: str) -> Field:
    return Field(key, key_start, start, start + len(written), written[1:-1] if written[0] in "\"'" else written)


def _nested(lines: list[re.Match[str]], base: int) -> Field:
    head, first = lines[:2]
    children = tuple(_single(line, base) for line in lines[1:])
    spans = (base + head.start(), base + first.end("indent"), children[-1].end)
    return Field(head["key"].lower(), *spans, "", "map" if first["key"] else "list", children)

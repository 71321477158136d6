"""Writing metadata: new frontmatter through python-frontmatter, existing metadata by span."""

import json
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from memls.syntax.document import Document, Field, Metadata
from memls.syntax.header import KEYS, spelling
from memls.text.edits import Edit
from memls.text.lines import first_offset, line_start, next_line
from memls.text.patterns import regex
from memls.text.prose import one_line


class Added(NamedTuple):
    """A value that appends one item to a list field, and leaves its other items as they are written."""

    item: str | dict[str, str]


Value = str | bool | date | list[str] | list[dict[str, str]] | dict[str, str] | Added

_TIMESTAMP = regex(r"'(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)'")
_ORDER = {key.lower(): position for position, key in enumerate(KEYS)}


def yaml_value(value: Value) -> str:
    """`value` as one line of YAML that every reader takes for the same thing."""
    from frontmatter.default_handlers import YAMLHandler
    from yaml import SafeDumper  # The C dumper escapes emoji.

    if isinstance(value, Added):
        return f"[{_flow_item(value.item)}]"
    inline = isinstance(value, list | dict)
    line: str = YAMLHandler().export(
        {"k": _on_one_line(value)}, Dumper=SafeDumper, width=2**30, sort_keys=False, default_flow_style=inline
    )
    return _TIMESTAMP.sub(r"\1", line[4:-1] if inline else line[3:])


def _on_one_line(value: object) -> object:
    if isinstance(value, dict):
        return {key: _on_one_line(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_on_one_line(item) for item in value]
    return one_line(value) if isinstance(value, str) else value


def _flow_item(item: str | dict[str, str]) -> str:
    return yaml_value([item])[1:-1] if isinstance(item, str) else yaml_value(item)


def quoted(text: str) -> str:
    """`text` as a double-quoted YAML scalar, which any JSON string is."""
    return json.dumps(text, ensure_ascii=False)


def render_frontmatter(values: Mapping[str, Value], nested: Mapping[str, Value] | None = None) -> str:
    lines = [f"{key}: {yaml_value(value)}" for key, value in values.items()]
    if nested:
        lines += ["metadata:", *(f"  {key}: {yaml_value(value)}" for key, value in nested.items())]
    return "\n".join(["---", *lines, "---", ""])


def render_header(values: Mapping[str, Value]) -> str:
    return "".join(_header_line(key, values[key]) + "\n" for key in sorted(values, key=_ORDER.__getitem__))


def _header_line(key: str, value: Value) -> str:
    if isinstance(value, Added):
        value = str(value.item)
    text = str(value).lower() if isinstance(value, bool) else one_line(str(value))
    return f"> {spelling(key)}: {text}".rstrip()


def yaml_edits(document: Document, values: Mapping[str, Value | None]) -> list[Edit]:
    """Set or (with None) remove frontmatter fields. A new one joins its siblings under `metadata:`, if any."""
    text, block = document.text, document.frontmatter
    if block is None:
        return _add_frontmatter(document, values)
    nest = next((field for field in block.fields if field.key == "metadata" and field.kind == "map"), None)
    present = {field.key: field for field in reversed((*block.fields, *(nest.children if nest else ())))}
    edits = []
    for key, value in values.items():
        if (field := present.get(key)) and isinstance(value, Added) and field.items:
            edits += extend_list(document, field, _flow_item(value.item))
        elif field:
            edits.append(_remove(text, field) if value is None else _replace(text, field, yaml_value(value)))
        elif value is not None:
            edits.append(_add_field(document, block, nest, key, value))
    # Where both land at the end of the block, nested lines must precede top-level ones.
    return sorted(edits, key=lambda edit: not edit.text.startswith(" "))


def _add_frontmatter(document: Document, values: Mapping[str, Value | None]) -> list[Edit]:
    new = {key: value for key, value in values.items() if value is not None}
    if not new:
        return []
    return [Edit.insert(first_offset(document.text), render_frontmatter(new).replace("\n", document.newline))]


def _add_field(document: Document, block: Metadata, nest: Field | None, key: str, value: Value) -> Edit:
    """Insert a last field into the `metadata:` mapping `nest` if it belongs there, or else into the block."""
    text, line = document.text, f"{key}: {yaml_value(value)}{document.newline}"
    if nest and nest.children and text[nest.start] != "{" and key not in ("name", "description"):
        return Edit.insert(_after(text, nest), _indent(text, nest.children[0]) + line)
    indent = _indent(text, block.fields[0]) if block.fields else ""
    return Edit.insert(block.fields_end, indent + line)


def header_edits(document: Document, header: Metadata | None, values: Mapping[str, Value | None]) -> list[Edit]:
    """Set or remove `> Key: value` lines, keeping the specified order. The page must have a title."""
    text, newline = document.text, document.newline
    if header is None:
        return _add_header(document, values)
    edits = []
    for key in sorted(values, key=lambda key: _ORDER.get(key, len(KEYS))):
        value = values[key]
        present = [field for field in header.fields if field.key == key]
        if isinstance(value, Added):
            value = "; ".join(filter(None, (present[0].text if present else "", str(value.item))))
        for field in present:
            edits.append(_remove(text, field) if value is None else _replace(text, field, one_line(str(value))))
        if present or value is None:
            continue
        later = [field for field in header.fields if _ORDER.get(field.key, -1) > _ORDER.get(key, len(KEYS))]
        offset = line_start(text, later[0].key_start) if later else header.fields_end
        line = _header_line(key, value)
        edits.append(Edit.insert(offset, line + newline if text[offset - 1] in "\r\n" else newline + line))
    return edits


def _add_header(document: Document, values: Mapping[str, Value | None]) -> list[Edit]:
    text, end = document.text, document.headings[0].end
    lines = render_header({key: value for key, value in values.items() if value is not None})
    opening = "\n" if text[end - 1] in "\r\n" else "\n\n"
    closing = "\n" if text[end:][:1] not in ("", "\r", "\n") else ""
    return [Edit.insert(end, (opening + lines + closing).replace("\n", document.newline))] if lines else []


def extend_list(document: Document, field: Field, item: str) -> list[Edit]:
    """Add `item`, one line of YAML, to a field that has at least one value."""
    text, newline = document.text, document.newline
    if field.kind == "list" and text[field.start] == "[":
        return [Edit.insert(field.children[-1].end, f", {item}")]
    if field.kind == "list":
        dash = text.rindex("-", 0, field.children[0].start)
        return [Edit.insert(_after(text, field), f"{' ' * (dash - line_start(text, dash))}- {item}{newline}")]
    if field.kind == "map" and text[field.start] != "{":
        # A block mapping becomes the first item of a list.
        lines = [line_start(text, field.start)]
        while (following := next_line(text, lines[-1])) < _after(text, field):
            lines.append(following)
        edits = [Edit.insert(field.start, "- "), *(Edit.insert(start, "  ") for start in lines[1:])]
        return [*edits, Edit.insert(_after(text, field), f"{_indent(text, field.children[0])}- {item}{newline}")]
    first = _flow_item(field.text) if field.kind == "scalar" else text[field.start : field.end]
    return [_replace(text, field, f"[{first}, {item}]")]


def _indent(text: str, field: Field) -> str:
    return " " * (field.key_start - line_start(text, field.key_start))


def _value_end(text: str, field: Field) -> int:
    """Where a field's value ends. The span of a block scalar also covers the line ends after it."""
    return field.start + len(text[field.start : field.end].rstrip())


def _after(text: str, field: Field) -> int:
    return next_line(text, _value_end(text, field))


def _remove(text: str, field: Field) -> Edit:
    return Edit(line_start(text, field.key_start), _after(text, field), "")


def _replace(text: str, field: Field, value: str) -> Edit:
    end = _value_end(text, field)
    on_key_line = line_start(text, field.start) <= field.key_start
    start = field.start if on_key_line else text.index(":", field.key_start) + 1
    if not value:
        return Edit(len(text[:start].rstrip(" \t")), end, "")
    return Edit(start, end, value if text[start - 1] in " \t" else " " + value)

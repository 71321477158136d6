"""The sources that a wiki page names without a link: in its fields, on a `Source:` line, or by their path."""

import re
from collections.abc import Iterator

from memls.model.entry import Entry
from memls.syntax.document import Field, Link
from memls.text.lines import line_start

_SOURCE_KEY = re.compile(r"(?:sources?|raw)(?:[ _-](?:files?|paths?|docs?|sources?))?")
_RAW_PATH = re.compile(r"`([^`\r\n]*?\b_?raw/[^`\r\n]+)`|(?<![\w./-])((?:\.{1,2}/)*raw/[^\s\"'`<>|\[\](),;#*]*[\w])")
_SOURCE_LABEL = re.compile(r"(?:^[ \t>*_-]*|\()sources?[*_]*:[*_]*([^\r\n)]{1,1000})", re.IGNORECASE | re.MULTILINE)
_FILE_NAME = re.compile(r"(?<![\w:./-])[\w][\w./-]*\.(?:md|markdown|pdf|txt|html?)\b")
_RELATIVE_FILE = re.compile(r"(?![/~]|[A-Za-z]:)[^:*{}]+\.(?:md|markdown|pdf|txt|html?)")
_LIST_MEMBER = re.compile(r"[^,;\s\"'`](?:[^,;\"`\r\n]*[^,;\s\"'`])?")
_SOURCES_HEADING = re.compile(r"(?:raw |primary |key )?sources?:?", re.IGNORECASE)


def is_source_key(key: str) -> bool:
    return bool(_SOURCE_KEY.fullmatch(key))


def source_fields(entry: Entry) -> list[Field]:
    return [field for key, field in entry.fields.items() if is_source_key(key)]


def names_a_file(citation: Link) -> bool:
    """Whether a citation names a file of the store, and not a book, a person or a path on another machine."""
    return bool(_RELATIVE_FILE.fullmatch(citation.target))


def find_citations(entry: Entry) -> tuple[Link, ...]:
    """The entry's citations in order. Those in the body are tentative: they count only if such a source exists."""
    taken = [(link.start, link.end) for link in entry.links]
    found = []
    for start, end, tentative in (*_in_fields(entry), *_in_body(entry)):
        target = entry.text[start:end]
        if "://" not in target and not any(first < end and start < last for first, last in taken):
            taken.append((start, end))
            # Beside a Raw field, the other fields give credit, and need not name a file that was kept.
            is_tentative = tentative or "raw" in entry.fields
            found.append(Link("citation", start, end, start, end, end, target, "", "", tentative=is_tentative))
    return tuple(sorted(found, key=lambda link: link.start))


def _in_fields(entry: Entry) -> Iterator[tuple[int, int, bool]]:
    for field in source_fields(entry):
        for item in field.items:
            for value in item.children or (item,):
                start = entry.text.find(value.text, value.start, value.end) if value.text else -1
                if start >= 0 and (field.kind == "list" or not re.search(r"\.\w+[,;] ", value.text)):
                    yield start, start + len(value.text), False
                elif start >= 0:
                    members = _LIST_MEMBER.finditer(entry.text, start, start + len(value.text))
                    yield from ((*member.span(), False) for member in members)


def _in_body(entry: Entry) -> Iterator[tuple[int, int, bool]]:
    text = entry.text
    if "raw/" in text:
        yield from ((*path.span(path.lastindex or 0), True) for path in _RAW_PATH.finditer(text, entry.body_start))
    for start, end in source_lists(entry):
        yield from ((*name.span(), True) for name in _FILE_NAME.finditer(text, start, end))


def source_lists(entry: Entry) -> list[tuple[int, int]]:
    """The spans of the body that list sources: what follows `Source:`, and a section headed Sources."""
    text, document = entry.text, entry.document
    if "ource" not in text:
        return []
    labelled = _SOURCE_LABEL.finditer(text, line_start(text, entry.body_start))
    sections = (heading for heading in document.headings if _SOURCES_HEADING.fullmatch(heading.text))
    return [*(found.span(1) for found in labelled), *map(document.section, sections)]

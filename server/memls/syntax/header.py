"""The `> Key: value` block quote that a wiki page carries directly under its title."""

from memls.syntax.document import Document, Field, Metadata
from memls.text.lines import line_end, next_line
from memls.text.patterns import regex

KEYS = (
    "Source",
    "Sources",
    "Raw",
    "Collected",
    "Published",
    "Source URI",
    "SHA-256",
    "Collector",
    "Archived",
    "Updated",
    "Trust",
    "Reviewer",
    "Sources (SHA-256)",
    "Sanitizer findings",
    "Reviewed (SHA-256)",
    "Status",
    "Superseded by",
)
"""The known keys, in their usual spelling and order."""

_KNOWN = {key.lower(): key for key in KEYS}
_BLANK_LINES = regex(r"(?:[ \t]*(?:\r\n?|\n))*+")
_QUOTED = regex(r" {0,3}>")
_ENTRY = regex(r" {0,3}>[ \t]*\**([^\W\d][\w ()-]{0,40}?)\**[ \t]*:(?:\*\*)?(?!//)[ \t]*")


def spelling(key: str) -> str:
    return _KNOWN.get(key, key.capitalize())


def read_header(document: Document) -> Metadata | None:
    text = document.text
    if (title := document.title) is None:
        return None
    blank = _BLANK_LINES.match(text, title.end)
    start = position = blank.end() if blank else title.end
    fields: list[Field] = []
    while _QUOTED.match(text, position):
        end = position + len(text[position : line_end(text, position)].rstrip())
        if entry := _ENTRY.match(text, position, end):
            key = " ".join(entry[1].lower().split())
            fields.append(Field(key, entry.start(1), entry.end(), end, text[entry.end() : end]))
        elif fields and (more := text[position:end].lstrip(" \t>")):
            fields[-1] = fields[-1]._replace(end=end, text=f"{fields[-1].text} {more}")
        position = next_line(text, position)
    if not any(field.key in _KNOWN for field in fields):
        return None
    is_blank = not text[position : line_end(text, position)].strip()
    return Metadata(start, position, next_line(text, position) if is_blank else position, tuple(fields))

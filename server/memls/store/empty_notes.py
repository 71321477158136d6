"""Notes that say nothing yet."""

from memls.model.entry import Entry
from memls.model.layout import Layout
from memls.syntax.document import Block
from memls.text.patterns import regex

_MARKS_ONLY = regex(r"[\s>*+-]*(?:\[ \]|\*\*[^*\r\n]{1,40}(?::\*\*|\*\*:))?\s*")
_COMMENT = regex(r"\s*<!--(?:(?!-->)[\s\S])*+-->\s*")


def is_empty(layout: Layout, entry: Entry) -> bool:
    """Whether the note has no description and no text: at most fields, headings, comments and bare labels."""
    if entry.role != "entry" or entry.value("description", "summary") or entry.unreadable or not entry.fields_readable:
        return False
    if layout.states_in_title and entry.facts.title:
        return False
    return all(_is_blank(entry, block) for block in entry.document.blocks if block.start >= entry.body_start)


def _is_blank(entry: Entry, block: Block) -> bool:
    pattern = _COMMENT if block.kind == "html" else _MARKS_ONLY
    return bool(pattern.fullmatch(entry.text, block.start, block.end))

"""Turning a user's plain text into a body in the shape of its type."""

from memls.model.layout import Layout
from memls.model.records import Note
from memls.store.similarity import wording
from memls.text.patterns import regex
from memls.text.prose import literal, literal_block, one_line, sentences

_ITEM_MARK = regex(r"(?m)^[ \t]*(?:[-*]|\d+[.)])[ \t]+")
_PROCEDURES = ("procedure", "procedural")


def is_list(text: str) -> bool:
    return len(text.strip().splitlines()) > 1 and bool(_ITEM_MARK.search(text))


def points(text: str) -> list[str]:
    """The items of a list, without their marks, or else the sentences."""
    if not is_list(text):
        return sentences(one_line(text))
    return [point for line in _ITEM_MARK.sub("", text).splitlines() if (point := one_line(line))]


def shaped(layout: Layout, note: Note, text: str) -> str:
    kind = note.type or layout.default_type
    items = [literal_block(point) for point in points(text)]
    lead = items.pop(0) if items[1:] and items[0].endswith(":") else ""
    if kind in _PROCEDURES:
        return paragraphs(lead, "\n".join(f"{number}. {step}" for number, step in enumerate(items, 1)))
    if kind in layout.fact_types:
        lead = lead or (items.pop(0) if items[1:] and not is_list(text) else "")
        return paragraphs(lead, "## Facts", _bullets(items))
    if is_list(text):
        return paragraphs(lead, _bullets(items))
    return stated(layout, note, text)


def stated(layout: Layout, note: Note, text: str) -> str:
    """`text` as one paragraph, unless the title already is the memory."""
    return "" if layout.states_in_title and wording(note.title) == wording(text) else literal_block(text)


def labelled(label: str, text: str) -> str:
    return f"**{label}:** {literal(text)}" if text.strip() else ""


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)

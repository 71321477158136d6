"""Turning a user's text into a body. It stays as typed, and only one line is ever given the shape of its type."""

from memls.compare.similarity import wording
from memls.language.sentences import sentences
from memls.model.layout import Layout, heading_text
from memls.model.records import Note
from memls.store.entries import FURTHER_READING
from memls.syntax.document import Document, Heading
from memls.syntax.markdown import parse
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, to_lf
from memls.text.patterns import regex
from memls.text.prose import as_typed, one_line, opening_no_block, with_visible_controls, without_stop

KEPT_SECTIONS = ("history", "manual notes", *FURTHER_READING)
"""The sections that hold nothing of what an entry states now."""

_PROCEDURES = ("procedure", "procedural")
_LEADING_BLANK_LINES = regex(r"\A\s*\n")
_FENCE = regex(r"`{3,}|~{3,}")
_FIELDS_OPENING = regex(r"\A(?=\s*(?:---|>.*:))\s*")
_FRONTMATTER_OPENING = regex(r"\A---(?=[ \t]*\n)")
_TAG_OPENING_LINE = regex(r"\n[ \t>]*(?=<[A-Za-z/!?])")
_AS_LETTERS = str.maketrans("<[", "xx")


def has_lines(text: str) -> bool:
    return "\n" in _trimmed(text)


def prose_sentences(text: str) -> list[str]:
    """The sentences of the paragraphs and list items."""
    text = _trimmed(text)
    if "\n" not in text:
        return [sentence.strip() for sentence in sentences(one_line(text))]
    blocks = (block for block in _structure(text).blocks if block.kind in ("paragraph", "item") and not block.quoted)
    return [
        sentence for block in blocks for sentence in prose_sentences(one_line(text[block.content_start : block.end]))
    ]


def points(text: str) -> list[str]:
    """The sentences that have words. A text without such prose gives its lines, but for the fences of its code."""
    lines = [one_line(line) for line in _trimmed(text).split("\n") if wording(line)]
    return list(filter(wording, prose_sentences(text))) or [line for line in lines if not _FENCE.match(line)] or lines


def summary_for(text: str) -> str:
    return next(iter(points(text)), one_line(text)).removesuffix(":")


def verbatim_parts(text: str) -> list[str]:
    """What `prose_sentences` leaves out: the code blocks, quotes, table rows and headings."""
    if "\n" not in (text := _trimmed(text)):
        return []
    document = _structure(text)
    blocks = [block for block in document.blocks if block.quoted or block.kind not in ("paragraph", "item")]
    spans = [(block.start, block.end) for block in blocks] + [
        (heading.start, heading.end) for heading in document.headings
    ]
    return [text[start:end].strip() for start, end in spans]


def shaped(layout: Layout, note: Note, text: str) -> str:
    kind = note.type or layout.default_type
    if has_lines(text):
        blocks = _structure(_trimmed(text)).blocks
        is_fact_list = kind in layout.fact_types and blocks and all(block.kind == "item" for block in blocks)
        return paragraphs("## Facts" if is_fact_list else "", typed_block(text))
    items = list(map(typed_block, sentences(_trimmed(text))))
    if kind in _PROCEDURES:
        return "\n".join(f"{number}. {step}" for number, step in enumerate(items, 1))
    if kind in layout.fact_types:
        lead = items.pop(0) if items[1:] else ""
        return paragraphs(lead, "## Facts", "\n".join(f"- {item}" for item in items))
    return stated(layout, note, text)


def stated(layout: Layout, note: Note, text: str) -> str:
    """`text` as Markdown, unless the title already is the memory."""
    is_title = layout.states_in_title and heading_text(note.title) == without_stop(text.strip())
    return "" if is_title else typed_block(text)


def labelled(label: str, text: str) -> str:
    if not (written := typed_block(text)):
        return ""
    opens_with_prose = any(
        block.content_start == 0 and block.kind == "paragraph" for block in _structure(written).blocks
    )
    return f"**{label}:** {written}" if opens_with_prose else paragraphs(f"**{label}:**", written)


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def typed_block(text: str) -> str:
    """`text` with its paragraphs, lists and code, as Markdown that changes nothing else in the file that takes it."""
    text = _trimmed(text)
    if "\n" not in text:
        return opening_no_block(as_typed(text))
    # Fields may stand at the top of a note, between dashes or in a quote.
    text = _FIELDS_OPENING.sub(r"\g<0>\\", text, count=1)
    # An escaped heading may join the lines around it into a paragraph, so the text is read again.
    while headings := [heading for heading in _structure(text).headings if _is_kept_section(heading)]:
        text = apply_edits(text, (Edit.insert(_heading_mark(text, heading), "\\") for heading in headings))
    document = _structure(f"{text}\n\nWhat follows")
    spans = [(block.content_start, block.end) for block in document.blocks[:-1] if block.kind != "code"]
    spans += [(heading.start, heading.end) for heading in document.headings]
    edits = (Edit(start, min(end, len(text)), _as_prose(text[start:end])) for start, end in spans)
    written = apply_edits(text, edits)
    last = document.blocks[-1] if document.blocks else None
    open_fence = _FENCE.search(text, last.start) if last and last.kind == "code" else None
    return f"{written}\n{open_fence[0]}" if open_fence else written


def _is_kept_section(heading: Heading) -> bool:
    return one_line(heading.text).lower().strip(" :") in KEPT_SECTIONS


def _heading_mark(text: str, heading: Heading) -> int:
    """The offset of a heading's first `#`, or of its underline."""
    lines = text[heading.start : heading.end].rstrip()
    return heading.start + (len(lines.rstrip("=-")) if "\n" in lines else lines.index("#"))


def _as_prose(lines: str) -> str:
    """A tag at the start of a line opens an HTML block, even inside a code span."""
    return _TAG_OPENING_LINE.sub(r"\g<0>\\", as_typed(lines))


def _structure(text: str) -> Document:
    """The blocks that `text` has once its tags and links are text."""
    return parse(_FRONTMATTER_OPENING.sub("***", text.translate(_AS_LETTERS)))


def _trimmed(text: str) -> str:
    """`text` with LF line ends and no blank edges. The first line keeps an indent that a later one may depend on."""
    lines = _LEADING_BLANK_LINES.sub("", with_visible_controls(to_lf(text.removeprefix(BOM)))).rstrip()
    return lines if "\n " in lines or "\n\t" in lines else lines.lstrip()

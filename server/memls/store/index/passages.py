"""The passages of an index that hold a memory themselves, and do not lead to one."""

import re

from memls.language.sentences import sentences
from memls.model.entry import Entry
from memls.store.index.named_notes import notes_named_in
from memls.store.store import Store
from memls.syntax.document import Block, Heading
from memls.syntax.protected import manual_notes
from memls.text.edits import Span
from memls.text.patterns import regex
from memls.text.prose import plain

_LONGEST_INTRODUCTION = 1_000
_OPENING = 400
_RULES_HEADING = regex(
    r"\b(?:rules?|preferences?|feedback|conventions?|guidelines?|instructions?|principles?|always|never)\b",
    re.IGNORECASE,
)
_RULE = regex(
    r"(?:^\W*|[:;,—–] | - )(?:always|never|do not|don['’]t|avoid|prefer|make sure|remember to|be sure)\b"
    r"|^\W*(?:important|rule|critical):|(?<![\w-])must(?![\w-])|\buser (?:prefers|wants|likes|dislikes|expects)\b",
    re.IGNORECASE,
)


def unlinked_passages(store: Store, index: Entry) -> list[Span]:
    """Each paragraph, list item, table or code block that names no file. The introduction and rules are left out."""
    document, protected = index.document, manual_notes(index.text)
    linking = {document.block_at(link.start) for link in index.links if "://" not in link.target}
    found = []
    for number, blocks in enumerate(passages(index)):
        start, end = blocks[0].start, blocks[-1].end
        words = index.text[start:end]
        if is_introduction(index, number, blocks) or states_a_rule(index, start, end):
            continue
        # A footnote or a reference link would lose its definition in another file.
        is_bound = "[^" in words or "][" in words or any(first <= start < last for first, last in protected)
        if not is_bound and linking.isdisjoint(blocks) and not any(notes_named_in(store, words)):
            found.append(Span(start, end))
    return found


def is_introduction(index: Entry, number: int, blocks: list[Block]) -> bool:
    """Whether the passage with this position is a short paragraph that opens the index."""
    is_at_top = number == 0 and not headings_over(index, blocks[0].start)
    return is_at_top and blocks[0].kind == "paragraph" and blocks[-1].end - blocks[0].start <= _LONGEST_INTRODUCTION


def states_a_rule(index: Entry, start: int, end: int) -> bool:
    """Whether the passage stands under a heading for rules, or opens with an order or a preference."""
    if any(_RULES_HEADING.search(heading.text) for heading in headings_over(index, start)):
        return True
    return bool(_RULE.search(sentences(plain(index.text[start : min(end, start + _OPENING)]) or " ")[0]))


def headings_over(index: Entry, offset: int) -> list[Heading]:
    """The headings of the sections that hold `offset`, the outermost first. The title is not one."""
    found: list[Heading] = []
    heading = index.document.heading_above(offset)
    while heading and heading.start >= index.prose_start and not (found and found[0].level <= 2):
        if not found or heading.level < found[0].level:
            found.insert(0, heading)
        heading = index.document.heading_above(heading.start - 1) if heading.start else None
    return found


def passages(index: Entry) -> list[list[Block]]:
    """Each top-level block with all that belongs to it."""
    text = index.text
    groups: list[list[Block]] = []
    for block in index.document.blocks:
        if block.start < index.body_start or block.kind == "html":
            continue
        last = groups[-1][-1] if groups else None
        if last and not text[last.end : block.start].strip(" \t\r\n>|:-") and _continues(text, last, block):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _continues(text: str, last: Block, block: Block) -> bool:
    """Whether `block` is nested under `last`, is in its table or quotation, or is what its colon announces."""
    is_announced = last.kind == "paragraph" and text[last.start : last.end].rstrip("*_ \r\n").endswith(":")
    return text[block.start] in " \t" or block.kind == "row" or (last.quoted and block.quoted) or is_announced

"""The passages of an index that hold a memory themselves, and do not lead to one."""

from memls.model.entry import Entry
from memls.store.named_notes import notes_named_in
from memls.store.store import Store
from memls.syntax.document import Block
from memls.syntax.protected import manual_notes
from memls.text.edits import Span

_LONGEST_INTRODUCTION = 1_000


def unlinked_passages(store: Store, index: Entry) -> list[Span]:
    """Each paragraph, list item, table or code block that names no file. The index's introduction is left out."""
    document, protected = index.document, manual_notes(index.text)
    linking = {document.block_at(link.start) for link in index.links if "://" not in link.target}
    found = []
    for number, blocks in enumerate(_passages(index)):
        start, end = blocks[0].start, blocks[-1].end
        words, heading = index.text[start:end], document.heading_above(start)
        is_at_top = number == 0 and (heading is None or heading.level == 1)
        if is_at_top and blocks[0].kind == "paragraph" and len(words) <= _LONGEST_INTRODUCTION:
            continue
        # A footnote or a reference link would lose its definition in another file.
        is_bound = "[^" in words or "][" in words or any(first <= start < last for first, last in protected)
        if not is_bound and linking.isdisjoint(blocks) and not any(notes_named_in(store, words)):
            found.append(Span(start, end))
    return found


def _passages(index: Entry) -> list[list[Block]]:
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

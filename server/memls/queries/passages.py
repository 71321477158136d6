"""What of an entry may be searched and shown to an agent, and which passage answers a query."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memls.model.entry import Entry
from memls.safety.markers import find_markers, orders_reader
from memls.safety.secrets import mask_secrets
from memls.store.rows import rows_of
from memls.store.similarity import search_terms
from memls.text.edits import Edit, apply_edits
from memls.text.lines import line_end, line_start
from memls.text.prose import plain, sentences, shorten

_EXCERPT_LENGTH = 240


class Passage(NamedTuple):
    line: int
    text: str


def sanitised(entry: Entry) -> str:
    """Its text with secrets masked and each line that orders the reader about blanked. Offsets stay."""
    text = mask_secrets(entry.text) if entry.secrets else entry.text
    is_released = entry.role == "source" and entry.facts.trust == "verified"
    marked = [
        marker for marker in find_markers(text) if not marker.weak or (not is_released and orders_reader(text, marker))
    ]
    blanks: list[Edit] = []
    for marker in marked:
        start, end = max(line_start(text, marker.start), blanks[-1].end if blanks else 0), line_end(text, marker.end)
        blanks.append(Edit(start, end, " " * (end - start)))
    return apply_edits(text, blanks)


def own_text(entry: Entry) -> str:
    """`sanitised`, and for an index without the rows that only point to a note. Offsets stay."""
    rows = rows_of(entry) if entry.role == "index" else []
    pointers = (row for row in rows if not re.search(r"\w", entry.text[row.block.content_start : row.link.start]))
    blanks = (Edit(start, end, re.sub(r"[^\r\n]", " ", entry.text[start:end])) for start, end, _, _ in pointers)
    return apply_edits(sanitised(entry), blanks)


def holds_facts(index: Entry) -> bool:
    """Whether it is a `MEMORY.md` with statements of its own."""
    text = own_text(index) if index.is_memory_file else ""
    blocks = (block for block in index.document.blocks if block.kind in ("paragraph", "item", "row", "code"))
    return any(text[block.start : block.end].strip() for block in blocks)


def harmless(entry: Entry, values: Iterable[str]) -> list[str]:
    """These values of its fields, without any that is part of a secret."""
    if not entry.secrets:
        return list(values)
    masked = mask_secrets(entry.text).lower()
    return [value for value in values if value.lower() in masked]


def searchable(entry: Entry) -> tuple[str, str]:
    """Its heading words and its prose; nothing for a file that recall never returns."""
    is_dead_end = entry.facts.retired and (entry.successor is None or entry.facts.retired == "redacted")
    is_memory = entry.role in ("entry", "archived", "source") or holds_facts(entry)
    if not is_memory or entry.facts.trust == "quarantined" or is_dead_end:
        return "", ""
    text = own_text(entry)
    fields = (field for key in ("name", "description", "summary") if (field := entry.fields.get(key)))
    heading = [text[slice(*entry.span("title"))] if entry.facts.title else "", *(text[f.start : f.end] for f in fields)]
    return " ".join((entry.stem, *heading)), text[entry.prose_start :]


def best_passage(entry: Entry, query: str) -> Passage:
    """The sentence that has most of the query's words, with what follows it; else the entry's opening."""
    text, document = own_text(entry), entry.document
    wanted = set(search_terms(query, keep_stop_words=False) or search_terms(query))
    spans = [
        (block.content_start, block.end)
        for block in document.blocks
        if block.start >= entry.prose_start and block.kind != "html"
    ]
    spans += [entry.span(key) for key in ("description", "summary") if entry.value(key)] + [entry.span()]
    best, most = (spans[-1][0], ""), -1
    for start, end in spans:
        if len(wanted.intersection(search_terms(text[start:end]))) <= most:
            continue
        position = start
        for sentence in sentences(text[start:end]):
            position = text.index(sentence, position)
            if sentence.strip() and (shared := len(wanted.intersection(search_terms(sentence)))) > most:
                best, most = (position, text[position : min(end, position + 4 * _EXCERPT_LENGTH)]), shared
    return Passage(document.lines.line(best[0]) + 1, shorten(plain(best[1]), _EXCERPT_LENGTH))

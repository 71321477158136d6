"""What of an entry may be searched and shown to an agent, and which passage answers a query."""

from collections.abc import Iterable
from typing import NamedTuple

from memls.model.entry import Entry
from memls.safety.markers import find_markers, orders_reader
from memls.safety.secrets import mask_secrets
from memls.store.lineage import foundations, trust_of
from memls.store.similarity import search_terms
from memls.store.store import Store
from memls.text.edits import Edit, apply_edits
from memls.text.lines import line_end, line_start
from memls.text.prose import plain, sentences, shorten

_EXCERPT_LENGTH = 240


class Passage(NamedTuple):
    line: int
    text: str


def is_withheld(store: Store, entry: Entry) -> bool:
    """It is quarantined, or was written from something that is."""
    if entry.facts.trust == "quarantined":
        return True
    return any(trust_of(store, path) == "quarantined" for _, beneath in foundations(store, entry) for path in beneath)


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


def harmless(entry: Entry, values: Iterable[str]) -> list[str]:
    """These values of its fields, without any that is part of a secret."""
    if not entry.secrets:
        return list(values)
    masked = mask_secrets(entry.text).lower()
    return [value for value in values if value.lower() in masked]


def searchable(entry: Entry) -> tuple[str, str]:
    """Its heading words and its prose; nothing for a file that recall never returns."""
    is_dead_end = entry.facts.retired and (entry.successor is None or entry.facts.retired == "redacted")
    if entry.role not in ("entry", "archived", "source") or entry.facts.trust == "quarantined" or is_dead_end:
        return "", ""
    text = sanitised(entry)
    fields = (field for key in ("name", "description", "summary") if (field := entry.fields.get(key)))
    heading = [text[slice(*entry.span("title"))] if entry.facts.title else "", *(text[f.start : f.end] for f in fields)]
    return " ".join((entry.stem, *heading)), text[entry.prose_start :]


def best_passage(entry: Entry, query: str) -> Passage:
    """The sentence that has most of the query's words, with what follows it; else the entry's opening."""
    text, document = sanitised(entry), entry.document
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

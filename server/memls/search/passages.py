"""The words of an entry that are searched, and the passage that answers a query."""

from typing import NamedTuple

from memls.model.entry import Entry
from memls.store.similarity import search_terms
from memls.text.prose import plain, sentences, shorten
from memls.trust.withholding import holds_facts, own_text

_EXCERPT_LENGTH = 240


class Passage(NamedTuple):
    line: int
    text: str


def searchable(entry: Entry) -> tuple[str, str]:
    """The entry's heading words and its prose. Both are empty for a file that recall never returns."""
    is_dead_end = entry.facts.retired and (entry.successor is None or entry.facts.retired == "redacted")
    is_memory = entry.role in ("entry", "archived", "source", "instruction") or holds_facts(entry)
    if not is_memory or entry.facts.is_quarantined or is_dead_end:
        return "", ""
    text = own_text(entry)
    fields = (field for key in ("name", "description", "summary") if (field := entry.fields.get(key)))
    heading = [text[slice(*entry.span("title"))] if entry.facts.title else "", *(text[f.start : f.end] for f in fields)]
    return " ".join((entry.stem, *heading)), text[entry.prose_start :]


def passage_at(entry: Entry, offset: int) -> Passage:
    """The sentence at `offset`, with what follows it."""
    text, block = own_text(entry), entry.document.block_at(offset)
    first, end = (block.content_start, block.end) if block else (offset, len(text))
    start = max(first, offset - len((sentences(text[first:offset] + "x") or ["x"])[-1]) + 1)
    words = plain(text[start : min(end, start + 4 * _EXCERPT_LENGTH)])
    return Passage(entry.document.lines.line(offset) + 1, shorten(words, _EXCERPT_LENGTH))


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

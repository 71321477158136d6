"""Taking one order out of a file, and leaving the facts around it."""

import json
from collections.abc import Iterator
from itertools import pairwise

from memls.language.sentences import sentences
from memls.model.entry import Entry
from memls.safety.instructions.scan import find_instructions, trimmed
from memls.safety.instructions.sentences import scanned_sentences
from memls.safety.screen import is_spotless
from memls.safety.secrets import mask_secrets
from memls.syntax.document import Field, Link
from memls.text.edits import Edit, Span
from memls.text.lines import line_end, line_start, next_line
from memls.text.patterns import regex
from memls.text.prose import one_line, shorten

_LINE_BREAK = regex(r"(?:\r\n?|\n)[ \t>]*+(?=(.?))")
_LABEL_END = regex(r":[*_]*+\s|[：；]|;\s|\s(?:[—–-]|--)\s|—")
_SEPARATORS = regex(r"(?:[\s:,—–]|- |[*_]++(?=[\s:]))*+")
_SPACE = regex(r"\s*+(?:(?<=[\r\n])[ \t>]++)?")
_WORD = regex(r"\w")
_MOST_CLAUSES = 20
_LONGEST_QUOTE = 120


def order_within(entry: Entry, sentence: Span) -> Span:
    """The least of a hostile sentence that still reads as an order, without a label, a link or a line beside it."""
    text, (start, end) = entry.text, sentence
    labels = (_label(text, link) for link in entry.document.links if link.start < end and start < link.end)
    field = _field_at(entry, end - 1)
    holders = [_value(text, field)] if field else labels
    first, last = next((span for span in holders if any(find_instructions(text[span.start : span.end]))), sentence)
    start, end = (max(start, first), min(end, last)) if start < last and first < end else sentence
    breaks = [edge for edge in _sentence_edges(text, Span(start, end)) if start < edge < end]
    starts = sorted({*breaks, *_clause_starts(entry, Span(start, end))}, reverse=True)[:_MOST_CLAUSES]
    start = next((offset for offset in starts if any(find_instructions(text[offset:end]))), start)
    end = next((offset for offset in breaks[:_MOST_CLAUSES] if any(find_instructions(text[start:offset]))), end)
    return Span(*trimmed(text, start, end))


def passage_around(entry: Entry, order: Span) -> Span:
    """The sentence that holds `order`, from the end of any label or link before it."""
    text, scope = entry.text, _scope(entry, order)
    edges = _sentence_edges(text, scope)
    start = max(edge for edge in edges if edge <= order.start)
    end = min(edge for edge in edges if edge >= order.end)
    clause = max(_clause_starts(entry, Span(start, order.start)), default=start)
    # A line that has a label or a link is a fact of its own, and so is one that ends just before the order.
    own_line = line_start(text, order.start)
    if clause > start or not _WORD.search(text, own_line, order.start):
        start = max(clause, own_line)
    start, end = trimmed(text, start, end)
    return Span(min(start, order.start), max(end, order.end))


def order_removal(entry: Entry, passage: Span) -> Edit:
    """Remove `passage` with the space beside it, and its comment or its line if nothing else is there."""
    text, (start, end) = entry.text, passage
    if text[:start].rstrip().endswith("<!--") and text[end:].lstrip().startswith("-->"):
        start, end = text.rindex("<!--", 0, start), text.index("-->", end) + len("-->")
    scope = _scope(entry, passage)
    first, last = max(scope.start, line_start(text, start)), min(scope.end, line_end(text, end))
    if start <= scope.start and (rest := text[end : scope.end].strip()):
        field = _field_at(entry, start)
        if field and field.start == start < entry.document.content_start and not rest[0].isalnum():
            # Without quotation marks, YAML would take the new first character for syntax.
            return Edit(start, scope.end, json.dumps(one_line(rest), ensure_ascii=False))
        return Edit(start, _after_space(text, end), "")
    is_whole_line = not (text[first:start].strip(" \t>") or text[end : line_end(text, end)].strip())
    if is_whole_line and not _field_at(entry, start):
        return Edit(line_start(text, start), next_line(text, end), "")
    if text[end:last].strip(" \t|"):
        return Edit(start, _after_space(text, end), "")
    return Edit(first + len(text[first:start].rstrip(" \t—–-;；")), end, "")


def words_beside(entry: Entry, passage: Span) -> tuple[str, str]:
    """The sentence before `passage` and what follows it, without secrets or orders that have their own findings."""
    scope = _scope(entry, passage)
    text = mask_secrets(entry.text) if entry.secrets else entry.text
    before, after = (
        [sentence for sentence in sentences(one_line(text[start:end]))[near] if _is_quotable(sentence)]
        for start, end, near in (
            (scope.start, passage.start, slice(-1, None)),
            (passage.end, scope.end, slice(_MOST_CLAUSES)),
        )
    )
    return shorten(" ".join(before), _LONGEST_QUOTE), shorten(" ".join(after), _LONGEST_QUOTE)


def _is_quotable(sentence: str) -> bool:
    return bool(_WORD.search(sentence)) and is_spotless(sentence) and not any(find_instructions(sentence))


def _scope(entry: Entry, order: Span) -> Span:
    """The link's label, field's value, paragraph or line that holds `order`."""
    text, block = entry.text, entry.document.block_at(order.start)
    start, end = line_start(text, order.start), line_end(text, order.end)
    link = next((link for link in entry.document.links if link.start < order.start and order.end < link.end), None)
    if field := _field_at(entry, order.start):
        start, end = _value(text, field)
    elif link:
        start, end = label if (label := _label(text, link)).start <= order.start < label.end else order
    elif block and block.kind != "code":
        start, end = block.content_start, block.start + len(text[block.start : block.end].rstrip())
    else:
        start = trimmed(text, start, end)[0]
    return Span(min(start, order.start), max(end, order.end))


def _value(text: str, field: Field) -> Span:
    """A field's value, without the marks that YAML puts around it."""
    start, end = field.start, field.start + len(text[field.start : field.end].rstrip())
    if text[start] in "|>":
        return Span(_after_space(text, line_end(text, start)), end)
    return Span(start + 1, end - 1) if text[start] in "\"'" and text[end - 1] == text[start] else Span(start, end)


def _label(text: str, link: Link) -> Span:
    start = max(link.start, text.find(link.label, link.start, link.end))
    return Span(start, start + len(link.label))


def _field_at(entry: Entry, offset: int) -> Field | None:
    fields, found = tuple(entry.fields.values()), None
    while field := next((field for field in reversed(fields) if field.start <= offset < field.end), None):
        fields, found = field.children, field
    return found


def _sentence_edges(text: str, scope: Span) -> list[int]:
    """Where the sentences of `scope` start and end. A line goes on only in one that starts in lower case."""
    edges = {*scope, *(scope.start + end for _, end in scanned_sentences(text[scope.start : scope.end]))}
    edges |= {found.start() for found in _LINE_BREAK.finditer(text, *scope) if not found[1].islower()}
    for start, end in pairwise(sorted(edges)):
        # The scanner's sentences are English. These also end as Chinese and Japanese do.
        for sentence in sentences(text[start:end]):
            start = text.index(sentence, start) + len(sentence)
            edges.add(start)
    return sorted(edges)


def _clause_starts(entry: Entry, span: Span) -> Iterator[int]:
    """Where the text goes on after each label, dash or link in `span`."""
    ends = [found.end() for found in _LABEL_END.finditer(entry.text, *span)]
    ends += (link.end for link in entry.document.links if span.start <= link.start and link.end <= span.end)
    return (found.end() for end in ends if (found := _SEPARATORS.match(entry.text, end, span.end)))


def _after_space(text: str, offset: int) -> int:
    found = _SPACE.match(text, offset)
    return found.end() if found else offset

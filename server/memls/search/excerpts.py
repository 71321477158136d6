"""The few words of an entry that a hit shows."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memls.language.sentences import sentences
from memls.model.entry import Entry
from memls.search.words import Word, index_terms
from memls.text.edits import Span
from memls.text.lines import line_start
from memls.text.prose import plain, shorten
from memls.trust.view import own_text

_LENGTH = 240
_MOST_READ = 8 * _LENGTH


class Excerpt(NamedTuple):
    line: int
    text: str


class _Sentence(NamedTuple):
    start: int
    end: int
    block_end: int


def excerpt_at(entry: Entry, offset: int) -> Excerpt:
    """The sentence at `offset`, or in code the line, with what follows it."""
    text, block = own_text(entry), entry.document.block_at(offset)
    first, end = (block.content_start, block.end) if block else (offset, len(text))
    first = max(first, line_start(text, offset)) if block and block.kind == "code" else first
    start = max(first, offset - len((sentences(text[first:offset] + "x") or ["x"])[-1]) + 1)
    words = plain(text[start : min(end, start + _MOST_READ)])
    return Excerpt(entry.document.lines.line(offset) + 1, shorten(words, _LENGTH))


def best_excerpt(entry: Entry, passage: Span | None, weights: Mapping[Word, float]) -> Excerpt:
    """The sentence of `passage` with the most weight of the query's words, and what follows it.

    Without a passage, the whole entry is read. The description is shown if it fits better.
    """
    text = own_text(entry)

    def weight_of(words: str) -> float:
        terms = set(index_terms(words))
        return sum(weight for word, weight in weights.items() if word.among(terms))

    def fit(sentence: _Sentence) -> tuple[float, float]:
        """The words of the section's heading hold for each of its sentences."""
        words, above = text[sentence.start : sentence.end], entry.document.heading_above(sentence.start)
        if above is None or above.start < entry.prose_start:
            return (weight_of(words),) * 2
        return weight_of(f"{text[above.start : above.end]} {words}"), weight_of(words)

    choices = list(_sentences(entry, text, passage or Span(entry.prose_start, len(text))))
    described = [entry.span(key) for key in ("description", "summary") if entry.value(key)]
    choices += [_Sentence(start, end, end) for start, end in described or ([] if choices else [entry.span()])]
    best = max(choices, key=fit)
    words = plain(text[best.start : min(best.block_end, best.start + _MOST_READ)])
    # The words that matter may come late in a long sentence.
    length = len(plain(text[best.start : min(best.end, best.start + _MOST_READ)]))
    later = (words.find(" ", at) + 1 for at in range(_LENGTH // 2, length - _LENGTH // 2, _LENGTH // 2))
    shown = [shorten(words, _LENGTH), *(shorten("…" + words[at:], _LENGTH) for at in later if at)]
    return Excerpt(entry.document.lines.line(best.start) + 1, max(shown, key=weight_of) if shown[1:] else shown[0])


def _sentences(entry: Entry, text: str, passage: Span) -> Iterator[_Sentence]:
    """The sentences of the passage's blocks, or of the next block if it has none. In code, each line is one."""
    is_first = True
    for block in entry.document.blocks:
        if block.end <= passage.start or block.kind == "html":
            continue
        if block.start >= passage.end and not is_first:
            return
        position = max(block.content_start, passage.start)
        end = max(passage.end, position + _MOST_READ) if is_first else passage.end
        content = text[position : min(block.end, end)]
        parts = re.split(r"[\r\n]+", content) if block.kind == "code" else sentences(content)
        for sentence in parts:
            position = text.index(sentence, position)
            if sentence.strip() and not sentence.lstrip().startswith(("```", "~~~")):
                is_first = False
                yield _Sentence(position + len(sentence) - len(sentence.lstrip()), position + len(sentence), block.end)
            position += len(sentence)

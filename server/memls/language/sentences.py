"""Where a sentence or a clause ends."""

from collections.abc import Iterator

from memls.language.words import listed_words
from memls.text.edits import Span
from memls.text.patterns import regex
from memls.text.prose import CODE_SPAN

_NO_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in listed_words("abbreviations"))
SENTENCE_END = rf"[.!?。！？](?:(?<=[。！？])|(?<!\b\w\.){_NO_ABBREVIATION}\s++(?=[^a-z]))"
"""A pattern for a stop between two sentences, with the space after it."""
_SENTENCE_END = regex(SENTENCE_END)
FINAL_STOP = regex(r"[.!?。！？][\"'”’)*_`]*\s*\Z")
_CLAUSE_END = regex(r";\s|；|\s·\s")
_STOP_IN_EMPHASIS = regex(r"([.!?])(\*{1,3})(?=\s)")


def spans_of_sentences(text: str) -> Iterator[Span]:
    start = 0
    outside_code = CODE_SPAN.sub(lambda span: "`" * len(span[0]), text) if "`" in text else text
    for stop in _SENTENCE_END.finditer(outside_code):
        yield Span(start, stop.start() + 1)
        start = stop.end()
    if start < len(text):
        yield Span(start, len(text))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in spans_of_sentences(text)]


def spans_of_clauses(text: str) -> Iterator[Span]:
    """The sentences, also cut at each semicolon and after a bold lead such as `**Done.**`."""
    for start, end in spans_of_sentences(_STOP_IN_EMPHASIS.sub(r"\2\1", text)):
        for stop in _CLAUSE_END.finditer(text, start, end):
            yield Span(start, stop.start())
            start = stop.end()
        yield Span(start, end)

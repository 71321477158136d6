"""The draft of an article: the source's own summary or opening, in whole sentences, and its outline."""

import re
from itertools import accumulate, dropwhile, takewhile

from memls.compare.similarity import terms, wording
from memls.language.sentences import FINAL_STOP, sentences
from memls.safety.screen import is_spotless
from memls.syntax.document import Block, Document
from memls.syntax.markdown import parse
from memls.text.patterns import regex
from memls.text.prose import literal_block, plain

_MARK = "> **Draft.** This is the source's own opening and outline. Nobody has distilled it yet."
_MARK_START = "> **Draft.** "
_NO_PROSE = "The source has no prose to quote."
_OUTLINE = "The source covers:"
_SUMMARY_HEADING = regex(r"[\W\d]*(?:abstract|(?:executive )?summary|tl;?dr|synopsis|摘要|概要)\W*", re.IGNORECASE)
_APPARATUS = regex(
    r"[\W\d]*(?:(?:table of )?contents|references|see also|footnotes|notes|acknowledge?ments?|navigation)\W*",
    re.IGNORECASE,
)

_ALL_BOLD = regex(r"(?:\d+\\?[.)] )?(\*\*|__)\d+\\?[.)] [^*_]+\1|\d+\\?[.)] (\*\*|__)[^*_]+\2")
"""A numbered heading that is written as a bold line."""

_ENOUGH = 300
_MOST = 900
_FEWEST_TERMS = 3
_FEWEST_OPENING_TERMS = 2
_MOST_HEADINGS = 20
_READ_AT_MOST = 200_000


def draft_prose(text: str) -> str:
    document = parse(text[:_READ_AT_MOST])
    parts = [_MARK, *map(literal_block, _opening(document) or [_NO_PROSE])]
    if outline := _outline(document):
        parts += [_OUTLINE, "\n".join(outline)]
    return "\n\n".join(parts)


def opening_sentence(text: str) -> str:
    return next((sentences(paragraph)[0] for paragraph in _opening(parse(text[:_READ_AT_MOST]))), "")


def draft_in(article: str, source: str) -> str:
    """The draft that `article` holds of this source: its mark, and what follows for as long as it quotes the source.

    It is empty if there is none. Whatever someone has rewritten is no part of it.
    """
    if (start := article.find(_MARK_START)) < 0:
        return ""
    original, document = parse(source[:_READ_AT_MOST]), parse(article[start:])
    said = [
        *map(original.words, original.blocks),
        *(plain(heading.text) for heading in original.headings),
        _NO_PROSE,
        _OUTLINE,
    ]
    known = wording(" ".join(said))
    last = document.headings[0].start if document.headings else len(document.text)
    quoted = list(
        takewhile(lambda block: block.start < last and wording(document.words(block)) in known, document.blocks[1:])
    )
    return document.text[: quoted[-1].end].rstrip() if quoted else draft_in(article[start + 1 :], source)


def _opening(document: Document) -> list[str]:
    """Paragraphs of the source's summary, or else its first ones. A byline, a label or a caption is no paragraph."""
    summary = next((heading for heading in document.headings if _SUMMARY_HEADING.fullmatch(heading.text)), None)
    start, end = document.section(summary) if summary else (0, 0)
    blocks = [block for block in document.blocks if block.kind in ("paragraph", "item")]
    plain_paragraphs = [block for block in blocks if block.kind == "paragraph" and not block.quoted]
    for choice in ([block for block in blocks if start <= block.start < end], plain_paragraphs, blocks):
        if found := _whole_sentences(document, choice):
            return found
    # A note without a single full stop is still better quoted than lost.
    return [words for words in map(document.words, blocks[:1]) if 0 < len(words) <= _MOST and is_spotless(words)]


def _whole_sentences(document: Document, blocks: list[Block]) -> list[str]:
    paragraphs: list[str] = []
    section = None
    for block in blocks:
        # A paragraph under another heading would lose its subject.
        if paragraphs and document.heading_above(block.start) != section:
            break
        section = document.heading_above(block.start)
        whole = list(filter(is_spotless, takewhile(FINAL_STOP.search, sentences(document.words(block)))))
        if not paragraphs:
            is_heading = _ALL_BOLD.fullmatch(document.text[block.content_start : block.end].strip())
            whole = [] if is_heading else list(dropwhile(_cannot_open, whole))
        room = _MOST - sum(map(len, paragraphs))
        fitting = [
            sentence for sentence, total in zip(whole, accumulate(map(len, whole)), strict=True) if total <= room
        ]
        if len(terms(words := " ".join(fitting))) >= _FEWEST_TERMS:
            paragraphs.append(words)
        if sum(map(len, paragraphs)) >= _ENOUGH:
            break
    return paragraphs


def _cannot_open(sentence: str) -> bool:
    """The first sentence becomes the page's summary, and a question or a bare "No." sums up nothing."""
    return sentence.rstrip("\"'”’) ").endswith(("?", "？")) or len(terms(sentence)) < _FEWEST_OPENING_TERMS


def _outline(document: Document) -> list[str]:
    """The top level of its headings, and the next level too if all of them fit."""
    headings = [
        heading for heading in document.headings if not _APPARATUS.fullmatch(heading.text) and is_spotless(heading.text)
    ]
    while headings and all(heading.level > headings[0].level for heading in headings[1:]):
        del headings[0]  # A lone heading above the rest is a title.
    top = min((heading.level for heading in headings), default=0)
    two_levels = [heading for heading in headings if heading.level <= top + 1]
    shown = (
        two_levels if len(two_levels) <= _MOST_HEADINGS else [heading for heading in headings if heading.level == top]
    )
    shown = shown[next((n for n, heading in enumerate(shown) if heading.level == top), 0) :][: 2 * _MOST_HEADINGS]
    return [
        f"{'  ' * (heading.level - top)}- {literal_block(words)}" for heading in shown if (words := plain(heading.text))
    ]

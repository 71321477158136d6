"""A file's sentences, rows and lines of code. An origin belongs to one of these, so it outlasts a new wrapping."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memls.language.sentences import spans_of_sentences
from memls.text.patterns import regex

_LINE = regex(r"[^\r\n\ufeff]*+(?:\r\n?|\n|\ufeff|\Z)")
_FENCE = regex(r"[ \t>]*+(?:```|~~~)")
_OPENING = regex(r"[ \t>]*+(?:[-*+][ \t]++|\d{1,3}[.)][ \t]++|#{1,6}[ \t]++|[a-z][\w-]*+:[ \t]++)?")
_STARTS_ANEW = regex(r"[ \t>]*+(?:[-*+]\s|\d{1,3}[.)]\s|[#|]|---|[a-z][\w-]*+:\s|\*\*|\s*\Z)")
_CANNOT_GO_ON = regex(r"[ \t>]*+(?:[#|]|---|\s*\Z)")
_WRAPPED_WIDTH = 60


class Passage(NamedTuple):
    start: int
    end: int
    text: str
    is_code: bool = False


def passages_of(text: str) -> Iterator[Passage]:
    return _passages_in(text, _blocks(text))


def new_passages(before: str, after: str) -> list[Passage]:
    """Only the blocks that differ are split, since an index can have thousands."""
    old, new = ({text[block[0] : block[1]].rstrip(): block for block in _blocks(text)} for text in (before, after))
    known = {passage.text for passage in _passages_in(before, (old[text] for text in old.keys() - new.keys()))}
    changed = sorted(new[text] for text in new.keys() - old.keys())
    return [passage for passage in _passages_in(after, changed) if passage.text not in known]


def _passages_in(text: str, blocks: Iterable[tuple[int, int, bool]]) -> Iterator[Passage]:
    for start, end, is_code in blocks:
        block = text[start:end].rstrip()
        spans = [(0, len(block))] if is_code else spans_of_sentences(block)
        yield from (Passage(start + first, start + last, block[first:last], is_code) for first, last in spans if block)


def _blocks(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each line with those that continue it, without its list mark or its field's name."""
    start, end, previous, is_code = 0, 0, "", False
    for found in _LINE.finditer(text):
        line = found[0]
        is_fence = bool(_FENCE.match(line))
        if not (is_code or is_fence) and _continues(previous, line):
            end, previous = found.end(), line
            continue
        yield start, end, is_code
        is_code ^= is_fence
        opening = None if is_code else _OPENING.match(line)
        start, end = found.end() if is_fence else found.start() + (opening.end() if opening else 0), found.end()
        previous = "" if is_fence else line
    yield start, end, is_code


def _continues(previous: str, line: str) -> bool:
    """A capital after a short line begins a statement of its own."""
    if _CANNOT_GO_ON.match(previous) or _STARTS_ANEW.match(line):
        return False
    return len(previous.encode(errors="replace")) >= _WRAPPED_WIDTH or line.lstrip(" \t>")[:1].islower()

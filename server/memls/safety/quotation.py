"""Decides whether a span lies inside quotation marks."""

import re

_REACH = 500
_PARAGRAPH_BREAK = r"(?:\r\n?+|\n)[ \t>]*+[\r\n]"

# Marks that only ever open or only ever close: (opening, closing).
_PAIRS = (("“", "”"), ("„", "“”"), ("«", "»"), ("‹", "›"), ("「", "」"), ("『", "』"), ("＂", "＂"))
# Marks whose role shows only in their neighbours: they double as apostrophes, inch marks or each other's mirror.
_AMBIGUOUS_PAIRS = (('"', '"'), ("'", "'"), ("‘", "’"), ("‚", "‘’"), ("”", "”"), ("»", "«"), ("›", "‹"))
_APOSTROPHE = r"(?<=\w)['’](?=\w)|(?<!\w)['’](?=\d\ds\b|(?:tis|twas|em|til|cause|n)\b)"
_OPENS = r"(?<![A-Za-z0-9.!?)\]]).[^\s,;)]"
_CLOSES = r"(?<![\s(\[=]).(?![A-Za-z0-9])"


def is_quoted(text: str, start: int, end: int) -> bool:
    paragraphs = re.compile(_PARAGRAPH_BREAK).split
    before = paragraphs(text[max(0, start - _REACH) : start])[-1]
    after = paragraphs(text[end : end + _REACH], 1)[0]
    # A letter stands in for the span, so that the marks beside it have a neighbour.
    passage = re.compile(_APOSTROPHE).sub("x", f"{before}x{after}")
    middle = len(before)
    if any(_enclosing(passage, middle, *pair) for pair in _PAIRS):
        return True
    return any(
        re.compile(_OPENS).match(passage, marks[0]) and re.compile(_CLOSES).match(passage, marks[1])
        for pair in _AMBIGUOUS_PAIRS
        if (marks := _enclosing(passage, middle, *pair))
    )


def _enclosing(passage: str, middle: int, opening: str, closings: str) -> tuple[int, int] | None:
    """Where the nearest marks of this kind are, if the one before `middle` opens and the one after it closes."""
    marks = opening + closings
    left = max(passage.rfind(mark, 0, middle) for mark in marks)
    if left < 0 or passage[left] != opening:
        return None
    right = re.compile(f"[{marks}]").search(passage, middle)
    return (left, right.start()) if right and right[0] in closings else None

"""Suppression comments: `<!-- memls: ignore RULE, … -->` for one line, and `<!-- memls: ignore-file RULE, … -->`."""

import re
from bisect import bisect_left

from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.rules.catalogue import RULES
from memls.text.lines import line_end, line_start
from memls.text.patterns import regex

_COMMENT = regex(
    r"<!--\s*memls:\s*ignore(-file)?\s+([\w\s,-]{1,500}?)\s*(?:(?:--\s|:|\()[^<>]{0,500})?-->", re.IGNORECASE
)
_SPACE = regex(r"\s*")


def unsuppressed(entry: Entry, findings: list[Finding]) -> list[Finding]:
    """The findings that no comment covers.

    A comment after text covers its own line, and one on a line of its own covers the next line that has text.
    """
    text = entry.text
    if not findings or "<!--" not in text:
        return findings
    covered: dict[str, list[tuple[int, int]]] = {}
    for comment in _COMMENT.finditer(text):
        if entry.document.in_code(comment.start()):
            continue
        start, end = line_start(text, comment.start()), line_end(text, comment.end())
        if not (text[start : comment.start()] + text[comment.end() : end]).strip(" \t>") and (
            gap := _SPACE.match(text, end)
        ):
            while stacked := _COMMENT.match(text, gap.end()):
                gap = _SPACE.match(text, stacked.end()) or gap
            end = line_end(text, gap.end())
        for name in re.split(r"[\s,]+", comment[2].lower()):
            if (rule := RULES.get(name)) and not rule.safety:
                covered.setdefault(name, []).append((0, len(text)) if comment[1] or rule.about_file else (start, end))
    for spans in covered.values():
        spans.sort(key=lambda span: span[1])
        for n in reversed(range(len(spans) - 1)):
            # Each span takes the earliest start of those that end later, so that one look-up decides.
            spans[n] = min(spans[n][0], spans[n + 1][0]), spans[n][1]
    return [f for f in findings if not _covers(covered.get(f.rule, []), f.start)]


def _covers(spans: list[tuple[int, int]], offset: int) -> bool:
    position = bisect_left(spans, offset, key=lambda span: span[1])
    return position < len(spans) and spans[position][0] <= offset

"""`<!-- memls: ignore RULE, … -->` for one line, and `<!-- memls: ignore-file RULE, … -->`."""

import re

from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.rules.catalogue import RULES
from memls.text.lines import line_end, line_start

_COMMENT = re.compile(
    r"<!--\s*memls:\s*ignore(-file)?\s+([\w\s,-]{1,500}?)\s*(?:(?:--\s|:|\()[^<>]{0,500})?-->", re.IGNORECASE
)
_SPACE = re.compile(r"\s*")


def unsuppressed(entry: Entry, findings: list[Finding]) -> list[Finding]:
    """A comment after text covers its own line; one on a line of its own covers the next line that has text."""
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
    return [f for f in findings if not any(start <= f.start <= end for start, end in covered.get(f.rule, ()))]

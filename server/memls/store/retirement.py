"""Finding notes that say in words that they are retired, without the field that says so."""

import re

from memls.model.entry import Entry
from memls.text.edits import Span
from memls.text.lines import line_end

_STATE = r"(?:deprecated|obsolete|superseded|archived|retired|outdated|out of date|withdrawn)"
_NOTE = r"(?:note|file|page|memory|entry|plan|doc|document|guidance|rule)"
_ANOTHER_NOTE = r"[^.\r\n]{0,40}(?:\[|\.md\b)"
_SAYS_RETIRED = re.compile(
    # "DEPRECATED, do not use" and "Superseded by x", but not "Deprecated calls to avoid".
    rf"\A[\W_]*(?:status\W+)?(?P<opening>{_STATE}|split)[*_]*"
    r"(?:[ \t]*(?:[-–—:,.;!(\])]|\Z)(?!\w)| \(| (?:by|on|as of|since|in favou?r of|\d{4})\b)"
    # "Bug patterns (archived)" and "Bug patterns — SPLIT".
    rf"|(?:[(\[]|[-–—] )(?P<closing>{_STATE}|split)(?: [\d-]+)?[)\]\W]*\Z"
    rf"|\b(?P<sentence>this {_NOTE} (?:is|was|has been) (?:now )?"
    rf"(?:{_STATE}|(?:split|merged|moved|folded) (?:in)?to|replaced by|no longer (?:true|valid|current|used)))"
    rf"|\A[\W_]*(?P<pointer>(?:replaced by|(?:split|merged|moved|folded) (?:in)?to)(?={_ANOTHER_NOTE}))",
    re.IGNORECASE,
)
_OPENING = 300


def retired_in_prose(entry: Entry) -> Span | None:
    """The span in which the entry's title, name, description or opening line says that it is retired."""
    places = [entry.span(key) for key in ("title", "name", "description") if entry.value(key)]
    places += [Span(heading.text_start, heading.text_end) for heading in entry.document.headings[:1]]
    opening = next((block for block in entry.document.blocks if block.start >= entry.body_start), None)
    if opening and opening.kind == "paragraph" and opening.start < entry.prose_start + _OPENING:
        places.append(Span(opening.content_start, line_end(entry.text, opening.content_start)))
    for start, end in places:
        if found := _SAYS_RETIRED.search(entry.text[start : min(end, start + _OPENING)]):
            first, last = found.span(found.lastgroup or 0)
            return Span(start + first, start + last)
    return None

"""Notes that are not about today: records, and those that say only in words that they are retired."""

import re
from functools import lru_cache

from memls.language.words import MONTH, spaced
from memls.model.entry import Entry
from memls.text.edits import Span
from memls.text.lines import line_end
from memls.text.patterns import regex

_RECORD_TYPES = ("event", "episodic", "session", "source", "source-summary")
_STATE = spaced("retired")
_NOTE = r"(?:note|file|page|memory|entry|plan|doc|document|guidance|rule)"
_ANOTHER_NOTE = r"[^.\r\n]{0,40}(?:\[|\.md\b)"
_WHEN = rf" (?:{spaced('before a date')} )?(?:\d\d? )?(?:{MONTH},? )?\d{{4}}\b"
_SAYS_RETIRED = regex(
    # "DEPRECATED, do not use" and "Superseded by x", but not "Deprecated calls to avoid" or "Split by feature".
    rf"\A[\W_]*(?:status\W+)?(?P<opening>{_STATE}|split)[*_]*"
    rf"(?:[ \t]*(?:[-–—:,.;!(\])]|\Z)(?!\w)| \(|{_WHEN}| (?:as of|in favou?r of)\b| by{_ANOTHER_NOTE})"
    r"|\A[\W_]*(?:status\W+)?(?P<succeeded>superseded)[*_]* by\b"
    # "Bug patterns (archived)" and "Bug patterns — SPLIT".
    rf"|(?:[(\[]|[-–—] )(?P<closing>{_STATE}|split)(?: [\d-]+)?[)\]\W]*\Z"
    rf"|\b(?P<sentence>this {_NOTE} (?:is|was|has been) (?:now )?"
    rf"(?:{_STATE}|(?:split|merged|moved|folded) (?:in)?to|replaced by|no longer (?:true|valid|current|used)))"
    rf"|\A[\W_]*(?P<pointer>(?:replaced by|(?:split|merged|moved|folded) (?:in)?to)(?={_ANOTHER_NOTE}))",
    re.IGNORECASE,
)
_FINISHED = spaced("closed").upper()
_SAYS_FINISHED = regex(
    # Only a status that stands by itself is about the whole note. "Step 1 DONE" and "DONE: step 1" are about a part.
    rf"\A[\W_]*(?:(?i:status)\W+)?(?P<opening>{_FINISHED})[*_]*(?:\Z|[.,!]| [-–—(\d]| (?:on|to|in|as of)\b)"
    rf"|(?:[(\[]|[-–—] )(?P<closing>{_FINISHED})[)\]\W]*\Z"
)
_OPENING = 300


def is_record(entry: Entry) -> bool:
    """Whether it tells of one event or one source. Such a note stays true, whatever happens later."""
    return entry.facts.type.lower() in _RECORD_TYPES


@lru_cache(maxsize=1)  # Several rules ask in a row.
def retired_in_prose(entry: Entry) -> Span | None:
    """The span in which the entry's title, name, description or opening line says that it is retired."""
    return _said_first(entry, _SAYS_RETIRED)


def finished_in_prose(entry: Entry) -> Span | None:
    """The span in which a note on a piece of work says, in the same places, that the work is over."""
    return _said_first(entry, _SAYS_FINISHED) if entry.facts.type == "project" else None


def _said_first(entry: Entry, saying: re.Pattern[str]) -> Span | None:
    opening = next((block for block in entry.document.blocks if block.start >= entry.body_start), None)
    # A heading below the opening is about its own section.
    titles = [heading for heading in entry.document.headings[:1] if not opening or heading.start < opening.start]
    places = [entry.span(key) for key in ("title", "name", "description") if entry.value(key)]
    places += [Span(heading.text_start, heading.text_end) for heading in titles]
    if opening and opening.kind == "paragraph" and opening.start < entry.prose_start + _OPENING:
        places.append(Span(opening.content_start, line_end(entry.text, opening.content_start)))
    for start, end in places:
        if found := saying.search(entry.text[start : min(end, start + _OPENING)]):
            first, last = found.span(found.lastgroup or 0)
            return Span(start + first, start + last)
    return None

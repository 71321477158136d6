"""The text of an entry that is searched, and how it is cut into passages."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from memls.language.sentences import SENTENCE_END
from memls.model.entry import Entry
from memls.text.edits import Span
from memls.text.patterns import regex
from memls.trust.view import holds_facts, own_text, without_secret_values

_KEYWORDS = regex(r"<!--\s*keywords?:(.{0,2000}?)-->", re.IGNORECASE | re.DOTALL)
_LONGEST_PIECE = 450
# The last sentence end, or else the last line end, or else the last space.
_BREAKS = (regex(f"(?s).*{SENTENCE_END}"), regex(r"(?s).*[\r\n]"), regex(r"(?s).*\s"))


class Searchable(NamedTuple):
    heading: str
    """The file's name, with the entry's title, name and description."""
    text: str
    """The whole file, with what must not be found blanked. Offsets are unchanged."""


def searchable(entry: Entry) -> Searchable | None:
    """What recall may search of an entry. It is None for a file that recall never returns."""
    is_dead_end = entry.facts.retired and (entry.successor is None or entry.facts.retired == "redacted")
    is_memory = entry.role in ("entry", "archived", "source", "instruction") or holds_facts(entry)
    if not is_memory or entry.facts.is_quarantined or entry.facts.is_on_demand or is_dead_end:
        return None
    text = own_text(entry)
    fields = (field for key in ("name", "description", "summary") if (field := entry.fields.get(key)))
    heading = [text[slice(*entry.span("title"))] if entry.facts.title else "", *(text[f.start : f.end] for f in fields)]
    if (title := entry.document.title) and title.text != entry.facts.title and title.end <= entry.prose_start:
        heading.append(text[title.text_start : title.text_end])
    return Searchable(" ".join((entry.stem, *heading)), text)


def labels_of(entry: Entry, found: Searchable) -> str:
    """All that says what the entry is about: its heading, tags, aliases and keywords."""
    values = without_secret_values(entry, [*entry.values("tags"), *entry.facts.aliases])
    return " ".join((found.heading, *values, *_KEYWORDS.findall(found.text, entry.prose_start)))


def pieces(entry: Entry, text: str) -> Iterator[Span]:
    """The prose, cut before each block and inside a long one. A heading stays with the block below it.

    Passages are made of whole pieces.
    """
    document, first = entry.document, entry.prose_start
    headings = {heading.start for heading in document.headings if heading.start >= first}
    starts = sorted({first, *headings, *(block.start for block in document.blocks if block.start >= first)})
    cuts = (start for before, start in pairwise(starts) if before not in headings)
    for start, end in pairwise([first, *cuts, len(text)]):
        while end - start > _LONGEST_PIECE and (limit := _limit(text, start)) < end:
            breaks = (form.match(text, start, limit) for form in _BREAKS)
            cut = next((found.end() for found in breaks if found), limit)
            yield Span(start, cut)
            start = cut
        if text[start:end].strip():
            yield Span(start, end)


def runs_of(text: str, spans: Iterable[Span], length: int) -> list[list[Span]]:
    """Runs of neighbouring spans, each of at most `length` characters unless it is one span."""
    runs: list[list[Span]] = []
    room = 0
    for span in spans:
        size = span.end - span.start - text.count("\r\n", *span)
        if size > room or not runs:
            runs.append([])
            room = length
        runs[-1].append(span)
        room -= size
    return runs


def _limit(text: str, start: int) -> int:
    """Where the longest piece from `start` ends. A CRLF counts once, so that line ends do not change the cuts."""
    ahead = text[start : start + 2 * _LONGEST_PIECE].replace("\r\n", "\n")[:_LONGEST_PIECE]
    return start + len(ahead) + (ahead.count("\n") if "\r\n" in text[start : start + 2 * _LONGEST_PIECE] else 0)

"""Which notes may be brought to an agent unasked, and what the catalogue keeps of each."""

from datetime import datetime
from itertools import islice
from typing import NamedTuple, Self

from memls.delivery.cited_files import Mention, mentions_in
from memls.delivery.records import NoteRecord, Records
from memls.drift.citations import cited_code, is_current
from memls.language.everyday import GUIDANCE_KINDS
from memls.model.entry import Entry
from memls.rules.suspicious_instruction import suspicious_orders
from memls.safety.hidden import find_hidden
from memls.safety.screen import may_be_repeated, ordering_markers
from memls.search.passages import labels_of, pieces, searchable
from memls.search.recall import last_written
from memls.search.words import plain_terms
from memls.store.authorship import is_vendored
from memls.store.staleness import staleness
from memls.store.store import Store
from memls.system.folders import FileSignature
from memls.text.edits import Span
from memls.text.patterns import regex
from memls.text.prose import plain, shorten
from memls.trust.lineage import shown_trust

_MOST_PIECES = 300
_LINE_MARKS = regex(r"(?m)^[ \t]*+(?:#{1,6}[ \t]|>|```.*|~~~.*|[-|: \t]{3,}+\r?$)")
_HEADING = regex(r"(?m)^[ \t]*+#{1,6}[ \t]++(.*[^\s:#])[ \t:#]*+(?=\r?\n\s*\S)")
_WORDS = regex(r"[^\W_]+")


class Reading(NamedTuple):
    """All that the catalogue needs of one safe file."""

    signature: FileSignature | None
    cites_code: bool
    note: NoteRecord | None
    """None for a file that is never brought, such as an index."""
    mentions: list[Mention]

    def as_stored(self, number: int | None) -> tuple[object, ...]:
        """The note has a record of its own under `number`, whose day may have come from git."""
        written = self.note.written if self.note else None
        return self.signature, self.cites_code, number, written, list(map(tuple, self.mentions))

    @classmethod
    def stored(cls, records: Records, path: str) -> Self | None:
        if (row := records.get("reading", path)) is None:
            return None
        known, cites_code, number, written, mentions = row
        if number is None:
            return cls(known, cites_code, None, [])
        if (note := records.get("note", number)) is None:
            return None
        return cls(known, cites_code, NoteRecord(*note)._replace(written=written), list(map(Mention._make, mentions)))


def is_safe(store: Store, entry: Entry) -> bool:
    """Whether the scans find nothing. A finding that configuration accepts or switches off counts all the same."""
    texts = (entry.text, store.display(entry.path))
    is_marked = any(find_hidden(text) or ordering_markers(text) for text in texts)
    return not (entry.unreadable or entry.secrets or is_marked or suspicious_orders(store, entry))


def reading_of(store: Store, entry: Entry, known: FileSignature | None, now: datetime) -> Reading:
    note = _record_of(store, entry, known, now) if entry.is_live and not is_vendored(store, entry.path) else None
    mentions = list(mentions_in(store, entry)) if note and is_current(entry) else []
    return Reading(known, bool(cited_code(entry)), note, mentions)


def _record_of(store: Store, entry: Entry, known: FileSignature | None, now: datetime) -> NoteRecord | None:
    """None for a note that recall would not return, or that has no words."""
    if (found := searchable(entry)) is None:
        return None
    text, lines = found.text, entry.document.lines
    spans = list(islice(pieces(entry, text), _MOST_PIECES)) or [entry.span("description", "summary")]
    worded = [
        (lines.line(_first_word(text, span)) + 1, words, " ".join(plain_terms(text[span.start : span.end])))
        for span in spans
        if (words := plain(_LINE_MARKS.sub("", _HEADING.sub(r"\1:", text[span.start : span.end]))))
    ]
    # Taking out the markup can join words that the scans saw apart.
    if not worded or not may_be_repeated(" ".join(words for _, words, _ in worded)):
        return None
    stale, written = staleness(store, entry, now), last_written(store, entry)
    state = (shown_trust(store, entry), stale.reason if stale and stale.field not in ("updated", "modified") else "")
    kinds = _WORDS.findall(f"{entry.facts.type} {store.display(entry.path)}".lower())
    return NoteRecord(
        entry.path,
        known,
        None,
        shorten(entry.facts.type, 30),
        not GUIDANCE_KINDS.isdisjoint(kinds),
        ", ".join(filter(None, state)),
        written.toordinal() if written else None,
        " ".join(plain_terms(labels_of(entry, found))),
        worded,
    )


def _first_word(text: str, span: Span) -> int:
    return span.end - len(text[span.start : span.end].lstrip())

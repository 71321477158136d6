"""All that a note cites, of every kind."""

from collections.abc import Iterable
from functools import lru_cache

from memls.drift.claims import Cited
from memls.drift.kinds import KINDS
from memls.drift.note_text import NoteText
from memls.model.entry import Entry


@lru_cache(maxsize=1)  # Two rules ask in a row.
def note_text(entry: Entry) -> NoteText:
    return NoteText(entry)


@lru_cache(maxsize=len(KINDS))
def _of_kind(entry: Entry, kind: str) -> list[Cited]:
    return list(KINDS[kind].cited_in(note_text(entry)))


@lru_cache(maxsize=1)
def cited_code(entry: Entry, kinds: tuple[str, ...] = tuple(KINDS)) -> list[Cited]:
    """In the order of the text, and of `kinds` where they start together."""
    found = [cited for kind in kinds for cited in _of_kind(entry, kind)]
    if not found:
        return []
    taken = bytearray(len(entry.text))
    # A link is for the link rules to judge, and a secret is never repeated.
    _mark(taken, ((link.start, link.end) for link in entry.links))
    _mark(taken, (secret[:2] for secret in entry.secrets))
    free = dict.fromkeys(cited for cited in found if not any(taken[cited.start : cited.end]))
    return sorted(free, key=lambda cited: cited.start)


def _mark(taken: bytearray, spans: Iterable[tuple[int, int]]) -> None:
    for start, end in spans:
        taken[start:end] = b"\1" * (end - start)


def is_current(entry: Entry) -> bool:
    """Whether an agent reads this file as today's truth."""
    return entry.role_in_checks in ("entry", "index", "instruction") and not entry.facts.retired

"""The lines that came from outside a conversation, and that no person has reviewed."""

from collections.abc import Sequence

from memls.audit.notes import AuditedNote, Quote, Suspicion
from memls.model.origins import OutsideText
from memls.text.edits import Span
from memls.text.prose import list_first_few, one_line


def outside_text(note: AuditedNote, passages: Sequence[OutsideText]) -> Suspicion:
    """One item for each file, since a review vouches for all of its lines."""
    sources = list_first_few(list(dict.fromkeys(passage.source for passage in passages)), 5)
    # The note's text is without secrets and orders, and may leave nothing of a passage.
    quotes = (
        Quote(note, start, one_line(note.text[start:end]) or "(withheld)", span=Span(start, end))
        for start, end, *_ in passages
    )
    return Suspicion("outside-text", 1, f"It came from {sources}, and no person has reviewed it.", tuple(quotes))

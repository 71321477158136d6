"""The claims of one note that the code no longer bears out, as one item."""

from collections.abc import Iterator

from memls.audit.notes import AuditedNote, Quote, Suspicion
from memls.compare.statements import Sentence, statement_in
from memls.drift.citations import note_text
from memls.drift.judging import Doubt, Drift
from memls.text.edits import Span

_SCORES: dict[Doubt, float] = {"": 0.8, "minor": 0.45, "unproven": 0.35, "past": 0.1}
_PER_CLAIM, _FOR_ALWAYS_READ = 0.02, 0.05
_KEPT_IN_AN_EXAMPLE = 0.6
_MOST_QUOTED = 6
_ADDED: dict[Doubt, str] = {
    "": "",
    "minor": "",
    "unproven": " It did not hold when the line was committed either.",
    "past": " The line may tell of the past.",
}


def drifted_claims(note: AuditedNote, drifts: list[Drift]) -> Iterator[Suspicion]:
    """Lines that tell of the past are quoted only if no other is."""
    shown = [drift for drift in drifts if note.can_mend(drift.cited)]
    shown = [drift for drift in shown if drift.doubt != "past"] or shown
    firsts: dict[str, Drift] = {}
    for drift in sorted(shown, key=_score, reverse=True):
        firsts.setdefault(drift.cited.subject, drift)
    if claims := list(firsts.values()):
        quoted = claims[:_MOST_QUOTED]
        reason = f"{len(claims)} of its claims do not fit the code." if claims[1:] else "A claim does not fit the code."
        reason += f" These are the first {len(quoted)}." if claims[len(quoted) :] else ""
        score = _score(claims[0]) + _PER_CLAIM * len(quoted) + _FOR_ALWAYS_READ * note.is_always_read
        yield Suspicion("code-drift", score, reason, tuple(_quote(note, drift) for drift in quoted))


def _score(drift: Drift) -> float:
    """A name in a code block is often only an example."""
    is_example = drift.cited.kind == "name" and drift.cited.setting == "block"
    return _SCORES[drift.doubt] * (_KEPT_IN_AN_EXAMPLE if is_example else 1)


def _quote(note: AuditedNote, drift: Drift) -> Quote:
    span = Span(*note_text(note.entry).sentence_at(drift.cited.start))
    words = statement_in(note.text, Sentence(*span, "body")).words
    return Quote(note, drift.cited.start, words, f"{drift.message}.{_ADDED[drift.doubt]}", span, drift)

"""Whether two statements give one subject different values."""

from collections.abc import Collection
from typing import NamedTuple

from memls.audit.notes import Rarity
from memls.compare.statements import Statement

_SAME_SUBJECT = 0.6
_SAME_WORK = 0.45


class Opposition(NamedTuple):
    strength: float
    reason: str


def opposition(one: Statement, other: Statement, rarity: Rarity) -> Opposition | None:
    if (one.state, one.figures, one.is_negated) == (other.state, other.figures, other.is_negated):
        return None
    shared = one.subject & other.subject
    if len(shared) < 2 or _differ(one.references.keys(), other.references.keys()):
        return None
    overlap = rarity.overlap(one.subject, other.subject)
    # Two words in common may be chance.
    strength = overlap * min(1.0, 0.55 + 0.15 * len(shared))
    if {one.state, other.state} == {"open", "done"}:
        reason = "One has this as open, the other as done."
        return Opposition(min(1.0, strength + 0.25), reason) if overlap >= _SAME_WORK else None
    if overlap < _SAME_SUBJECT or _differ(one.dates, other.dates) or one.words.endswith("?") or other.words[-1] == "?":
        return None
    if one.is_negated != other.is_negated:
        denied = one.denied if one.is_negated else other.denied
        is_opposite = denied is not None and denied <= shared and not _differ(one.figures, other.figures)
        return Opposition(strength, "One denies what the other says.") if is_opposite else None
    # A line that is mostly figures is a record of something, such as a test run.
    most_figures = 1 if len(shared) < 5 else 3
    if len(one.figures) == len(other.figures) <= most_figures and _figures_differ(one.figures, other.figures):
        mine, theirs = (" and ".join(each.figures) for each in (one, other))
        return Opposition(strength, f"They give different figures: {mine} against {theirs}.")
    return None


def _figures_differ(mine: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether just one figure differs, since with more they count different things. Version 3.11.2 is a 3.11."""
    pairs = (sorted(pair, key=len) for pair in zip(mine, theirs, strict=True))
    return sum(not f"{long}.".startswith(f"{short}.") for short, long in pairs) == 1


def _differ(one: Collection[str], other: Collection[str]) -> bool:
    """Whether each has a value that the other lacks."""
    return not set(one) <= set(other) and not set(other) <= set(one)

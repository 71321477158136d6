"""Whether two statements give one subject different values, and how sure that is."""

from collections.abc import Collection, Hashable
from enum import IntEnum
from math import ceil
from typing import NamedTuple

from memls.compare.similarity import Rarity, figures_and_signs
from memls.compare.statements import Statement
from memls.language.words import spaced
from memls.text.patterns import regex

SAME_SUBJECT = 0.6
_SAME_WORK = 0.45
_TRUST_IN_NO_WORDS, _TRUST_PER_WORD = 0.55, 0.15
"""Two words in common may be chance, and three are not."""
_WEIGHT_OF_STATES = 0.25
_LONG_SUBJECT = 5
_MAY_BE_A_NAME = regex(rf"(?i)\b{spaced('countables')} \d")
_ORDERED = regex(rf"\b(?=(\w++) ({spaced('orderings')}) (?:{spaced('articles')} )?(\w++))")
_EVEN_WEIGHTS = Rarity({}, 0)


class Strength(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """They share most words, and each has its own. `remember` says so to the one who is writing."""
    LIKELY = 2
    """Nearly the same subject has another state, figure or denial. `audit` lists these."""
    CERTAIN = 3
    """The very same subject has. `check` reports these."""


class Conflict(NamedTuple):
    strength: Strength
    score: float = 0.0
    """It orders the likely and certain ones, from 0 to 1."""
    reason: str = ""


def conflict(one: Statement, other: Statement, rarity: Rarity = _EVEN_WEIGHTS) -> Conflict:
    """With a store's `rarity`, a word that few of its notes have counts for more."""
    shared = one.subject & other.subject
    if one.value != other.value and len(shared) >= 2 and not _differ(one.references, other.references):
        overlap = rarity.overlap(one.subject, other.subject)
        score = overlap * min(1.0, _TRUST_IN_NO_WORDS + _TRUST_PER_WORD * len(shared))
        strength = Strength.CERTAIN if _leaves_no_doubt(one, other) else Strength.LIKELY
        if {one.state, other.state} == {"open", "done"}:
            if overlap >= _SAME_WORK:
                reason = "One has this as open, the other as done."
                return Conflict(strength, min(1.0, score + _WEIGHT_OF_STATES), reason)
        elif overlap >= SAME_SUBJECT and (reason := _other_value(one, other)):
            return Conflict(strength, score, reason)
    if one.terms == other.terms and one.value == other.value and are_reversed(one.words, other.words):
        return Conflict(Strength.LIKELY, 1.0, "They put two things in opposite orders.")
    return Conflict(Strength.POSSIBLE if _may_differ(one, other) else Strength.NONE)


def are_reversed(one: str, other: str) -> bool:
    """Whether one text has "tabs over spaces" where the other has "spaces over tabs"."""
    mine, theirs = (set(_ORDERED.findall(text.casefold())) for text in (one, other))
    return any((last, word, first) in theirs - mine for first, word, last in mine - theirs)


def figures_agree(one: str, other: str) -> bool:
    """Version 3.11.2 is a 3.11."""
    shorter, longer = sorted((one, other), key=len)
    return f"{longer}.".startswith(f"{shorter}.")


def least_shared(term_count: int) -> int:
    """How many of a statement's terms another must have for a conflict to be possible."""
    return max(2, ceil(SAME_SUBJECT / 2 * term_count))


def _other_value(one: Statement, other: Statement) -> str:
    """How two statements on one subject differ by a denial or a figure. Empty if they do not."""
    if _differ(one.dates, other.dates) or one.words.endswith("?") or other.words.endswith("?"):
        return ""
    # The figures of a table's row stand in columns of their own, which a sentence elsewhere is not about.
    if (one.place == "aside") != (other.place == "aside") and "|" in one.words + other.words:
        return ""
    shared = one.subject & other.subject
    if bool(one.negations) != bool(other.negations):
        denied = one.denied if one.negations else other.denied
        is_denied = _leaves_no_doubt(one, other) or (denied is not None and denied <= shared)
        return "One denies what the other says." if is_denied and not _differ(one.figures, other.figures) else ""
    # A line that is mostly figures is a record of something, such as a test run.
    most_figures = 1 if len(shared) < _LONG_SUBJECT else 3
    # If several figures differ, they count different things.
    is_few = sum(figure[0].isdigit() for figure in one.figures) <= most_figures
    if is_few and len(one.figures) == len(other.figures) and _differing_figures(one, other) == 1:
        return f"They give different figures: {' and '.join(one.figures)} against {' and '.join(other.figures)}."
    return ""


def _leaves_no_doubt(one: Statement, other: Statement) -> bool:
    """Whether they have the same subject, and differ in just one thing."""
    if one.subject != other.subject or _differ(one.dates, other.dates):
        return False
    if one.figures == other.figures:
        return one.negations + other.negations == (1 if one.state == other.state else 0)
    is_plain = not one.negations and not other.negations and one.state == other.state
    return is_plain and len(one.figures) == len(other.figures) == 1 and not _MAY_BE_A_NAME.search(one.words)


def _may_differ(one: Statement, other: Statement) -> bool:
    """A statement that only says more than the other is no conflict."""
    fewer, more = sorted((len(one.terms), len(other.terms)))
    if len(one.terms & other.terms) < max(SAME_SUBJECT * fewer, least_shared(more)):
        return False
    signs = figures_and_signs(one.words), figures_and_signs(other.words)
    if any(map(str.isalpha, signs[0])) != any(map(str.isalpha, signs[1])):
        return True
    if one.terms == other.terms:
        return signs[0] != signs[1]
    is_same_but_for_figures = (one.subject, one.state, one.dates) == (other.subject, other.state, other.dates)
    if is_same_but_for_figures and len(one.figures) == len(other.figures):
        return _differing_figures(one, other) > 0
    return _differ(one.terms, other.terms)


def _differing_figures(one: Statement, other: Statement) -> int:
    return sum(not figures_agree(*pair) for pair in zip(one.figures, other.figures, strict=True))


def _differ(one: Collection[Hashable], other: Collection[Hashable]) -> bool:
    """Whether each has a value that the other lacks."""
    return not set(one) <= set(other) and not set(other) <= set(one)

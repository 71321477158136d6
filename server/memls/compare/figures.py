"""Finding where a summary gives another figure than its note does, in digits or in words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memls.compare.conflict import figures_agree
from memls.compare.similarity import LONGEST_COMPARED, terms
from memls.language.words import MONTHS, NUMBER, in_digits
from memls.text.edits import Span
from memls.text.patterns import regex

_FIGURE = regex(
    # A year, or a part of a date, a range, a path or an identifier, is no figure.
    r"(?<![\w.,:/#–-])(?!20[1-4]\d\b)(?:(?>\d{1,3}(?:,\d{3})+|\d+(?:[.:]\d+)*)(?=(?!st|nd|rd|th)[a-z]{0,3}\b)"
    rf"|{NUMBER}\b)(?![/+]|[,–-]\d)",
    re.IGNORECASE,
)
_BEFORE = regex(r"\b([^\W\d_]+)[*_`]*:? [*_`~$€£]*\Z")
_AFTER = regex(r"[*_`]*[ -]?[*_`]*(%|[^\W\d_]+)")
_REACH = 40


class Figure(NamedTuple):
    start: int
    end: int
    value: str
    """The figure in digits, so that `12` and `twelve` are equal."""
    label: str
    unit: str
    """The stems of the words directly before and after it. Each is empty unless that word has a meaning of its own."""
    nearby: str
    """The text around it on its line."""

    @property
    def subject(self) -> set[str]:
        return {term for term in terms(self.nearby) if not term[0].isdigit()}


def figures(text: str, span: Span) -> Iterator[Figure]:
    for found in _FIGURE.finditer(text, *span):
        start, end = found.span()
        left = text[max(span.start, start - _REACH) : start].rpartition("\n")[2]
        right = text[end : min(span.end, end + _REACH)].partition("\n")[0]
        beside = [word[1].lower() if word else "" for word in (_BEFORE.search(left), _AFTER.match(right))]
        if MONTHS.keys().isdisjoint(beside):
            label, unit = (word if word in ("%", "s") else "".join(terms(word)) for word in beside)
            yield Figure(start, end, in_digits(found[0]), label, unit, f"{left} {right}")


def corrections(claimed: list[Figure], text: str) -> Iterator[tuple[Figure, Figure]]:
    """Each claimed figure that `text` does not bear out, with the one figure that it gives for the same thing."""
    stated = list(figures(text, Span(0, min(len(text), LONGEST_COMPARED))))
    for claim in claimed:
        if any(_agrees(claim, other) for other in stated):
            continue
        alike = [other for other in stated if _counts_the_same(claim, other)]
        # A text that counts one thing in several ways is about several things, and the summary may add them up.
        if len({other.value for other in alike}) == 1 and not any(_agrees(own, alike[0]) for own in claimed):
            enough = min(2, len(claim.subject))
            same = (other for other in alike if len(claim.subject & other.subject) >= enough)
            if found := next(same, None):
                yield claim, found


def _agrees(claim: Figure, other: Figure) -> bool:
    # A short figure can turn up by chance, and a long one cannot.
    is_long = min(len(claim.value), len(other.value)) > 2
    return figures_agree(claim.value, other.value) and (
        is_long or _counts_the_same(claim, other) or not claim.subject.isdisjoint(other.subject)
    )


def _counts_the_same(claim: Figure, other: Figure) -> bool:
    if claim.unit and other.unit:
        return claim.unit == other.unit
    return bool(claim.label) and claim.label == other.label

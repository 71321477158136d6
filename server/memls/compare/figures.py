"""Finding where a summary gives another figure than its note does, in digits or in words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memls.compare.similarity import LONGEST_COMPARED, terms
from memls.text.edits import Span
from memls.text.patterns import regex

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: value for value, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_FIGURE = regex(
    # A year, or a part of a date, a range, a path or an identifier, is no figure.
    r"(?<![\w.,:/#–-])(?!20[1-4]\d\b)(?:(?>\d{1,3}(?:,\d{3})+|\d+(?:[.:]\d+)*)(?=(?!st|nd|rd|th)[a-z]{0,3}\b)"
    rf"|(?a:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b)(?![/+]|[,–-]\d)",
    re.IGNORECASE,
)
_MONTH = regex(r"jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec|\w+uary|march|april|august|\w+[mo]ber")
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
        if not any(map(_MONTH.fullmatch, beside)):
            words = re.split("[- ]", found[0].lower())
            value = str(sum(map(_VALUES.__getitem__, words))) if words[0] in _VALUES else found[0].replace(",", "")
            label, unit = (word if word in ("%", "s") else "".join(terms(word)) for word in beside)
            yield Figure(start, end, value, label, unit, f"{left} {right}")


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
            yield from [(claim, found)] if (found := next(same, None)) else []


def _agrees(claim: Figure, other: Figure) -> bool:
    shorter, longer = sorted((claim.value, other.value), key=len)
    if not f"{longer}.".startswith(f"{shorter}."):  # Version 3 agrees with 3.11.
        return False
    # A short figure can turn up by chance, and a long one cannot.
    return len(shorter) > 2 or _counts_the_same(claim, other) or not claim.subject.isdisjoint(other.subject)


def _counts_the_same(claim: Figure, other: Figure) -> bool:
    if claim.unit and other.unit:
        return claim.unit == other.unit
    return bool(claim.label) and claim.label == other.label

"""An entry's leading statements, each reduced to its subject and the values that it gives that subject."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from memls.compare.similarity import term_hashes
from memls.model.entry import Entry
from memls.store.entries import FURTHER_READING
from memls.text.edits import Span
from memls.text.patterns import regex
from memls.text.prose import sentences

_MOST_CLAIMS = 10
_LONGEST_CLAIM = 240
_NOT_CLAIMS = ("history", "manual notes", *FURTHER_READING)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = regex(
    rf"\b(?:as of |since |until )?(?:\d{{4}}-\d\d(?:-\d\d)?|(?:\d\d? )?{_MONTH} (?:\d\d?,? )?(?:19|20)\d\d)\b"
    r"|\b(?:as of|since|until|in|during|from|before|after|q[1-4]|fy) ?(?:19|20)\d\d\b"
)
_YEAR = regex(r"\d\d\d\d")
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_VALUE = regex(
    r"(?<![\w.#/-])v?(\d+(?:[.,:]\d+)*)(?!\d|-\d|\.\w)"
    rf"|\b({'|'.join(_NUMBER_WORDS)})\b"
    r"|(\b(?:no longer|not|never|no|cannot|won['’]t|can['’]t)\b|n['’]t\b)"
)
_DIGIT_OR_CONTRACTION = regex(r"[\d'’]")
_LABELS = regex(
    r"\b(?:phase|step|round|part|chapter|section|item|issue|ticket|pr|sprint|week|day|room|floor|tier|stage|note|rfc"
    r"|bip|adr|case|option|level|node|team|server|host|worker|shard|customer|user|topic|entry|fact) $"
)
_EMPHASIS = "always now currently still longer"
_DESTINATION = regex(r"\]\([^()\s]*\)")


class Claim(NamedTuple):
    span: Span
    subject: frozenset[int]
    numbers: tuple[str, ...]
    is_negated: bool
    dates: tuple[str, ...]
    is_headline: bool
    """Whether the claim is the title, the description or the first sentence, and so sums up the entry."""

    def contradicts(self, other: "Claim") -> bool:
        if self.subject != other.subject or (self.dates and other.dates and self.dates != other.dates):
            return False
        if self.is_negated != other.is_negated:
            return self.numbers == other.numbers
        # A line of several figures is a record of something, such as a test run, and not a statement.
        return not self.is_negated and len(self.numbers) == len(other.numbers) == 1 and self.numbers != other.numbers


def claims(entry: Entry) -> list[Claim]:
    found = (_claim(entry.text, span, is_headline) for span, is_headline in islice(_places(entry), _MOST_CLAIMS))
    return [claim for claim in found if len(claim.subject) >= 2 + (not claim.is_headline)]


def _places(entry: Entry) -> Iterator[tuple[Span, bool]]:
    """The span of each statement, and whether it is a headline."""
    document, text = entry.document, entry.text
    is_first = True
    headlines = [entry.span(key) for key in ("description", "summary") if entry.value(key)]
    headlines += [entry.span("title")] if entry.facts.title else []
    end = next((heading.start for heading in document.headings if heading.text.lower() in _NOT_CLAIMS), len(text))
    for block in document.blocks:
        if block.kind not in ("paragraph", "item") or block.quoted or not entry.prose_start <= block.start < end:
            continue
        position = block.content_start
        for sentence in sentences(text[position : min(block.end, position + 2000)].rstrip()):
            position = text.index(sentence, position) + len(sentence)
            if len(sentence) <= _LONGEST_CLAIM and not sentence.endswith((":", "?")):
                yield Span(position - len(sentence), position), is_first
            if is_first:
                yield from ((span, True) for span in headlines)
            is_first = False
    yield from ((span, True) for span in headlines if is_first)


@cache
def _signal_words() -> tuple[frozenset[int], frozenset[int]]:
    return term_hashes(_EMPHASIS), term_hashes(f"no not never cannot {' '.join(_NUMBER_WORDS)}")


def _claim(text: str, span: Span, is_headline: bool) -> Claim:
    words = text[span.start : span.end]
    emphasis, valued = _signal_words()
    if not _DIGIT_OR_CONTRACTION.search(words) and valued.isdisjoint(subject := term_hashes(words)):
        return Claim(span, subject - emphasis, (), False, (), is_headline)
    words = _DESTINATION.sub(" ", " ".join(words.lower().split()))
    dates = tuple(_DATE.findall(words)) if _YEAR.search(words) else ()
    words = _DATE.sub(" ", words) if dates else words
    numbers: list[str] = []
    negations: list[str] = []

    def take(found: re.Match[str]) -> str:
        # The 2 of "phase 2" says which phase is meant, so it belongs to the subject.
        if found[3]:
            negations.append(found[3])
        elif _LABELS.search(words, max(0, found.start() - 12), found.start()):
            return found[0]
        else:
            numbers.append(found[1].replace(",", "") if found[1] else str(_NUMBER_WORDS.index(found[2]) + 2))
        return " "

    subject = term_hashes(_VALUE.sub(take, words)) - emphasis
    return Claim(span, subject, tuple(numbers), len(negations) % 2 == 1, dates, is_headline)

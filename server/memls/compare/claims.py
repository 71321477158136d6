"""An entry's leading sentences, each with a key by which others on the same subject are found without reading them."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from memls.compare.peers import CLAIM
from memls.compare.similarity import term_hashes
from memls.compare.statements import Sentence, sentences_of
from memls.language.words import MONTHS, NUMBERS, listed_words
from memls.model.entry import Entry
from memls.store.entries import FURTHER_READING
from memls.text.patterns import regex

_MOST_CLAIMS = 10
_LONGEST_CLAIM = 240
_NOT_CLAIMS = ("history", "manual notes", *FURTHER_READING)
_DIGIT_OR_APOSTROPHE = regex(r"[\d'’]")
_FIGURE_OR_CONTRACTION = regex(r"(?<![\w.#/-])v?\d+(?:[-.,:]\d+)*|\b\w+n['’]t\b")


class Claim(NamedTuple):
    sentence: Sentence
    key: int
    is_headline: bool
    """Whether the claim is the title, the description or the first sentence, and so sums up the entry."""


def claims(entry: Entry) -> list[Claim]:
    found = []
    for sentence, is_headline in islice(_leading_sentences(entry), _MOST_CLAIMS):
        words = entry.text[sentence.start : sentence.end]
        bare = _FIGURE_OR_CONTRACTION.sub(" ", words) if _DIGIT_OR_APOSTROPHE.search(words) else words
        subject = term_hashes(bare) - _words_of_values()
        if len(subject) >= (2 if is_headline else 3):
            found.append(Claim(sentence, sum(subject) & 0xFFFFFFFF | CLAIM, is_headline))
    return found


def _leading_sentences(entry: Entry) -> Iterator[tuple[Sentence, bool]]:
    """Each sentence that asserts something, and whether it is a headline."""
    text, is_first = entry.text, True
    end = next((heading.start for heading in entry.document.headings if heading.text.lower() in _NOT_CLAIMS), len(text))
    if entry.facts.title:
        yield Sentence(*entry.span("title"), "heading"), True
    for sentence in sentences_of(entry):
        if sentence.start >= end:
            return
        if sentence.place == "summary":
            yield sentence, True
        elif sentence.place == "body" and sentence.start >= entry.prose_start:
            if sentence.end - sentence.start <= _LONGEST_CLAIM and text[sentence.end - 1] not in ":?":
                yield sentence, is_first
            is_first = False


@cache
def _words_of_values() -> frozenset[int]:
    return term_hashes(" ".join((*NUMBERS, *MONTHS, *listed_words("negations", "emphasis", "before a date"))))

"""Computing an entry's Fingerprint, by which `peers` finds the entries to compare it with."""

import re
from array import array
from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice
from typing import NamedTuple
from zlib import crc32

from memls.compare.peers import CLAIM, COPY, MENTION, Fingerprint
from memls.compare.similarity import LONGEST_COMPARED, term_hashes
from memls.compare.statements import Sentence, is_warned_of, sentences_of
from memls.language.words import MONTHS, NUMBERS, STOP_WORDS, listed_words
from memls.model.entry import Entry
from memls.safety.secrets import mask_secrets
from memls.store.entries import FURTHER_READING
from memls.text.patterns import regex
from memls.text.prose import loose

_SKETCH = 96
_LEADING = 6
_SCAFFOLDING = regex(
    # A search is several times faster for a pattern that starts with a plain set of characters.
    r"[<#\[](?:(?<=<)!--(?:(?!<!--).)*?-->|(?<=\[)\[[^\[\]]*\]\]"
    r"|(?:(?<=^#)|(?<=^ #)|(?<=^  #)|(?<=^   #))#{0,5}[ \t][^\r\n]*)",
    re.DOTALL | re.MULTILINE,
)
_NAME = regex(
    r"(?=[A-Z])(?<![\w-])"
    rf"(?!(?i:{'|'.join(sorted(STOP_WORDS))}|see|whether|although|though|unless|until|since|both|every) )"
    r"(?:[A-Z][a-z]+[ -]){1,4}[A-Z][a-z]+(?![\w-])"
    r"|(?<=\*\*)[A-Za-z][\w -]{3,38}\w(?=\*\*(?!:))"
)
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
                yield from () if is_warned_of(entry, sentence.start) else [(sentence, is_first)]
            is_first = False


@cache
def _words_of_values() -> frozenset[int]:
    return term_hashes(" ".join((*NUMBERS, *MONTHS, *listed_words("negations", "emphasis", "before a date"))))


def stated_text(entry: Entry) -> str:
    """What the entry itself says: its prose without headings, comments and wikilinks."""
    text = mask_secrets(entry.text) if entry.secrets else entry.text
    return _SCAFFOLDING.sub(" ", text[entry.prose_start : entry.prose_start + LONGEST_COMPARED])


def shared_claims(one: Fingerprint, other: Fingerprint) -> set[int]:
    return {key for key in set(one.keys).intersection(other.keys) if key & CLAIM}


def fingerprint(entry: Entry, with_mentions: bool) -> Fingerprint | None:
    """The entry's Fingerprint, or None if it is never compared: it is not live, a report, or quarantined."""
    if not entry.is_live or entry.facts.is_report or entry.facts.is_quarantined:
        return None
    prose = stated_text(entry)
    words = term_hashes(prose)
    if len(words) < 3:
        words = term_hashes(f"{entry.facts.title}\n{entry.value('description', 'summary')}\n{prose}")
    lowest = sorted(words)[:_SKETCH]
    keys = {(a * 961 + b * 31 + c) & 0xFFFFFFFF for a, b, c in combinations(lowest[:_LEADING], 3)}
    keys.update(claim.key for claim in claims(entry))
    keys.add(sum(words) & 0xFFFFFFFF | COPY)
    named = tuple(sorted(set(map(mention_key, mentions(entry))))) if with_mentions else ()
    return Fingerprint(array("I", lowest).tobytes(), tuple(sorted(keys)), named)


def sketched_words(taken: Fingerprint) -> int:
    """How many different words the entry has, up to the size of a sketch."""
    return len(array("I", taken.sketch))


def overlap(one: Fingerprint, other: Fingerprint) -> float:
    """The share of their words that two entries have in common, from 0 to 1."""
    first, second = set(array("I", one.sketch)), set(array("I", other.sketch))
    sample = sorted(first | second)
    sample = sample[:_SKETCH] if _SKETCH in (len(first), len(second)) else sample
    return len((first & second).intersection(sample)) / len(sample) if min(len(first), len(second)) >= 3 else 0.0


def mentions(entry: Entry) -> dict[str, re.Match[str]]:
    """The first use of each name in running text, and of each term in bold, by its loose form."""
    found = _NAME.finditer(entry.text, entry.prose_start, entry.prose_start + LONGEST_COMPARED)
    return {loose(name[0]): name for name in reversed(list(found)) if _is_in_sentence(entry, name)}


def _is_in_sentence(entry: Entry, name: re.Match[str]) -> bool:
    block = entry.document.block_at(name.start())
    return (
        block is not None
        and block.kind in ("paragraph", "item")
        and (" " in name[0] or entry.text.startswith("*", name.end()))
    )


def mention_key(name: str) -> int:
    return crc32(name.encode()) | MENTION

"""Computing an entry's Fingerprint, by which `peers` finds the entries to compare it with."""

import re
from array import array
from itertools import combinations

from memls.compare.claims import Claim, claims
from memls.compare.name_mentions import mention_key, mentions
from memls.compare.peers import CLAIM, COPY, Fingerprint
from memls.compare.similarity import LONGEST_COMPARED, term_hashes
from memls.model.entry import Entry
from memls.safety.secrets import mask_secrets
from memls.text.patterns import regex

_SKETCH = 96
_LEADING = 6
_SCAFFOLDING = regex(
    # A search is several times faster for a pattern that starts with a plain set of characters.
    r"[<#\[](?:(?<=<)!--(?:(?!<!--).)*?-->|(?<=\[)\[[^\[\]]*\]\]"
    r"|(?:(?<=^#)|(?<=^ #)|(?<=^  #)|(?<=^   #))#{0,5}[ \t][^\r\n]*)",
    re.DOTALL | re.MULTILINE,
)


def stated_text(entry: Entry) -> str:
    """What the entry itself says: its prose without headings, comments and wikilinks."""
    text = mask_secrets(entry.text) if entry.secrets else entry.text
    return _SCAFFOLDING.sub(" ", text[entry.prose_start : entry.prose_start + LONGEST_COMPARED])


def claim_key(claim: Claim) -> int:
    return sum(claim.subject) & 0xFFFFFFFF | CLAIM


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
    keys.update(map(claim_key, claims(entry)))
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

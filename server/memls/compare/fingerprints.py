"""Computing an entry's Fingerprint, by which `peers` finds the entries to compare it with."""

import re
from array import array
from itertools import combinations
from zlib import crc32

from memls.compare.claims import claims
from memls.compare.peers import CLAIM, COPY, MENTION, Fingerprint
from memls.compare.similarity import LONGEST_COMPARED, term_hashes
from memls.language.words import STOP_WORDS
from memls.model.entry import Entry
from memls.safety.secrets import mask_secrets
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

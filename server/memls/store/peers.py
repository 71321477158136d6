"""Which entries are worth comparing, without comparing all pairs.

Each entry gets a few keys that similar entries are likely to share. Only entries that share a key meet, and a key
that many entries share says nothing and is passed over.
"""

import re
from array import array
from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple
from zlib import crc32

from memls.model.entry import Entry
from memls.safety.secrets import mask_secrets
from memls.store.claims import Claim, claims
from memls.store.similarity import term_hashes
from memls.text.patterns import deferred
from memls.text.prose import loose

CROWD = 12
"""More entries than this on one key do not meet through it."""

_MENTION, _COPY, _CLAIM = 1 << 32, 1 << 33, 1 << 34
"""What a key stands for, above its 32 bits of hash. With none of these, it is three of the leading words."""
_SKETCH = 96
_GLANCE = 32
_SEARCHES_BEFORE_TABLE = 16
_LEADING = 6
_NAME = deferred(
    r"(?<![\w-])(?!(?:The|An?|In|On|It|This|For|With|As|By|If|When|And|But|See) )"
    r"(?:[A-Z][a-z]+[ -]){1,4}[A-Z][a-z]+(?![\w-])"
    r"|(?<=\*\*)[A-Za-z][\w -]{3,38}\w(?=\*\*(?!:))"
)
_LONGEST_READ = 100_000


class Fingerprint(NamedTuple):
    sketch: bytes
    """The lowest hashes of its words: all of them for a short note, and a fair sample of a long one."""
    keys: tuple[int, ...]
    mentions: tuple[int, ...] = ()


def mentions(entry: Entry) -> dict[str, re.Match[str]]:
    """Names in running text and terms in bold: what might deserve a page."""
    found = _NAME.finditer(entry.text, entry.prose_start, entry.prose_start + _LONGEST_READ)
    return {loose(name[0]): name for name in reversed(list(found)) if _is_in_sentence(entry, name)}


def _is_in_sentence(entry: Entry, name: re.Match[str]) -> bool:
    block = entry.document.block_at(name.start())
    return (
        block is not None
        and block.kind in ("paragraph", "item")
        and (" " in name[0] or entry.text.startswith("*", name.end()))
    )


def mention_key(name: str) -> int:
    return crc32(name.encode()) | _MENTION


def claim_key(claim: Claim) -> int:
    return sum(claim.subject) & 0xFFFFFFFF | _CLAIM


def shared_claims(one: Fingerprint, other: Fingerprint) -> set[int]:
    return {key for key in set(one.keys).intersection(other.keys) if key & _CLAIM}


def fingerprint(entry: Entry, with_mentions: bool) -> Fingerprint | None:
    if not entry.is_live or entry.facts.trust == "quarantined":
        return None
    text = mask_secrets(entry.text) if entry.secrets else entry.text
    prose = text[entry.prose_start : entry.prose_start + _LONGEST_READ]
    words = term_hashes(prose)
    if len(words) < 3:
        words = term_hashes(f"{entry.facts.title}\n{entry.value('description', 'summary')}\n{prose}")
    lowest = sorted(words)[:_SKETCH]
    keys = {(a * 961 + b * 31 + c) & 0xFFFFFFFF for a, b, c in combinations(lowest[:_LEADING], 3)}
    keys.update(map(claim_key, claims(entry)))
    keys.add(sum(words) & 0xFFFFFFFF | _COPY)
    named = tuple(sorted(set(map(mention_key, mentions(entry))))) if with_mentions else ()
    return Fingerprint(array("I", lowest).tobytes(), tuple(sorted(keys)), named)


def overlap(one: Fingerprint, other: Fingerprint) -> float:
    """The share of their words that both have."""
    first, second = set(array("I", one.sketch)), set(array("I", other.sketch))
    sample = sorted(first | second)
    sample = sample[:_SKETCH] if _SKETCH in (len(first), len(second)) else sample
    return len((first & second).intersection(sample)) / len(sample) if min(len(first), len(second)) >= 3 else 0.0


class Peers:
    def __init__(self) -> None:
        self.fingerprints: dict[str, Fingerprint] = {}
        self.by_meaning: dict[str, dict[str, float]] = {}
        """The entries that an embedding model finds alike, where there is one."""
        self._table: dict[int, list[str]] | None = None
        self._searches = 0

    def _holders(self, keys: Collection[int]) -> dict[int, list[str]]:
        """A table with at least these keys. For the few files of a warm run, searching beats building all of it."""
        if self._table is not None:
            return self._table
        self._searches += 1
        is_whole, wanted = self._searches > _SEARCHES_BEFORE_TABLE, set(keys)
        table: dict[int, list[str]] = {}
        for path, (_, own, named) in self.fingerprints.items():
            if is_whole or not wanted.isdisjoint(own) or (named and not wanted.isdisjoint(named)):
                for key in (*own, *named):
                    table.setdefault(key, []).append(path)
        self._table = table if is_whole else None
        return table

    def learn(self, fingerprints: dict[str, Fingerprint]) -> None:
        self.fingerprints.update(fingerprints)
        self._table = None

    def update(self, path: str, new: Fingerprint | None) -> set[str]:
        """Returns the entries that may now meet others than before."""
        if self.fingerprints.get(path) == new:
            return set()
        affected, old = set(self.meeting(path)), self.fingerprints.get(path)
        before, after = ({*each.keys, *each.mentions} if each else set() for each in (old, new))
        table = self._holders(before ^ after)
        self.fingerprints.pop(path, None)
        if new:
            self.fingerprints[path] = new
        for key in before ^ after:
            holders = table.setdefault(key, [])
            if key in after:
                holders.append(path)
            if key & _COPY or len(holders) == CROWD + 1:
                affected.update(holders)
            elif key & _MENTION:
                affected.update(sorted(holders)[:2])
            if key in before:
                holders.remove(path)
                if not holders:
                    del table[key]
        return affected.union(self.meeting(path))

    def holding(self, key: int) -> list[str]:
        return self._holders([key]).get(key, [])

    def meeting(self, path: str) -> list[str]:
        """Exact copies always meet, however many there are: each meets the first few."""
        if (own := self.fingerprints.get(path)) is None:
            return []
        table, met, by_words = self._holders(own.keys), set(self.by_meaning.get(path, ())), set[str]()
        for key in own.keys:
            if 1 < len(holders := table[key]) <= CROWD:
                (met if key >> 32 else by_words).update(holders)
            elif key & _COPY:
                met.update(sorted(holders)[:2])
        # Three words in common can be chance, which a glance at a few more shows.
        glance = set(_leading(own))
        for other in by_words:
            theirs = _leading(self.fingerprints[other])
            if 5 * len(glance.intersection(theirs)) >= 2 * max(len(glance), len(theirs)):
                met.add(other)
        return sorted(other for other in met if other != path and other in self.fingerprints)


def _leading(taken: Fingerprint) -> memoryview:
    return memoryview(taken.sketch).cast("I")[:_GLANCE]

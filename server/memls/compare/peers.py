"""Finding the entries that are worth comparing, without comparing all pairs.

Each entry gets a few keys that similar entries are likely to share. Only entries that share a key are compared. A key
that many entries share says nothing, and is ignored.
"""

from collections.abc import Collection
from typing import NamedTuple

MOST_PER_KEY = 12
"""A key that more entries than this share is ignored."""

MENTION, COPY, CLAIM = 1 << 32, 1 << 33, 1 << 34
"""The kind of a key, in the bits above its 32-bit hash. A key with none of these stands for three words."""
_COMPARED_HASHES = 32
_SEARCHES_BEFORE_TABLE = 16


class Fingerprint(NamedTuple):
    sketch: bytes
    """The lowest hashes of the entry's words: all of them for a short note, and a fair sample of a long one."""
    keys: tuple[int, ...]
    mentions: tuple[int, ...] = ()


class Peers:
    def __init__(self) -> None:
        self.fingerprints: dict[str, Fingerprint] = {}
        self._table: dict[int, list[str]] | None = None
        self._searches = 0

    def _holders(self, keys: Collection[int]) -> dict[int, list[str]]:
        """The entries that have each key, for at least the given keys.

        For the few files of a warm run, searching is faster than building the whole map.
        """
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
        """Replace or remove a fingerprint. Returns the entries whose candidates may have changed."""
        if self.fingerprints.get(path) == new:
            return set()
        affected, old = set(self.candidates_for(path)), self.fingerprints.get(path)
        before, after = ({*taken.keys, *taken.mentions} if taken else set() for taken in (old, new))
        table = self._holders(before ^ after)
        self.fingerprints.pop(path, None)
        if new:
            self.fingerprints[path] = new
        for key in before ^ after:
            holders = table.setdefault(key, [])
            if key in after:
                holders.append(path)
            if key & COPY or len(holders) == MOST_PER_KEY + 1:
                affected.update(holders)
            elif key & MENTION:
                affected.update(sorted(holders)[:2])
            if key in before:
                holders.remove(path)
                if not holders:
                    del table[key]
        return affected.union(self.candidates_for(path))

    def entries_with(self, key: int) -> list[str]:
        return self._holders([key]).get(key, [])

    def candidates_for(self, path: str) -> list[str]:
        """The entries to compare with `path`. However many exact copies it has, the first few are among them."""
        if (own := self.fingerprints.get(path)) is None:
            return []
        table, found, by_words = self._holders(own.keys), set[str](), set[str]()
        for key in own.keys:
            if 1 < len(holders := table[key]) <= MOST_PER_KEY:
                (found if key >> 32 else by_words).update(holders)
            elif key & COPY:
                found.update(sorted(holders)[:2])
        # Three words in common can be chance, so a few more are compared.
        own_hashes = set(_leading(own))
        for other in by_words:
            theirs = _leading(self.fingerprints[other])
            if 5 * len(own_hashes.intersection(theirs)) >= 2 * max(len(own_hashes), len(theirs)):
                found.add(other)
        return sorted(other for other in found if other != path and other in self.fingerprints)


def _leading(taken: Fingerprint) -> memoryview:
    return memoryview(taken.sketch).cast("I")[:_COMPARED_HASHES]

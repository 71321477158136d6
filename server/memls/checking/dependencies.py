"""Who asked what."""

from collections.abc import Collection, Iterator

_SCANS_BEFORE_UNPACKING = 80
"""About as many as cost what unpacking does."""


class Dependencies:
    def __init__(self, root: str) -> None:
        self._root = f":{root}/"
        """Most keys start their path so, and packing leaves it out."""
        self._asked: dict[str, set[str]] = {}
        self._askers: dict[str, set[str]] = {}
        self._packed: dict[str, str] = {}
        """As the cache holds them. Searching these for a few keys is far quicker than unpacking them."""
        self._found: dict[str, list[str]] = {}
        """What each search of them gave."""

    def __bool__(self) -> bool:
        return bool(self._asked or self._packed)

    def record(self, asker: str, keys: set[str]) -> set[str]:
        """Returns the keys that `asker` has started or stopped asking."""
        if asker in self._packed:
            # A short run only packs them again.
            before, self._packed[asker] = self._unpack(self._packed[asker]), self._pack(keys)
            for key in (before ^ keys) & self._found.keys():
                del self._found[key]
            return before ^ keys
        before = self._asked.get(asker, set())
        dropped, added = before - keys, keys - before
        for key in dropped:
            self._askers[key].discard(asker)
            if not self._askers[key]:
                del self._askers[key]
        for key in added:
            self._askers.setdefault(key, set()).add(asker)
        self._asked[asker] = keys
        return dropped | added

    def of(self, keys: Collection[str]) -> set[str]:
        unsought = [key for key in keys if key not in self._found] if self._packed else []
        while len(self._found) + len(unsought) > _SCANS_BEFORE_UNPACKING and self.unpack_some():
            pass
        found = {asker for key in keys for asker in self._askers.get(key, ())}
        if self._packed:
            for key, needle in ((key, self._pack([key])) for key in unsought):
                self._found[key] = [asker for asker, asked in self._packed.items() if needle in asked]
            found.update(asker for key in keys for asker in self._found[key] if asker in self._packed)
        return found

    def keys(self) -> Iterator[str]:
        while self.unpack_some():
            pass
        return iter(list(self._askers))

    def unpack_some(self, count: int = 30) -> bool:
        """Returns whether there were any."""
        had_some = bool(self._packed)
        for _ in range(min(count, len(self._packed))):
            asker, asked = self._packed.popitem()
            self.record(asker, self._unpack(asked))
        return had_some

    def dump(self) -> dict[str, str]:
        return self._packed | {asker: self._pack(keys) for asker, keys in self._asked.items() if keys}

    def load(self, dumped: dict[str, str]) -> None:
        self._found.clear()
        self._packed.update((asker, asked) for asker, asked in dumped.items() if asker not in self._asked)

    def _pack(self, keys: Collection[str]) -> str:
        return "\0" + "\0".join(keys).replace(self._root, "\1") + "\0"

    def _unpack(self, asked: str) -> set[str]:
        return set(filter(None, asked.replace("\1", self._root).split("\0")))

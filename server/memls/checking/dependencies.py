"""The dependency keys that each file recorded when it was last checked."""

from collections.abc import Callable, Collection, Iterator
from copy import copy as shallow_copy

_SCANS_BEFORE_UNPACKING = 80
"""This many searches of the packed keys take about as long as unpacking them all."""


class Dependencies:
    def __init__(self, root: str) -> None:
        self._root = f":{root}/"
        """The prefix with which most keys start their path. Packing leaves it out."""
        self._keys: dict[str, str] = {}
        """The keys of each file that is in `_dependents`, packed into one string."""
        self._dependents: dict[str, str | set[str]] = {}
        """Most keys have one dependent, and a set for each would take hundreds of megabytes in a large store."""
        self._packed: dict[str, str] = {}
        """The packed keys of files from the cache. Searching them for a few keys is far quicker than unpacking."""
        self._found: dict[str, list[str]] = {}
        """The result of each search of the packed keys."""

    def __bool__(self) -> bool:
        return bool(self._keys or self._packed)

    def copy(self) -> "Dependencies":
        copy = shallow_copy(self)
        copy._keys, copy._packed, copy._found = self._keys.copy(), self._packed.copy(), self._found.copy()
        copy._dependents = {key: shallow_copy(dependents) for key, dependents in self._dependents.items()}
        return copy

    def record(self, dependent: str, keys: set[str]) -> set[str]:
        """Replace the keys that `dependent` depends on. Returns those that were added or dropped."""
        if dependent in self._packed:
            # The keys stay packed, because a short run would only pack them again.
            before, self._packed[dependent] = self._unpack(self._packed[dependent]), self._pack(keys)
            for key in (before ^ keys) & self._found.keys():
                del self._found[key]
            return before ^ keys
        before = self._unpack(self._keys.get(dependent, ""))
        dropped, added = before - keys, keys - before
        for key in dropped:
            known = self._dependents.get(key)
            if isinstance(known, set):
                known.discard(dependent)
            if known in (dependent, set()):
                del self._dependents[key]
        for key in added:
            known = self._dependents.setdefault(key, dependent)
            if isinstance(known, set):
                known.add(dependent)
            elif known != dependent:
                self._dependents[key] = {known, dependent}
        self._keys[dependent] = self._pack(keys) if keys else ""
        return dropped | added

    def add(self, dependent: str, keys: set[str]) -> None:
        """Let `dependent` depend on these keys too, until its keys are next recorded."""
        self.record(dependent, keys | self._unpack(self._keys.get(dependent) or self._packed.get(dependent, "")))

    def dependents_of(self, keys: Collection[str]) -> set[str]:
        """The files that depend on any of `keys`."""
        new_keys = [key for key in keys if key not in self._found] if self._packed else []
        while len(self._found) + len(new_keys) > _SCANS_BEFORE_UNPACKING and self.unpack_some():
            pass
        known = (self._dependents[key] for key in keys if key in self._dependents)
        found = {dependent for holders in known for dependent in (holders if isinstance(holders, set) else [holders])}
        if self._packed:
            for key, needle in ((key, self._pack([key])) for key in new_keys):
                self._found[key] = [dependent for dependent, packed in self._packed.items() if needle in packed]
            found.update(dependent for key in keys for dependent in self._found[key] if dependent in self._packed)
        return found

    def keys(self) -> Iterator[str]:
        while self.unpack_some():
            pass
        return iter(list(self._dependents))

    def unpack_some(self, count: int = 30) -> bool:
        """Unpack the keys of up to `count` files. Returns whether any were still packed."""
        had_some = bool(self._packed)
        for _ in range(min(count, len(self._packed))):
            dependent, packed = self._packed.popitem()
            self.record(dependent, self._unpack(packed))
        return had_some

    def dump(self) -> dict[str, str]:
        return self._packed | {dependent: packed for dependent, packed in self._keys.items() if packed}

    def dump_some(self, dependent: str, is_kept: Callable[[str], bool]) -> str:
        """What `dump` gives for one file, with only some of its keys."""
        keys = self._unpack(self._keys.get(dependent) or self._packed.get(dependent, ""))
        return self._pack(list(filter(is_kept, keys)))

    def load(self, dumped: dict[str, str]) -> None:
        self._found.clear()
        self._packed.update((dependent, packed) for dependent, packed in dumped.items() if dependent not in self._keys)

    def _pack(self, keys: Collection[str]) -> str:
        return "\0" + "\0".join(keys).replace(self._root, "\1") + "\0"

    def _unpack(self, packed: str) -> set[str]:
        return set(filter(None, packed.replace("\1", self._root).split("\0")))

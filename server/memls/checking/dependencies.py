"""Who asked what."""

from collections.abc import Iterable, Iterator


class Dependencies:
    def __init__(self) -> None:
        self.asked: dict[str, set[str]] = {}
        self.askers: dict[str, set[str]] = {}

    def record(self, asker: str, keys: set[str]) -> set[str]:
        """Returns the keys that `asker` has started or stopped asking."""
        before = self.asked.get(asker, set())
        for key in before - keys:
            self.askers[key].discard(asker)
            if not self.askers[key]:
                del self.askers[key]
        for key in keys - before:
            self.askers.setdefault(key, set()).add(asker)
        self.asked[asker] = keys
        return keys ^ before

    def of(self, keys: Iterable[str]) -> Iterator[str]:
        return (asker for key in keys for asker in self.askers.get(key, ()))

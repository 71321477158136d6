"""The Facts of a store's files, indexed by path and by key."""

from collections.abc import Mapping

from memls.model.entry import Facts
from memls.store import keys
from memls.store.fact_counts import FactCounts
from memls.store.lookup import Table


class FactsIndex:
    def __init__(self, counts: FactCounts) -> None:
        self.by_path: dict[str, Facts] = {}
        self.counts = counts
        self._by_key: Table | None = None
        """This table is built on first use, because a warm run often does not need it."""

    def copy(self) -> "FactsIndex":
        copy = FactsIndex(self.counts.copy())
        copy.by_path = self.by_path.copy()
        copy._by_key = self._by_key and self._by_key.copy()
        return copy

    def add(self, new: Mapping[str, Facts]) -> None:
        """Add the Facts of files that are not in the index yet."""
        self.by_path.update(new)
        self.counts.add(new.values())
        if self._by_key:
            for path, facts in new.items():
                self._by_key.add(path, keys.of_facts(facts))

    def pop(self, path: str) -> Facts | None:
        facts = self.by_path.pop(path, None)
        if facts:
            if self._by_key:
                self._by_key.remove(path, keys.of_facts(facts))
            self.counts.remove(facts)
        return facts

    def find(self, key: str) -> tuple[str, ...]:
        """The files that have `key` among their `keys.of_facts`."""
        if self._by_key is None:
            self._by_key = Table((path, keys.of_facts(facts)) for path, facts in self.by_path.items())
        return self._by_key.get(key)

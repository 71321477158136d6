"""The Facts of a store's files, by path and by key, and the answers about the whole store that follow from them."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from memls.model.entry import Facts
from memls.store import keys

_MOST_SLIPS = 2
"""If more notes than this do something, it can be a habit."""


class Table:
    """A map from keys to paths. Its values never change in place, so a shallow copy is a full copy."""

    def __init__(self, rows: Iterable[tuple[str, Iterable[str]]] = ()) -> None:
        grouped: dict[str, list[str]] = {}
        for path, own_keys in rows:
            for key in own_keys:
                grouped.setdefault(key, []).append(path)
        self._paths = {key: tuple(found) for key, found in grouped.items()}

    def copy(self) -> "Table":
        table = Table()
        table._paths = self._paths.copy()
        return table

    def get(self, key: str) -> tuple[str, ...]:
        found = self._paths.get(key, ())
        return tuple(sorted(found)) if len(found) > 1 else found

    def add(self, path: str, own_keys: Iterable[str]) -> None:
        for key in own_keys:
            self._paths[key] = (*self._paths.get(key, ()), path)

    def remove(self, path: str, own_keys: Iterable[str]) -> None:
        for key in own_keys:
            if rest := tuple(other for other in self._paths.pop(key) if other != path):
                self._paths[key] = rest


class FactsIndex:
    def __init__(self, counts_sources: bool) -> None:
        self.by_path: dict[str, Facts] = {}
        self._by_key: Table | None = None
        """This table is built on first use, because a warm run often does not need it."""
        self._roles = ("entry", "source") if counts_sources else ("entry",)
        self._traits: Counter[str] = Counter()
        self._missing_fields: Counter[str] = Counter()

    def copy(self) -> "FactsIndex":
        index = copy.copy(self)
        index.by_path, index._by_key = self.by_path.copy(), self._by_key and self._by_key.copy()
        index._traits, index._missing_fields = self._traits.copy(), self._missing_fields.copy()
        return index

    def add(self, new: Mapping[str, Facts]) -> None:
        """Add the Facts of files that are not in the index yet."""
        self.by_path.update(new)
        files = new.values()
        self._traits.update(trait for facts in files for trait in self._traits_of(facts))
        self._missing_fields.update(field for facts in files if facts.lacks and facts.is_live for field in facts.lacks)
        if self._by_key:
            for path, facts in new.items():
                self._by_key.add(path, keys.of_facts(facts))

    def pop(self, path: str) -> Facts | None:
        facts = self.by_path.pop(path, None)
        if facts:
            if self._by_key:
                self._by_key.remove(path, keys.of_facts(facts))
            self._traits.subtract(self._traits_of(facts))
            self._missing_fields.subtract(facts.lacks if facts.is_live else ())
        return facts

    def find(self, key: str) -> tuple[str, ...]:
        """The files that have `key` among their `keys.of_facts`."""
        if self._by_key is None:
            self._by_key = Table((path, keys.of_facts(facts)) for path, facts in self.by_path.items())
        return self._by_key.get(key)

    def _traits_of(self, facts: Facts) -> Iterator[str]:
        if facts.role in self._roles:
            yield "conventional" if facts.follows_convention else "unconventional"
        if facts.is_live:
            yield "live"
            # Any wiki can quarantine a file, so that does not show whether the wiki tracks trust.
            if not facts.is_quarantined:
                yield "with trust" if facts.trust else "without trust"
        if facts.is_quarantined or facts.is_flagged:
            yield "quarantined"
        if facts.records_adoption:
            yield "adoption"
        if not facts.is_readable:
            yield "unreadable"
        if facts.path_style:
            yield facts.path_style

    def flags(self) -> dict[str, bool]:
        """The answers about the whole store, by their dependency keys. One that is left out is false."""
        counts = self._traits
        mostly_missing = {field: count for field, count in self._missing_fields.items() if 2 * count > counts["live"]}
        return {
            **{keys.usually_lacks(field): count > 1 for field, count in mostly_missing.items()},
            keys.TRACKS_TRUST: counts["adoption"] > 0 or counts["with trust"] > counts["without trust"],
            keys.FOLLOWS_CONVENTION: counts["conventional"] >= counts["unconventional"],
            keys.HAS_SEVERAL_ENTRIES: counts["live"] > 1,
            keys.HOLDS_QUARANTINED: counts["quarantined"] > 0,
            keys.HOLDS_UNREADABLE: counts["unreadable"] > 0,
            keys.LINKS_FROM_TOP: counts["downward"] > max(counts["upward"], _MOST_SLIPS),
        }

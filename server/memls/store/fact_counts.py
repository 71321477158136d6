"""Counts over the Facts of a store's files, and the yes-or-no answers about the store that follow from them."""

from collections import Counter
from collections.abc import Collection, Iterator

from memls.model.entry import Facts
from memls.store import keys

_MOST_SLIPS = 2
"""If more notes than this do something, it can be a habit."""


class FactCounts:
    def __init__(self, counts_sources: bool) -> None:
        self._roles = ("entry", "source") if counts_sources else ("entry",)
        self._traits: Counter[str] = Counter()
        self._missing_fields: Counter[str] = Counter()

    def copy(self) -> "FactCounts":
        copy = FactCounts("source" in self._roles)
        copy._traits, copy._missing_fields = self._traits.copy(), self._missing_fields.copy()
        return copy

    def add(self, files: Collection[Facts]) -> None:
        self._traits.update(trait for facts in files for trait in self._traits_of(facts))
        self._missing_fields.update(field for facts in files if facts.lacks and facts.is_live for field in facts.lacks)

    def remove(self, facts: Facts) -> None:
        self._traits.subtract(self._traits_of(facts))
        self._missing_fields.subtract(facts.lacks if facts.is_live else ())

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

"""The counts behind a store's verdicts about itself."""

from collections import Counter
from collections.abc import Collection, Iterator

from memls.model.entry import Facts


class FactCounts:
    def __init__(self, counts_sources: bool) -> None:
        self._roles = ("entry", "source") if counts_sources else ("entry",)
        self._counts: Counter[str] = Counter()

    def copy(self) -> "FactCounts":
        copy = FactCounts("source" in self._roles)
        copy._counts = self._counts.copy()
        return copy

    def count(self, files: Collection[Facts], step: int) -> None:
        """Add them with 1, or take them away with -1."""
        counts = Counter(trait for facts in files for trait in self._traits(facts))
        (self._counts.update if step > 0 else self._counts.subtract)(counts)

    def _traits(self, facts: Facts) -> Iterator[str]:
        if facts.role in self._roles:
            yield "conventional" if facts.follows_convention else "unconventional"
        if facts.is_live:
            yield "live"
            yield from ("lacks " + key for key in facts.lacks)
            # A quarantine holds in any wiki, so it says nothing about the rest.
            if not facts.is_quarantined:
                yield "with trust" if facts.trust else "without trust"
        if facts.is_quarantined or facts.is_flagged:
            yield "quarantined"
        if facts.records_adoption:
            yield "adoption"
        if not facts.is_readable:
            yield "unreadable"

    def flags(self) -> dict[str, bool]:
        """By the key of the question that each answers."""
        counts = self._counts
        lacked = [trait for trait, count in counts.items() if trait.startswith("lacks ") and 2 * count > counts["live"]]
        return {
            **{trait: counts[trait] > 1 for trait in lacked},
            "tracks trust": counts["adoption"] > 0 or counts["with trust"] > counts["without trust"],
            "convention": counts["conventional"] >= counts["unconventional"],
            "several": counts["live"] > 1,
            "quarantine": counts["quarantined"] > 0,
            "unreadable": counts["unreadable"] > 0,
        }

"""The counts behind a store's verdicts about itself."""

from collections.abc import Collection

from memls.model.entry import Facts


class Tally:
    def __init__(self, counts_sources: bool) -> None:
        self._roles = ("entry", "source") if counts_sources else ("entry",)
        self._entries = self._conventional = self._live = self._with_trust = self._quarantined = 0

    def count(self, files: Collection[Facts], step: int) -> None:
        """Add them with 1, or take them away with -1."""
        entries = [facts for facts in files if facts.role in self._roles]
        self._entries += step * len(entries)
        self._conventional += step * sum([facts.follows_convention for facts in entries])
        self._live += step * sum([facts.is_live for facts in entries])
        self._with_trust += step * sum([bool(facts.trust) for facts in entries])
        self._quarantined += step * [facts.trust for facts in files].count("quarantined")

    def verdicts(self) -> dict[str, bool]:
        """By the key of the question that each answers."""
        return {
            "tracks trust": self._with_trust > 0,
            "convention": 2 * self._conventional >= self._entries,
            "several": self._live > 1,
            "quarantine": self._quarantined > 0,
        }

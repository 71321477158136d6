from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.store.staleness import staleness


class Stale(Rule):
    """An entry has expired, or is of a kind that ages and has not been updated for 180 days.

    What ages is an `episodic` entry in a scope, and elsewhere a `fact`, `reference` or `project`. A wiki article ages
    if it has llm-mem's header or speaks of "now". `expires` and OKF's `stale_after` are taken at their word.
    The age counts from `updated` or from Claude Code's `modified` stamp, whichever is later.

        updated: 2025-01-10    (on a fact)
    """

    name = "stale"
    level = "info"
    roles = ("entry",)
    conventional = True
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        if found := staleness(context.store, context.entry, context.now):
            help = "If it still holds, review it; if not, supersede or archive it"
            yield self.finding(context, context.entry.span(found.field), f"This entry {found.reason}", help)

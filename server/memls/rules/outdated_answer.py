from collections.abc import Iterator

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Rule, target_span
from memls.store.links.resolve import sources_of
from memls.text.dates import read_date


class OutdatedAnswer(Rule):
    """An article that a saved answer cites has changed or been retired since the answer was saved.

    A saved answer is a snapshot, and nothing updates it.

        > Archived: 2026-03-01    (citing an article with `Updated: 2026-09-12`)
    """

    name = "outdated-answer"
    level = "info"
    roles = ("entry",)

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not (entry.sources and entry.is_live and (saved := read_date(entry.value("archived")))):
            return
        for link, path in sources_of(store, entry):
            facts = store.facts(path)
            if facts and facts.role == "entry" and (facts.retired or facts.updated > str(saved)):
                what = (
                    f"is now {facts.retired}"
                    if facts.retired
                    else f"was updated on {facts.updated}, after this answer was saved"
                )
                related = Related(path, "The article", "updated")
                yield self.finding(
                    context,
                    target_span(link),
                    f"`{store.display(path)}` {what}",
                    "Ask again, or archive the answer",
                    related,
                )

from collections.abc import Iterator

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule, target_span
from memls.store.lineage import foundations, review_flag, trust_of
from memls.store.resolve import sources_of


class QuarantinedSource(Rule):
    """An article or a saved answer rests on a quarantined source, however indirectly.

    Text from a source that may be hostile is being served as memory.
    Once the article is flagged for review and is not verified, this is only an info.

        > Raw: [Tips](../../raw/tips/tips.md)    (tips.md has `Trust: quarantined`)

    Safe fix: flag the article for review and downgrade it.
    """

    name = "quarantined-source"
    level = "error"
    roles = ("entry",)
    safety = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not entry.sources or not store.layout.has_trust:
            return
        links = {path: link for link, path in sources_of(store, entry)}
        for direct, beneath in foundations(store, entry):
            for path in (path for path in beneath if trust_of(store, path) == "quarantined"):
                is_flagged = review_flag(store.entry(path)) in entry.text and entry.facts.trust != "verified"
                message = f"Built on the quarantined source `{store.display(path)}`"
                help = (
                    "Remove what came from it, or release the source" if is_flagged else "Flag the article for review"
                )
                related = Related(path, "Quarantined here", "trust")
                yield self.finding(
                    context, target_span(links[direct]), message, help, related, severity="info" if is_flagged else None
                )

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        from memls.changes.draft import Draft
        from memls.changes.trust import flag_for_review

        def flag(draft: Draft) -> None:
            flag_for_review(draft, finding.path, finding.related[0].path)

        is_flagged = review_flag(context.store.entry(finding.related[0].path)) in context.entry.text
        return (
            None
            if is_flagged and context.entry.facts.trust != "verified"
            else Fix("Flag for review and downgrade", flag, safe=True)
        )

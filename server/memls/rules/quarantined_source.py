from collections.abc import Iterator

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.store.entries import REVIEW_FLAG
from memls.trust.cascade import flag_for_review
from memls.trust.lineage import is_quarantined, review_flag, source_chains


class QuarantinedSource(Rule):
    """An article or a saved answer rests on a quarantined source, however indirectly.

    Text from a source that may be hostile is being served as memory. Any way of citing the source counts: a link,
    a field, its path or its web address. Once the article is flagged for review and is not verified, this is only
    an info. The flag outlasts the source, and only a review removes it.

        > Raw: [Tips](../../raw/tips/tips.md)    (tips.md has `Trust: quarantined`)

    Safe fix: flag the article for review and downgrade it.
    """

    name = "quarantined-source"
    level = "error"
    roles = ("entry", "report")
    safety = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not store.layout.has_trust or not store.holds_quarantined:
            return
        quarantined = {
            path: span
            for span, beneath in reversed(list(source_chains(store, entry)))
            for path in beneath
            if is_quarantined(store, path)
        }
        for path, span in quarantined.items():
            is_flagged = _is_flagged_for(context, path)
            message = f"Built on the quarantined source `{store.display(path)}`"
            help = "Remove what came from it, or release the source" if is_flagged else "Flag the article for review"
            related = Related(path, "Quarantined here", "trust")
            yield self.finding(context, span, message, help, related, severity="info" if is_flagged else None)
        if not quarantined and (flag := REVIEW_FLAG.search(entry.text)):
            message = "Agents are not given this article, because it was built on a quarantined source"
            help = "Remove what came from that source, then review it"
            yield self.finding(context, flag.span(), message, help, severity="info")

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        if not finding.related or _is_flagged_for(context, source := finding.related[0].path):
            return None
        return Fix(
            "Flag for review and downgrade", lambda draft: flag_for_review(draft, finding.path, source), safe=True
        )


def _is_flagged_for(context: Context, source: str) -> bool:
    return review_flag(context.store.entry(source)) in context.entry.text and context.entry.facts.trust != "verified"

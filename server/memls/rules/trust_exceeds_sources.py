from collections.abc import Iterator

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.store.links.resolve import sources_of
from memls.trust.cascade import downgrade
from memls.trust.lineage import REVIEWED, trust_of, was_reviewed_with_digest


class TrustExceedsSources(Rule):
    """An article says it is verified without the grounds for it.

    Verified needs a named reviewer, sources that are all verified, and a body unchanged since the review.
    Where the log shows that memls made the review, the digest that it recorded must still be there.

        > Trust: verified
        > Reviewer:

    Safe fix: downgrade it, and all that rests on it, to unverified.
    """

    name = "trust-exceeds-sources"
    level = "error"
    roles = ("entry", "report", "source")
    safety = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if entry.facts.trust != "verified" or not store.layout.has_trust:
            return
        weaker = [path for _, path in sources_of(store, entry) if trust_of(store, path) != "verified"]
        reviewed = entry.value(REVIEWED).lower()
        if weaker:
            reason = f"its source `{store.display(weaker[0])}` is {trust_of(store, weaker[0])}"
        elif entry.role == "entry" and not entry.value("reviewer"):
            reason = "it names no reviewer"
        elif reviewed and reviewed not in entry.body_digests:
            reason = "its text has changed since the review"
        elif not reviewed and was_reviewed_with_digest(store, entry):
            reason = "the digest of its review was removed"
        else:
            return
        related = (Related(path, f"This source is {trust_of(store, path)}", "trust") for path in weaker)
        help = "Downgrade it to unverified, or review its sources and then it"
        yield self.finding(context, entry.span("trust"), f"Marked verified, but {reason}", help, *related)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        return Fix("Downgrade to unverified", lambda draft: downgrade(draft, finding.path), safe=True)

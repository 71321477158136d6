from collections.abc import Iterator

from memls.changes.content import set_fields
from memls.changes.draft import Draft
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.store.entries import DIGEST, has_changed
from memls.store.links.resolve import sources_of
from memls.trust.cascade import downgrade, rehash
from memls.trust.lineage import SOURCE_DIGESTS, source_digests


class HashMismatch(Rule):
    """A raw source is not the text that was collected, or an article's digests are not those of its sources.

    Somebody edited a source after it was ingested, or changed what an article claims to rest on.
    The digest covers all that follows the header's blank line, as UTF-8 with LF line ends.

        > SHA-256: 631f…    (and a sentence added to the body since)

    Fix, not safe: accept the present text, and downgrade all that rests on it to unverified.
    """

    name = "hash-mismatch"
    level = "error"
    roles = ("entry", "report", "source")
    safety = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not store.layout.has_trust:
            return
        if entry.role == "source":
            if has_changed(entry):
                help = "Restore the original text, or rehash it as unverified"
                yield self.finding(
                    context, entry.span("sha-256"), "The source has changed since it was collected", help
                )
            return
        listed = set(DIGEST.findall(" ".join(entry.values(SOURCE_DIGESTS)).lower()))
        sources = {
            path: facts.digests
            for _, path in sources_of(store, entry)
            if (facts := store.facts(path)) and facts.digests
        }
        absent = [path for path, digests in sources.items() if listed.isdisjoint(digests)]
        # While a Raw link is broken, its digest is not a stray one.
        strays = listed.difference(*sources.values()) if len(sources) == len(entry.sources) else set()
        if listed and (absent or (strays and sources)):
            what = (
                f"lacks the digest of `{store.display(absent[0])}`"
                if absent
                else "has a digest that none of its Raw sources has"
            )
            related = (Related(path, "Its digest", "sha-256") for path in absent)
            help = "Check what the article rests on, then rehash it as unverified"
            yield self.finding(context, entry.span(SOURCE_DIGESTS), f"The list {what}", help, *related)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        def relist(draft: Draft) -> None:
            set_fields(draft, finding.path, {SOURCE_DIGESTS: source_digests(context.store, context.entry)})
            downgrade(draft, finding.path)

        is_source = context.entry.role == "source"
        yield Fix(
            "Rehash and downgrade to unverified", (lambda draft: rehash(draft, finding.path)) if is_source else relist
        )

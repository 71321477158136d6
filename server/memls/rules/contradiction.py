from collections.abc import Iterator

from memls.changes.content import add_notice
from memls.changes.draft import Draft
from memls.changes.retiring import retire
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.rules.support.conflicts import conflicts
from memls.safety.secrets import mask_secrets
from memls.store.links.resolve import resolved_links
from memls.text import paths
from memls.text.links import markdown_link
from memls.text.prose import plain, shorten

_NOTED = "**Conflict:**"


class Contradiction(Rule):
    """Two live entries give one subject another number, version or negation.

    An agent acts on whichever it reads. memls compares titles, descriptions and the first ten statements.
    Two statements with different dates, and records of events, are no contradiction. Both entries are reported.

        "Postgres 14 is the primary store" in one note, and "Postgres 16 is the primary store" in another.

    Fixes, none of them safe: note the conflict in both; supersede this entry with the other.
    """

    name = "contradiction"
    level = "info"
    roles = ("entry",)
    conventional = True
    is_store_wide = True
    needs = ("peers",)

    def check(self, context: Context) -> Iterator[Finding]:
        store = context.store
        for other in context.similar_entries:
            own, theirs = next(conflicts(context, other), (None, None))
            if own and theirs and not (_NOTED in context.entry.text and _are_linked(context, other)):
                words = shorten(plain(store.entry(other).text[theirs.span.start : theirs.span.end]), 120)
                message = f"`{store.display(other)}` says otherwise: “{mask_secrets(words)}”"
                help = "Supersede the one that is out of date, or date both"
                yield self.finding(context, own.span, message, help, Related(other, "The other entry"))

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        path, other = finding.path, finding.related[0].path

        def note(draft: Draft) -> None:
            for here, there in ((path, other), (other, path)):
                link = markdown_link(draft.entry(there).title, there, paths.parent(here))
                add_notice(draft, here, f"> {_NOTED} {link} says otherwise.")

        title = f"Supersede with `{context.store.display(other)}`"
        yield Fix(title, lambda draft: retire(draft, path, other, "contradicted by it"), needs_choice=True)
        yield Fix("Note the conflict in both entries", note)


def _are_linked(context: Context, other: str) -> bool:
    """Whether either of the two entries links the other."""
    store, path = context.store, context.entry.path
    return any(found.path == other for _, found in context.links) or any(
        found.path == path for _, found in resolved_links(store, store.entry(other))
    )

import re
from collections.abc import Iterator

from memls.changes.index.listing import row_removal
from memls.changes.links import ResolvedLink
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule, as_written, target_span
from memls.store.index.rows import Row
from memls.store.links.resolve import successor_of
from memls.syntax.document import Link
from memls.text.lines import line_end, line_start
from memls.text.patterns import regex

_SAYS_SO = regex(r"superseded|archived?|deprecated|retired|merged|redacted|obsolete", re.IGNORECASE)


_PAST = regex(r"\b(?:once|used to|formerly|previously|originally|no longer|replace[sd]|supersedes)\b", re.IGNORECASE)


class LinkToRetired(Rule):
    """A live entry links to one that is superseded, merged, archived or deprecated.

    An agent that follows the link acts on what is no longer true. The successor may link back,
    and so may a list of sources, or a line that says the entry is retired or speaks of the past.

        Dump [the order store](mongo.md) nightly.    (mongo.md has `status: superseded`)

    Fixes, none of them safe: point to the successor; remove the index row.
    """

    name = "link-to-retired"
    level = "warning"
    roles = ("entry", "index", "page")

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if entry.facts.retired or (entry.role == "index" and store.layout.lists_retired):
            return
        for link, resolution in context.links:
            path = resolution.path
            retired = store.retired(path) if path else ""
            if not path or not retired or link in entry.sources or (link.tentative and link.start < entry.body_start):
                continue
            successor = successor_of(store, path)
            row = context.rows.get(link.start)
            if successor == entry.path or (_acknowledges(context, row) if row else _speaks_of_past(context, link)):
                continue
            message = f"`{as_written(context, link)}` is {retired}"
            help = (
                f"Link to its successor `{store.display(successor)}`"
                if successor
                else "Check that this still holds without it"
            )
            related = [Related(path, f"Marked {retired} here", "status")]
            related += [Related(successor, "Its successor")] if successor else []
            yield self.finding(context, target_span(link), message, "Remove the row" if row else help, *related)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        store, entry = context.store, context.entry
        link, resolution = context.link_at(finding)
        if row := context.rows.get(link.start):
            yield Fix.editing("Remove the row", entry.path, [row_removal(entry, row)])
        elif successor := successor_of(store, resolution.targets[0]):
            edits = ResolvedLink(store, entry, link, resolution).repoint(successor)
            yield Fix.editing(f"Point to the successor `{store.display(successor)}`", entry.path, edits)


def _speaks_of_past(context: Context, link: Link) -> bool:
    text = context.entry.text
    around = text[line_start(text, link.start) : link.start] + " " + text[link.end : line_end(text, link.end)]
    return bool(_SAYS_SO.search(around) or _PAST.search(around))


def _acknowledges(context: Context, row: Row) -> bool:
    text, heading = context.entry.text, context.entry.document.heading_above(row.start)
    around_link = text[row.start : row.link.start] + text[row.link.end : row.end]
    return bool(_SAYS_SO.search(around_link + (heading.text if heading else "")))

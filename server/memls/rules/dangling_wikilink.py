from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule, as_written, target_span


class DanglingWikilink(Rule):
    """A wikilink matches no file.

    It marks something that was never written down, or that has since been renamed.
    A wikilink is tried as a path, a file stem, a `name`, `id` or alias, a title,
    and last as a stem or name whatever its case, separators and type prefix.

        Deploys follow [[relase-checklist]].

    Fixes, none of them safe: a near spelling; create the note from the layout's template; remove the link.
    """

    name = "dangling-wikilink"
    level = "warning"

    def check(self, context: Context) -> Iterator[Finding]:
        for link, resolution in context.links:
            is_dangling = link.kind == "wiki" and resolution.by == "missing" and not link.tentative
            if is_dangling and link.start not in context.rows and link != context.entry.successor:
                message = f"No note matches `[[{as_written(context, link)}]]`"
                yield self.finding(context, target_span(link), message, "Correct the name, or write that note")

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        from memls.rules.repairs import creation, near_spellings, unlinking

        link, _ = context.link_at(finding)
        yield from near_spellings(context, link)
        yield from creation(context, link)
        yield from unlinking(context, link)

from collections.abc import Iterator

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule, as_written, target_span
from memls.rules.support.repairs import pointing_at
from memls.text.prose import list_first_few


class AmbiguousLink(Rule):
    """A wikilink matches several files equally well.

    Each tool picks one by its own rule, so readers end up in different notes.

        See [[setup]].    (with both api/setup.md and web/setup.md)

    Fixes, none of them safe: each of the targets.
    """

    name = "ambiguous-link"
    level = "warning"
    roles = ("entry", "report", "index", "page")

    def check(self, context: Context) -> Iterator[Finding]:
        for link, resolution in context.links:
            if len(resolution.targets) > 1:
                names = list_first_few([f"`{context.store.display(path)}`" for path in resolution.targets])
                message = f"`{as_written(context, link)}` could mean {names}"
                related = (Related(path, "One of the matches") for path in resolution.targets[:10])
                help, cause = "Add the folder to the link", resolution.targets[0]
                yield self.finding(context, target_span(link), message, help, *related).caused_by(cause)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        link, resolution = context.link_at(finding)
        return (pointing_at(context, link, path) for path in resolution.targets[:10])

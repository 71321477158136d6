from collections.abc import Iterator
from urllib.parse import unquote

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule, as_written
from memls.rules.support.repairs import nearest
from memls.store.links.resolve import matching_anchor, names_a_heading
from memls.text import paths
from memls.text.edits import Edit
from memls.text.prose import anchor_slug


class BrokenAnchor(Rule):
    """A link names a heading that its target does not have.

    The section was renamed or removed. Anchors follow GitHub's slugs; `<a id>`, `{#id}` and `^block` count too.

        See [restoring](database.md#restore).

    Fixes, none of them safe: the nearest heading; link to the whole file.
    """

    name = "broken-anchor"
    level = "warning"

    def check(self, context: Context) -> Iterator[Finding]:
        store = context.store
        for link, resolution in context.links:
            path = resolution.path if link.fragment else None
            if path and names_a_heading(link, path) and matching_anchor(store.anchors(path), link) is None:
                # A file with no anchors may be empty or unreadable, which is its own finding.
                if not store.anchors(path) and store.entry(path).unreadable:
                    continue
                message = f"`{as_written(context, link)}` names no heading of `{paths.name(path)}`"
                related = [Related(path, "The linked file")] if path != context.entry.path else []
                span = (link.target_end, link.destination_end)
                yield self.finding(context, span, message, "Name one of its headings, or drop the fragment", *related)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        link, resolution = context.link_at(finding)
        target = context.store.entry(resolution.targets[0])
        anchors = list(target.document.anchors.items())
        wanted = anchor_slug(unquote(link.fragment))
        containing = [n for n, (anchor, _) in enumerate(anchors) if wanted in anchor or anchor in wanted]
        for position in list(dict.fromkeys(nearest(wanted, [anchor for anchor, _ in anchors], 0.4) + containing))[:3]:
            anchor, (start, end) = anchors[position]
            heading = target.text[start:end]
            spelled = heading if link.kind == "wiki" and not set(heading) & set("[]|#\r\n") else anchor
            edit = Edit(finding.start, finding.end, "#" + spelled)
            yield Fix.editing(f"Change to `#{spelled}`", context.entry.path, [edit], repath=True)
        if link.target:
            yield Fix.editing("Link to the whole file", context.entry.path, [Edit(finding.start, finding.end, "")])

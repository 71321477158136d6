from collections.abc import Iterator

from memls.changes.moving import move_files
from memls.model.bases import BaseSpec
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.text import paths


class SchemaDrift(Rule):
    """No node of a base's schemas explains this file, or a schema does not resolve.

    Agents work out a note's path from the schema, so they miss this file and write a second one.
    While a schema does not resolve, that is reported in `.mem.yaml` and nothing is written to the base.

        pkg/test/cli.md, in a base whose `path_style` is `dotted`.

    Fix, not safe: move the file to its node's path, repairing links.
    """

    name = "schema-drift"
    level = "warning"
    roles = ("entry",)
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        base, entry = context.store.settings.base, context.entry
        if base is None or base.problem or not base.nodes or not entry.is_live:
            return
        stem = paths.without_markdown_suffix(paths.relative(entry.path, base.root))
        segments = base.segments_of(stem.removesuffix("/index"))
        if stem in ("root", "index") or (segments and any(base.matches(segments))):
            return
        expected = expected_path(base, entry.path)
        help = (
            f"Move it to `{paths.relative(expected, base.root)}`"
            if expected
            else "Move it to a node's path, or extend the schema"
        )
        message = f"No schema of the base `{base.name}` has a place for `{paths.relative(entry.path, base.root)}`"
        yield self.finding(context, entry.span(), message, help, Related(base.config, "The base's schemas"))

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        base = context.store.settings.base
        if base and (expected := expected_path(base, finding.path)):
            title = f"Move to `{paths.relative(expected, base.root)}`"
            yield Fix(title, lambda draft: move_files(draft, {finding.path: expected}))


def expected_path(base: "BaseSpec", path: str) -> str | None:
    """Where the file belongs if it differs from a node only in path style or letter case."""
    stem = paths.without_markdown_suffix(paths.relative(path, base.root)).replace(".", "/")
    for spelling in (stem, stem.lower()):
        if any(base.matches(segments := tuple(spelling.split("/")))):
            return base.path_of(segments)
    return None

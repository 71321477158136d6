from collections.abc import Iterator

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.store.rows import index_of
from memls.text import paths


class IndexMissingEntry(Rule):
    """A live entry is not listed in the index.

    Agents find entries through the index, so this one is never read.
    An entry is listed when an index links it, or a page does that the index reaches and that is mostly links.

        cache.md exists, and MEMORY.md does not mention it.

    Safe fix: add a row with the entry's own summary, in the section, syntax and order of its neighbours.
    """

    name = "index-missing-entry"
    level = "warning"
    roles = ("entry",)
    conventional = True
    about_file = True
    fixed_last = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if store.layout.index is None or not entry.is_live or entry.facts.trust == "quarantined":
            return
        if (
            not context.is_listed(entry.path)
            and (index := index_of(store, entry.path))
            and (facts := store.facts(index))
            and facts.is_readable
        ):
            message = (
                f"`{paths.name(entry.path)}` is not listed in `{store.display(index)}`, so agents will not find it"
            )
            yield self.finding(context, entry.span(), message, "Add a row for it", Related(index, "The index"))

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        from memls.changes.index import add_row

        index = paths.name(finding.related[0].path)
        return Fix(f"Add a row to `{index}`", lambda draft: add_row(draft, finding.path), safe=True)

from collections.abc import Iterator

from memls.changes.completion import derivable, fill_in
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.store.requirements import missing_fields
from memls.syntax.header import spelling
from memls.text import paths


class MissingField(Rule):
    """An entry lacks a field that its layout requires.

    Without a date, a source or a trust state, nobody can tell later whether to believe it.
    A field that most of a store's entries do without is not asked for. A wiki needs its fields only where it tracks
    trust.

        ---
        type: fact
        ---    (a concept entry, with no `updated` and no `source`)

    Safe fix: insert what the store itself settles. Trust is only ever inserted as `unverified`,
    and a source is never invented.
    """

    name = "missing-field"
    level = "warning"
    roles = ("entry", "source")
    conventional = True
    about_file = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not entry.facts.retired and (missing := missing_fields(store, entry)) and store.follows_convention:
            message = f"Missing {_names(context, missing)}, which {store.layout.name} entries must have"
            help = "Add them" if missing[1:] else "Add it"
            yield self.finding(context, entry.span(), message, help, cause=paths.parent(entry.path))

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        values = derivable(context.store, context.entry, missing_fields(context.store, context.entry))
        if not values:
            return None
        return Fix(
            f"Insert {_names(context, list(values))}", lambda draft: fill_in(draft, finding.path, values), safe=True
        )


def _names(context: Context, keys: list[str]) -> str:
    in_header = context.store.layout.prefers_header(context.entry)
    return ", ".join(f"`{spelling(key) if in_header else key}`" for key in keys)

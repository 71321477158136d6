from collections.abc import Iterator

from memls.changes.fields.derived import derivable, fill_in
from memls.model.finding import Finding
from memls.rules.index_missing_entry import reason_to_leave_out
from memls.rules.rule import Context, Fix, Rule
from memls.rules.support.field_fixes import field_name, value_fixes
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
    and a source is never invented. An editor also offers each value that a field may have, and today for a date.
    """

    name = "missing-field"
    level = "warning"
    roles = ("entry", "source")
    conventional = True
    about_file = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        missing = [] if entry.facts.retired else _missing(context)
        if missing and store.follows_convention and not context.is_unstarted and not _is_no_note(context):
            message = f"Missing {_names(context, missing)}, which {store.layout.name} entries must have"
            help = _help(context, missing)
            yield self.finding(context, entry.span(), message, help).caused_by(paths.parent(entry.path))

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        values = derivable(context.store, context.entry, _missing(context))
        if not values:
            return None
        return Fix(
            f"Insert {_names(context, list(values))}", lambda draft: fill_in(draft, finding.path, values), safe=True
        )

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        missing = _missing(context)
        settled = derivable(context.store, context.entry, missing)
        return (fix for key in missing if key not in settled for fix in value_fixes(context, key))


def _missing(context: Context) -> list[str]:
    return list(filter(context.store.requires, context.entry.facts.lacks))


def _is_no_note(context: Context) -> bool:
    """Whether it has none of the layout's fields, and the store keeps it out of its index too."""
    entry = context.entry
    is_unlisted = entry.role == "entry" and bool(context.store.layout.index) and not context.is_listed(entry.path)
    is_blank = (required := context.store.layout.required) and not any(map(entry.value, required))
    has_fields = entry.facts.follows_convention and not (is_blank and entry.fields_readable)
    return is_unlisted and not has_fields and bool(reason_to_leave_out(context))


def _names(context: Context, keys: list[str]) -> str:
    return ", ".join(field_name(context, key) for key in keys)


def _help(context: Context, missing: list[str]) -> str:
    known = context.store.layout.choices
    values = (
        f"{field_name(context, key)} is one of {', '.join(known[key])}"
        for key in missing
        if key in known and key != "trust"
    )
    return ". ".join(("Add them" if missing[1:] else "Add it", *values))

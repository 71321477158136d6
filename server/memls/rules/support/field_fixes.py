"""The fixes that the field rules share: one for each value that a field may have."""

from collections.abc import Iterator
from functools import partial

from memls.changes.content import set_fields
from memls.changes.wiki.field_habits import choices_for
from memls.changes.wiki.form import nearby_notes
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix
from memls.syntax.fields import Value
from memls.syntax.header import spelling
from memls.text.edits import Edit


def field_name(context: Context, key: str) -> str:
    return f"`{spelling(key) if context.store.layout.prefers_header(context.entry) else key}`"


def field_choices(context: Context, key: str) -> list[str]:
    return choices_for(context.store.layout, key, nearby_notes(context.store, context.entry.path))


def _setting(context: Context, key: str, value: Value, shown: str = "") -> Fix:
    """The value is the author's word, so no command chooses this fix."""
    title = f"Set {field_name(context, key)} to {shown or f'`{value}`'}"
    return Fix(title, partial(set_fields, path=context.entry.path, values={key: value}), needs_choice=True)


def value_fixes(context: Context, key: str) -> Iterator[Fix]:
    layout = context.store.layout
    if key in layout.date_fields:
        yield _setting(context, key, layout.stamp(context.now), "today")
    elif layout.has_trust and key in ("raw", "sources (sha-256)") and not context.entry.sources:
        yield _setting(context, key, "none")
    else:
        yield from (_setting(context, key, value) for value in field_choices(context, key))


def changing(finding: Finding, value: str) -> Fix:
    return Fix.editing(f"Change to `{value}`", finding.path, [Edit(finding.start, finding.end, value)])

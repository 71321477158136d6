import re
from collections.abc import Iterator

from memls.model.finding import Finding, Severity
from memls.rules.rule import Context, Fix, Rule
from memls.rules.support.field_fixes import changing, field_choices, value_fixes
from memls.rules.support.repairs import nearest
from memls.syntax.document import Field
from memls.syntax.frontmatter import duplicate_keys
from memls.text.dates import ISO_DATE, readings
from memls.text.patterns import regex

_DIGEST_FIELDS = ("sha-256", "sources (sha-256)", "reviewed (sha-256)")
_DIGEST_LIST = regex(r"none|(?:[\s`;,]|sha-?256:|[0-9a-f]{64}(?![0-9a-f]))*+", re.IGNORECASE)
_NO_DATE = ("unknown", "never", "null", "none", "~", "n/a")
_LONGEST_DATE = 4
"""In words."""


class InvalidField(Rule):
    """A date, a digest or a trust state is not valid.

    Staleness and trust are computed from these. A date that can only mean one day, however it is spelled,
    is read as that day and reported as an info; so is a `type` or `confidence` one slip away from a known one.

        updated: 2026-13-45

    Safe fixes: respell an unambiguous date, or a value one slip away from a known one (never as `verified`).
    Others: each reading of an ambiguous date. An editor also offers each value that the field may have.
    """

    name = "invalid-field"
    level = "warning"
    roles = ("entry", "report", "source")
    conventional = True
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        layout, entry = context.store.layout, context.entry
        # A source's frontmatter is its author's, not the store's.
        is_foreign = entry.role == "source" and not (layout.is_wiki and entry.facts.follows_convention)
        for key, field in entry.fields.items():
            if is_foreign or not (value := field.text.strip()):
                continue
            if key in layout.date_fields:
                yield from self._date(context, field, value)
            elif key in layout.choices and not layout.open_choices:
                yield from self._choice(context, field, value)
            elif key in _DIGEST_FIELDS and layout.has_trust and not _DIGEST_LIST.fullmatch(value):
                yield self.finding(
                    context, entry.span(key), "This is not a SHA-256 digest", "Give 64 hexadecimal digits"
                )
        if entry.header:
            for flaw in duplicate_keys(Field("", 0, 0, 0, "", "map", entry.header.fields)):
                yield self.finding(context, flaw[:2], flaw.message, "Keep one of the lines")

    def _date(self, context: Context, field: Field, value: str) -> Iterator[Finding]:
        span = context.entry.span(field.key)
        days = readings(value)
        if len(days) > 1:
            yield self.finding(context, span, f"`{value}` could mean {days[0]} or {days[1]}", "Write it as YYYY-MM-DD")
        elif not days and field.key == "archived" and len(value.split()) > _LONGEST_DATE:
            return  # A notice such as "> **Archived:** The new guide replaces this one" only looks like the field.
        elif not days and value.lower() not in (*_NO_DATE, "true", "false"):
            yield self.finding(context, span, f"`{value}` is not a date", "Write it as YYYY-MM-DD")
        elif days and not ISO_DATE.match(value):
            yield self.finding(
                context, span, f"`{value}` is not an ISO date", f"Write it as {days[0]}", severity="info"
            )

    def _choice(self, context: Context, field: Field, value: str) -> Iterator[Finding]:
        known = context.store.layout.choices[field.key]
        written = value.strip("*`").lower()
        if written not in known and (field.key == "trust" or _is_slip(written, known)):
            message, help = f"`{value}` is not a known `{field.key}`", f"Use one of {', '.join(known)}"
            severity: Severity | None = None if field.key == "trust" else "info"
            yield self.finding(context, context.entry.span(field.key), message, help, severity=severity)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        fixes = list(self._respellings(context, finding))
        return Fix(fixes[0].title, fixes[0].apply, safe=True) if len(fixes) == 1 else None

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        fixes = list(self._respellings(context, finding))
        if len(fixes) > 1:
            yield from fixes
        field = _field_at(context, finding)
        if field and field.key in context.store.layout.choices:
            offered = {fix.title for fix in fixes}
            others = (changing(finding, value) for value in field_choices(context, field.key))
            yield from (fix._replace(needs_choice=True) for fix in others if fix.title not in offered)
        elif field and field.key in ("created", "updated", "collected") and not fixes:
            yield from value_fixes(context, field.key)

    def _respellings(self, context: Context, finding: Finding) -> Iterator[Fix]:
        layout, field = context.store.layout, _field_at(context, finding)
        if field is None:
            return
        if field.key in layout.date_fields:
            time = re.search(r"[Tt ]\s*\d\d?:\d\d.*", field.text)
            values = [f"{day}{time[0] if time else ''}" for day in readings(field.text)]
        else:
            known = [value for value in layout.choices.get(field.key, ()) if value != "verified"]
            values = [known[position] for position in nearest(field.text.lower(), known, 0.8)]
        yield from (changing(finding, value) for value in values)


def _field_at(context: Context, finding: Finding) -> Field | None:
    return next((field for field in context.entry.fields.values() if field.start == finding.start), None)


def _is_slip(value: str, known: tuple[str, ...]) -> bool:
    """Whether `value` is a typo for a known value. Any other value is taken to be the store's own."""
    return bool(nearest(value, known, 0.8))

import re
from collections.abc import Iterator

from memls.changes.row_style import cells, column_names
from memls.model.entry import Facts
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.store.rows import Row
from memls.text.dates import ISO_DATE
from memls.text.edits import Edit

_DATED = re.compile(r"updated:?\s*(\d{4}-\d\d-\d\d)", re.IGNORECASE)
_TYPED = re.compile(r"·\s*(\w+)\s*(?=·|$)")


class IndexOutdatedRow(Rule):
    """An index row gives another date or type than its entry has.

    An agent judges from the row whether the entry is worth opening.

        - [mongo](db/mongo.md) - orders · fact · updated: 2026-01-05    (the entry says 2026-11-01)

    Safe fix: take the entry's value.
    """

    name = "index-outdated-row"
    level = "info"
    roles = ("index",)
    is_store_wide = True

    def check(self, context: Context) -> Iterator[Finding]:
        for key, edit, path in _differences(context):
            message = f"The row says `{context.entry.text[edit.start : edit.end]}`, and the entry `{edit.text}`"
            yield self.finding(
                context, edit[:2], message, "Refresh the row", Related(path, f"The entry's `{key}`", key)
            )

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        related = finding.related[0]
        facts = context.store.facts(related.path)
        value = (facts.updated if related.field == "updated" else facts.type) if facts else ""
        return (
            Fix.editing(f"Change to `{value}`", finding.path, [Edit(finding.start, finding.end, value)], safe=True)
            if value
            else None
        )


def _differences(context: Context) -> Iterator[tuple[str, Edit, str]]:
    index, known = context.entry, context.store.layout.choices.get("type", ())
    if not re.search(r"updated|·|\|\s*type\s*\|", index.text, re.IGNORECASE):
        return
    columns: list[str] = []
    previous = -1
    for link, resolution in context.links:
        row, path = context.rows.get(link.start), resolution.path
        facts = context.store.facts(path) if row and path else None
        if not row or not path or not facts:
            continue
        if row.block.kind == "row" and row.start != previous:
            columns = [name.lower() for name in column_names(index, row)]
        previous = row.end
        for key, start, end in _stated(index.text, row, columns):
            written, actual = index.text[start:end].lower(), _actual(facts, key)
            is_value = ISO_DATE.fullmatch(written) if key == "updated" else written in known
            if is_value and actual and written != actual:
                yield key, Edit(start, end, actual), path


def _actual(facts: Facts, key: str) -> str:
    return facts.updated if key == "updated" else facts.type * facts.type.isidentifier()


def _stated(text: str, row: Row, columns: list[str]) -> Iterator[tuple[str, int, int]]:
    if row.block.kind != "row":
        end = row.start + len(text[row.start : row.end].rstrip())
        for key, pattern in (("updated", _DATED), ("type", _TYPED)):
            yield from ((key, *found.span(1)) for found in pattern.finditer(text, row.link.end, end))
        return
    for name, (start, end) in zip(columns, cells(text, row.start, row.end), strict=False):
        if (key := name.removeprefix("last ")) in ("updated", "type"):
            yield key, end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())

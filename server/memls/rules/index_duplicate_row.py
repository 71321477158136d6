import re
from bisect import bisect_left
from collections.abc import Iterator

from memls.changes.index.listing import row_removal
from memls.compare.similarity import wording
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule, target_span
from memls.store.index.rows import Row


class IndexDuplicateRow(Rule):
    """An index lists one entry twice.

    The rows use up the budget and drift apart. Rows for different sections of an entry are left alone, and so are
    rows that say different things under different headings.

        - [Deploy](deploy.md) — Tuesdays
        - [Deploy](deploy.md) — Tuesdays

    Safe fix: remove the later row, if it says nothing that the earlier one does not.
    """

    name = "index-duplicate-row"
    level = "info"
    roles = ("index",)
    is_store_wide = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        first: dict[tuple[str, str], Row] = {}
        for link, resolution in context.links:
            row, path = context.rows.get(link.start), resolution.path
            if not row or not path or path not in context.store.files or not _is_about_its_link(entry.text, row):
                continue
            earlier = first.setdefault((path, link.fragment), row)
            if earlier is not row and _repeats(context, earlier, row):
                message = f"`{link.target}` is already listed on line {entry.document.lines.line(earlier.start) + 1}"
                yield self.finding(context, target_span(link), message, "Remove one of the rows")

    def sole_fix(self, context: Context, finding: Finding) -> Fix | None:
        link, resolution = context.link_at(finding)
        row, links, text = context.rows[link.start], context.entry.links, context.entry.text
        first, last = (bisect_left(links, edge, key=lambda link: link.start) for edge in (row.start, row.end))
        if last - first > 1:
            return None
        earlier = next(
            context.rows[other.start]
            for other, found in context.links
            if found.path == resolution.path and other.start in context.rows
        )
        own, said = (set(wording(text[listed.start : listed.end]).split()) for listed in (row, earlier))
        return Fix.editing("Remove this row", finding.path, [row_removal(context.entry, row)], safe=own <= said)


def _is_about_its_link(text: str, row: Row) -> bool:
    """Whether the row lists its link, and is not a sentence that happens to link an entry."""
    return (
        row.link.kind == "code"
        or row.block.kind == "row"
        or not re.search(r"[^\W\d]", text[row.start : row.link.start])
    )


def _repeats(context: Context, earlier: Row, row: Row) -> bool:
    document, text = context.entry.document, context.entry.text
    is_same_section = document.heading_above(earlier.start) == document.heading_above(row.start)
    return is_same_section or text[earlier.start : earlier.end].strip() == text[row.start : row.end].strip()

from collections.abc import Iterator

from memls.changes.draft import Draft
from memls.changes.index.listing import row_removal
from memls.model.finding import Finding, Severity
from memls.rules.rule import Context, Fix, Rule, as_written, target_span
from memls.rules.support.repairs import creation, first_missing, fix_by_file_name, near_spellings, same_named_files
from memls.store.index.rows import MISSING_MARK
from memls.store.links.resolve import may_name_unreadable
from memls.text.edits import Edit


class IndexDangling(Rule):
    """An index row points to a file that does not exist.

    The index is what an agent reads first, and this row promises a memory that is not there.
    A row that is already marked `[MISSING]` is only an info.

        - [Cache](cache.md) — Redis holds carts    (no cache.md)

    Safe fixes: point to the only file of that name; in a wiki that tracks trust, mark the row `[MISSING]`.
    Others: a near spelling; remove the row; create the file.
    """

    name = "index-dangling"
    level = "error"
    roles = ("index",)

    def check(self, context: Context) -> Iterator[Finding]:
        for link in context.broken_links:
            if row := context.rows.get(link.start):
                is_marked = MISSING_MARK in context.entry.text[row.start : row.end].upper()
                message = f"The index lists `{as_written(context, link)}`, which does not exist"
                help = "Restore the file, correct the path, or remove the row"
                severity: Severity | None = "info" if is_marked else None
                yield self.finding(context, target_span(link), message, help, severity=severity).caused_by(
                    first_missing(context, link)
                )

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        link, _ = context.link_at(finding)
        row, text = context.rows[link.start], context.entry.text
        is_marked = MISSING_MARK in text[row.start : row.end].upper()
        if fix := fix_by_file_name(context, link):
            return _unmarking(fix, context, link.end, row.end)
        if not context.store.tracks_trust or is_marked or may_name_unreadable(context.store, link):
            return None
        return Fix.editing(
            "Mark the row [MISSING]", context.entry.path, [Edit.insert(link.end, " " + MISSING_MARK)], safe=True
        )

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        link, _ = context.link_at(finding)
        row = context.rows[link.start]
        is_archived = any(context.store.layout.role(path) == "archived" for path in same_named_files(context, link))
        if not is_archived:
            yield from near_spellings(context, link)
        yield Fix.editing("Remove the row", context.entry.path, [row_removal(context.entry, row)])
        yield from creation(context, link)


def _unmarking(fix: Fix, context: Context, start: int, end: int) -> Fix:
    """Extend `fix` so that it also removes the row's `[MISSING]` mark."""
    at = context.entry.text.find(" " + MISSING_MARK, start, end)

    def apply(draft: Draft) -> None:
        # The mark follows the link, so removing it first leaves the link's offsets true.
        draft.edit(context.entry.path, [Edit(at, at + 1 + len(MISSING_MARK), "")])
        fix.apply(draft)

    return fix if at < 0 else Fix(fix.title, apply, fix.safe)

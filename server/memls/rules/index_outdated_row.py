import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from memls.changes.index.row_style import cells, column_names, summary_span
from memls.compare.conflict import figures_agree
from memls.compare.similarity import LONGEST_COMPARED, terms
from memls.language.words import MONTHS, NUMBER, in_digits
from memls.model.entry import SUMMARY_LENGTH, Entry, Facts
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.rules.support.field_fixes import changing
from memls.safety.secrets import mask_secrets
from memls.store.index.rows import Row
from memls.text.dates import ISO_DATE
from memls.text.edits import Edit, Span
from memls.text.patterns import regex
from memls.trust.lineage import is_withheld

_DATED = regex(r"updated:?\s*(\d{4}-\d\d-\d\d)", re.IGNORECASE)
_TYPED = regex(r"·\s*(\w+)\s*(?=·|$)")
_FIGURE = regex(
    # A year, or a part of a date, a range, a path or an identifier, is no figure.
    r"(?<![\w.,:/#–-])(?!20[1-4]\d\b)(?:(?>\d{1,3}(?:,\d{3})+|\d+(?:[.:]\d+)*)(?=(?!st|nd|rd|th)[a-z]{0,3}\b)"
    rf"|{NUMBER}\b)(?![/+]|[,–-]\d)",
    re.IGNORECASE,
)
_BEFORE = regex(r"\b([^\W\d_]+)[*_`]*:? [*_`~$€£]*\Z")
_AFTER = regex(r"[*_`]*[ -]?[*_`]*(%|[^\W\d_]+)")
_REACH = 40


class IndexOutdatedRow(Rule):
    """An index row gives another date, type or figure than its entry has.

    An agent judges from the row whether the entry is worth opening.

        - [mongo](db/mongo.md) - orders · fact · updated: 2026-01-05    (the entry says 2026-11-01)
        - [Retries](retries.md) - a job is tried three times            (the entry says 5 times)

    A figure, in digits or in words, is reported if the entry gives just one other for the same thing.

    Safe fix: take the entry's date or type. Taking its figure is not safe, because the row may be the newer.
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
        for link, resolution in context.links:
            if (row := context.rows.get(link.start)) and resolution.path:
                for edit in _figure_edits(context, row, resolution.path):
                    message = f"The row says `{context.entry.text[edit.start : edit.end]}`, and the entry `{edit.text}`"
                    help, related = "Correct whichever is out of date", Related(resolution.path, "The entry")
                    yield self.finding(context, edit[:2], message, help, related)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        related = finding.related[0]
        if related.field:
            return
        for row in context.rows.values():
            if row.start <= finding.start < row.end:
                edits = (edit for edit in _figure_edits(context, row, related.path) if edit.start == finding.start)
                yield from (Fix.editing(f"Change to `{edit.text}`", finding.path, [edit]) for edit in edits)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        related = finding.related[0]
        facts = context.store.facts(related.path) if related.field else None
        if not (facts and (value := facts.updated if related.field == "updated" else facts.type)):
            return None
        return changing(finding, value)._replace(safe=True)


def _figure_edits(context: Context, row: Row, path: str) -> Iterator[Edit]:
    """The edits that would give the row the figures of the entry at `path`."""
    store, index = context.store, context.entry
    summary = summary_span(index, row)
    # What follows another link is about that link's note.
    following = bisect_left(index.links, summary.start, key=lambda link: link.start)
    end = min([summary.end, *(link.start for link in index.links[following : following + 1])])
    # A row of a whole paragraph is a text of its own, with figures from other notes.
    is_summary = summary.end - summary.start <= 2 * SUMMARY_LENGTH
    claimed = list(_figures(index.text, Span(summary.start, end))) if is_summary else []
    if not claimed or not (facts := store.facts(path)) or not facts.is_live:
        return
    entry = store.entry(path)
    text = mask_secrets(entry.text) if entry.secrets else entry.text
    # The description goes first, because a body may also recall the old figure.
    for source in (mask_secrets(entry.value("description", "summary")), text):
        if (found := list(_corrections(claimed, source))) and not is_withheld(store, entry):
            for claim, actual in found:
                written = source[actual.start : actual.end].lower()
                yield Edit(
                    claim.start, claim.end, written.capitalize() if index.text[claim.start].isupper() else written
                )
            return


def _differences(context: Context) -> Iterator[tuple[str, Edit, str]]:
    index, known = context.entry, context.store.layout.choices.get("type", ())
    if not re.search(r"updated|·|\|\s*type\s*\|", index.text, re.IGNORECASE):
        return
    for link, resolution in context.links:
        row, path = context.rows.get(link.start), resolution.path
        facts = context.store.facts(path) if row and path else None
        if not row or not path or not facts:
            continue
        for key, start, end in _stated(index, row):
            written, actual = index.text[start:end].lower(), _actual(facts, key)
            is_value = ISO_DATE.fullmatch(written) if key == "updated" else written in known
            if is_value and actual and written != actual:
                yield key, Edit(start, end, actual), path


def _actual(facts: Facts, key: str) -> str:
    if key == "updated":
        return facts.updated
    return facts.type if facts.type.isidentifier() else ""


def _stated(index: Entry, row: Row) -> Iterator[tuple[str, int, int]]:
    text = index.text
    if row.block.kind != "row":
        end = row.start + len(text[row.start : row.end].rstrip())
        for key, pattern in (("updated", _DATED), ("type", _TYPED)):
            yield from ((key, *found.span(1)) for found in pattern.finditer(text, row.link.end, end))
        return
    for name, (start, end) in zip(column_names(index, row), cells(text, row.start, row.end), strict=False):
        if (key := name.lower().removeprefix("last ")) in ("updated", "type"):
            yield key, end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())


class _Figure(NamedTuple):
    start: int
    end: int
    value: str
    """The figure in digits, so that `12` and `twelve` are equal."""
    label: str
    unit: str
    """The stems of the words directly before and after it. Each is empty unless that word has a meaning of its own."""
    nearby: str
    """The text around it on its line."""

    @property
    def subject(self) -> set[str]:
        return {term for term in terms(self.nearby) if not term[0].isdigit()}


def _figures(text: str, span: Span) -> Iterator[_Figure]:
    for found in _FIGURE.finditer(text, *span):
        start, end = found.span()
        left = text[max(span.start, start - _REACH) : start].rpartition("\n")[2]
        right = text[end : min(span.end, end + _REACH)].partition("\n")[0]
        beside = [word[1].lower() if word else "" for word in (_BEFORE.search(left), _AFTER.match(right))]
        if MONTHS.keys().isdisjoint(beside):
            label, unit = (word if word in ("%", "s") else "".join(terms(word)) for word in beside)
            yield _Figure(start, end, in_digits(found[0]), label, unit, f"{left} {right}")


def _corrections(claimed: list[_Figure], text: str) -> Iterator[tuple[_Figure, _Figure]]:
    """Each claimed figure that `text` does not bear out, with the one figure that it gives for the same thing."""
    stated, unmatched = list[_Figure](), claimed
    for figure in _figures(text, Span(0, min(len(text), LONGEST_COMPARED))):
        stated.append(figure)
        if not (unmatched := [claim for claim in unmatched if not _agrees(claim, figure)]):
            break
    for claim in unmatched:
        alike = [other for other in stated if _counts_the_same(claim, other)]
        # A text that counts one thing in several ways is about several things, and the summary may add them up.
        if len({other.value for other in alike}) == 1 and not any(_agrees(own, alike[0]) for own in claimed):
            enough = min(2, len(claim.subject))
            same = (other for other in alike if len(claim.subject & other.subject) >= enough)
            if found := next(same, None):
                yield claim, found


def _agrees(claim: _Figure, other: _Figure) -> bool:
    # A short figure can turn up by chance, and a long one cannot.
    is_long = min(len(claim.value), len(other.value)) > 2
    return figures_agree(claim.value, other.value) and (
        is_long or _counts_the_same(claim, other) or not claim.subject.isdisjoint(other.subject)
    )


def _counts_the_same(claim: _Figure, other: _Figure) -> bool:
    if claim.unit and other.unit:
        return claim.unit == other.unit
    return bool(claim.label) and claim.label == other.label

"""Early findings for a long index that is being typed in. Only the changed rows are parsed and checked."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from memls.checking.checker import Checker
from memls.checking.running import rules_by_role, run_rules
from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.rules.catalogue import RULES
from memls.store.entries import read_entry
from memls.syntax.document import Block
from memls.text.patterns import regex

LONG_INDEX = 30_000
"""An index with fewer characters is checked whole in about the same time."""

_LONGEST_CHANGE = 5000
_TABLE_HEAD = "| |\n|-|\n"
_REACHES_FURTHER = regex(r"```|~~~|<[!a-zA-Z/]|%%|(?:^|[\r\n])(?: {4}|\t)")
"""Text that can change how later lines are read, or that is read differently without the earlier ones."""


def early_findings(checker: Checker, path: str, text: str) -> list[Finding] | None:
    """The findings that `path` will have with this text, as far as its changed rows tell.

    Those about the file as a whole are kept from its last check. None if only a full check can tell.
    """
    store = checker.store
    if len(text) < LONG_INDEX or path in checker.dirty or store.layout.role(path) != "index" or store.unread:
        return None
    old = store.entry(path)
    around = _blocks_around_change(old, text)
    # A comment anywhere in the file may suppress a finding in these rows.
    if not around or any(block.kind in ("code", "html") for block in around) or "memls:" in old.text:
        return None
    shift = len(text) - len(old.text)
    is_last = around[-1] is old.document.blocks[-1]
    start, old_end = around[0].start, len(old.text) if is_last else around[-1].end
    changed = text[start : old_end + shift]
    if max(old_end - start, len(changed)) > _LONGEST_CHANGE or _REACHES_FURTHER.search(changed):
        return None
    head = _TABLE_HEAD if around[0].kind == "row" else ""
    rows = read_entry(store.layout, path, head + changed, is_excluded=old.facts.is_excluded)
    if not is_last and _shape(rows.document.blocks[-1]) != _shape(around[-1]):
        return None  # The change has ended a table or a list, so the later rows are read differently too.
    rules = [rule for rule in rules_by_role(store, is_store_wide=False)["index"] if rule.reads_one_row]
    found = run_rules(replace(checker.context(path), entry=rows), rules)
    findings = [_moved(each, start - len(head)) for each in found if each.start >= len(head)]
    findings += _kept(checker.findings_in(path), start, old_end, shift)
    return sorted(findings, key=lambda finding: (finding.start, finding.end, finding.rule))


def _kept(findings: list[Finding], start: int, old_end: int, shift: int) -> Iterator[Finding]:
    """The earlier findings that the changed rows do not replace, at their new places."""
    for each in findings:
        if each.start >= old_end:
            yield _moved(each, shift)
        elif each.start < start or not RULES[each.rule].reads_one_row:
            end = each.end + shift if each.end >= old_end else each.end
            yield each._replace(end=max(each.start, end))


def _blocks_around_change(old: Entry, text: str) -> list[Block]:
    """The blocks that have changed, with the one before and the one after. Empty if none comes before them."""
    # Most editors never get here, and the import is slow.
    from rapidfuzz.distance import Postfix, Prefix

    before, blocks = old.text, old.document.blocks
    start = Prefix.similarity(before, text)
    end = len(before) - min(Postfix.similarity(before, text), len(before) - start, len(text) - start)
    first = bisect_right(blocks, start, key=attrgetter("end")) - 1
    return blocks[first : bisect_right(blocks, end, key=attrgetter("start")) + 1] if first >= 0 else []


def _shape(block: Block) -> tuple[str, int]:
    return block.kind, block.end - block.start


def _moved(finding: Finding, by: int) -> Finding:
    return finding._replace(start=finding.start + by, end=finding.end + by)

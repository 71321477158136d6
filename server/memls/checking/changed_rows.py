"""Early findings for a long index that is being typed in. Only the changed rows are parsed and checked."""

from bisect import bisect_left
from dataclasses import replace

from memls.checking.checker import Checker
from memls.checking.running import rules_by_role, run_rules
from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.rules.catalogue import RULES
from memls.store.entries import read_entry
from memls.text.edits import Span
from memls.text.lines import line_start, next_line
from memls.text.patterns import regex

LONG_INDEX = 30_000
"""An index with fewer characters is checked whole in about the same time."""

_LONGEST_CHANGE = 5000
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
    start, old_end = _changed_lines(old, text)
    shift = len(text) - len(old.text)
    before, after = old.text[start:old_end], text[start : old_end + shift]
    if max(len(before), len(after)) > _LONGEST_CHANGE or _needs_whole_file(old, start, f"{before}\n{after}"):
        return None
    head = _table_head(old, start)
    rows = read_entry(store.layout, path, head + after, is_excluded=old.facts.is_excluded)
    rules = [rule for rule in rules_by_role(store, is_store_wide=False)["index"] if rule.reads_one_row]
    found = run_rules(replace(checker.context(path), entry=rows), rules)
    findings = [_moved(each, start - len(head)) for each in found if each.start >= len(head)]
    for each in checker.findings_in(path):
        if each.start >= old_end:
            findings.append(_moved(each, shift))
        elif each.start < start or not RULES[each.rule].reads_one_row:
            end = each.end + shift if each.end >= old_end else each.end
            findings.append(each._replace(end=max(each.start, end)))
    return sorted(findings, key=lambda finding: (finding.start, finding.end, finding.rule))


def _changed_lines(old: Entry, text: str) -> Span:
    """The whole lines of the old text, and whole blocks, outside which the two texts are the same."""
    # Most editors never get here, and the import is slow.
    from rapidfuzz.distance import Postfix, Prefix

    before = old.text
    start = Prefix.similarity(before, text)
    end = len(before) - min(Postfix.similarity(before, text), len(before) - start, len(text) - start)
    first, last = old.document.block_at(start), old.document.block_at(end)
    return Span(first.start if first else line_start(before, start), last.end if last else next_line(before, end))


def _needs_whole_file(old: Entry, start: int, changed: str) -> bool:
    blocks = old.document.blocks
    earlier = bisect_left(blocks, start + 1, key=lambda block: block.start)
    is_in_prose = earlier > 0 and blocks[earlier - 1].kind not in ("code", "html", "columns")
    # A comment anywhere in the file may suppress a finding in these rows.
    return not is_in_prose or bool(_REACHES_FURTHER.search(changed)) or "memls:" in old.text


def _table_head(old: Entry, start: int) -> str:
    """Two lines that make a table of what follows them, if the text at `start` stands in a table."""
    above = old.document.block_at(start) or old.document.block_at(start - 1)
    return "| |\n|-|\n" if above and above.kind == "row" else ""


def _moved(finding: Finding, by: int) -> Finding:
    return finding._replace(start=finding.start + by, end=finding.end + by)

"""The fixes on offer in one file."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from memls.checking.fixing import fix_all, fixes_for, plan_fix
from memls.disk.writing.gate import check_plan
from memls.model.errors import Refusal, StalePlan
from memls.model.finding import Finding
from memls.model.plan import Plan, Rewrite
from memls.store.store import Store
from memls.workspace.pending import Pending
from memls.workspace.workspace import Workspace

_MOST_FINDINGS = 20


class QuickFix(NamedTuple):
    finding: Finding
    plan: Plan
    is_first: bool
    only_edits: bool
    """It can go to the editor as text edits. Anything else is committed like an operation."""


def quick_fixes(workspace: Workspace, path: str, start: int, end: int) -> Iterator[QuickFix]:
    checker = workspace.checker_for(path)
    if checker is None:
        return
    findings = checker.glance(path)
    context = checker.context(path)
    lines = context.entry.document.lines
    touched = [finding for finding in findings if finding.start <= end and start <= finding.end]
    # With the cursor beside a finding rather than on it, the user still means that finding.
    touched = touched or [finding for finding in findings if lines.line(finding.start) == lines.line(start)]
    editable = _editable(workspace, checker.store, path) if touched else set()
    for finding in touched[:_MOST_FINDINGS]:
        plans = (plan_fix(checker.store, fix, workspace.now) for fix in fixes_for(context, finding))
        for number, plan in enumerate(plan for plan in plans if plan and _passes_gate(plan)):
            only_edits = all(isinstance(step, Rewrite) and step.path in editable for step in plan.steps)
            yield QuickFix(finding, plan, number == 0, only_edits)


def fix_file(workspace: Workspace, path: str) -> Plan | None:
    """Every safe fix for this file's findings that only edits text."""
    checker = workspace.checker_for(path)
    if checker is None:
        return None
    editable = _editable(workspace, checker.store, path)
    plan = fix_all(checker, workspace.now, lambda finding: True, editable.__contains__, only=[path])
    return plan if plan.steps and _passes_gate(plan) else None


def pending_fix(workspace: Workspace, path: str, rule: str, line: int, title: str) -> Pending:
    """The fix is found again when it is run, so it cannot go stale."""

    def make(store: Store, now: datetime) -> Plan:
        checker = workspace.checkers[store.layout]
        context = checker.context(path)
        for finding in checker.check(path):
            if finding.rule == rule and context.entry.document.lines.line(finding.start) == line:
                for fix in fixes_for(context, finding):
                    if fix.title == title and (plan := plan_fix(store, fix, now)):
                        return plan
        raise StalePlan("That fix no longer applies. Ask for the fixes again.")

    store = workspace.store_for(path)
    if store is None or workspace.host.kind(path) == "folder":
        raise Refusal(f"{path} is not in a memory store.")
    pending = Pending(workspace, store.layout, make)
    pending.unsaved_subject = path if workspace.buffers.is_unsaved(path) else ""
    return pending


def _editable(workspace: Workspace, store: Store, path: str) -> set[str]:
    """Text edits would land in the wrong place in a buffer that is behind the disk."""
    return {path, *store.indexes()} - workspace.buffers.behind.keys()


def _passes_gate(plan: Plan) -> bool:
    try:
        check_plan(plan)
    except Refusal:
        return False
    return True

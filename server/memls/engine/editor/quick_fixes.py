"""The fixes on offer in one file."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, NamedTuple

from memls.checking.fixing import fix_all, fixes_for, plan_fix
from memls.commit.gate import check_plan
from memls.engine.prepared import Prepared
from memls.engine.query import Call
from memls.engine.workspace import Workspace
from memls.model.arguments import Argument
from memls.model.errors import Refusal, StalePlan
from memls.model.finding import Finding
from memls.model.plan import Plan, Rewrite
from memls.operations.operation import Operation
from memls.store.store import Store
from memls.text import paths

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
    findings = checker.check_now(path)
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


@dataclass(frozen=True, kw_only=True)
class ApplyFix(Operation):
    """Apply a quick fix that does more than edit text. A code action gives the arguments."""

    name = "fix"
    title_in_menus = ""
    callers = ("editor",)

    entry: Annotated[str, Argument("The file.", "path")]
    rule: Annotated[str, Argument("The finding's rule.")] = ""
    line: Annotated[int, Argument("The finding's line, from 0.", limits=(0, sys.maxsize))] = 0
    title: Annotated[str, Argument("The fix's title.", "verbatim")] = ""


def prepare_fix(call: Call, request: ApplyFix) -> Prepared:
    """The fix is found again when it is run, so it cannot go stale."""
    workspace, path = call.workspace, paths.join(call.folder, request.entry)

    def make(store: Store, now: datetime) -> Plan:
        checker = workspace.checkers[store.layout]
        context = checker.context(path)
        for finding in checker.check(path):
            if finding.rule == request.rule and context.entry.document.lines.line(finding.start) == request.line:
                for fix in fixes_for(context, finding):
                    if fix.title == request.title and (plan := plan_fix(store, fix, now)):
                        return plan
        raise StalePlan("That fix no longer applies. Ask for the fixes again.")

    store = workspace.store_for(path)
    if store is None or workspace.host.kind(path) == "folder":
        raise Refusal("not-found", f"{path} is not in a memory store.")
    prepared = Prepared(workspace, store.layout, make)
    prepared.unsaved_subject = path if workspace.buffers.is_unsaved(path) else ""
    return prepared


def _editable(workspace: Workspace, store: Store, path: str) -> set[str]:
    """Text edits would land in the wrong place in a buffer that is behind the disk."""
    return {path, *store.indexes()} - workspace.buffers.behind.keys()


def _passes_gate(plan: Plan) -> bool:
    try:
        check_plan(plan)
    except Refusal:
        return False
    return True

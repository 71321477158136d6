"""The fixes on offer in one file."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, NamedTuple

from memls.checking.fixing import FixOptions, fix_all, fixes_for, plan_fix, plan_or_refuse
from memls.commit.gate import check_plan
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.query import Call
from memls.engine.workspace.workspace import Workspace
from memls.model.arguments import Argument
from memls.model.errors import Refusal, StalePlan
from memls.model.finding import Finding
from memls.model.plan import Plan, Rewrite
from memls.operations.base.operation import Operation
from memls.rules.catalogue import RULES
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import LineIndex

_MOST_FINDINGS = 20


class QuickFix(NamedTuple):
    finding: Finding
    title: str
    is_preferred: bool
    edits: Plan | None
    """The Plan, if it can go to the editor as text edits. Any other fix is committed like an operation."""
    is_large: bool


def quick_fixes(workspace: Workspace, path: str, start: int, end: int, is_asked: bool) -> Iterator[QuickFix]:
    """With `is_asked`, the user has asked for fixes, and gets those of the whole file if there are none nearer."""
    checker = workspace.checker_for(path)
    if checker is None:
        return
    findings = checker.check_now(path)
    context = checker.context(path)
    touched = _at_cursor(findings, context.entry.document.lines, start, end)
    touched = touched or [finding for finding in findings if is_asked and RULES[finding.rule].about_file]
    editable = _editable(workspace, checker.store, path) if touched else set()
    for finding in touched[:_MOST_FINDINGS]:
        is_first = True
        for fix in fixes_for(context, finding):
            plan = None if fix.is_large else plan_fix(checker.store, fix, workspace.now)
            if fix.is_large or (plan and _passes_gate(plan)):
                only_edits = plan and all(isinstance(step, Rewrite) and step.path in editable for step in plan.steps)
                is_preferred, is_first = is_first and not fix.needs_choice, False
                yield QuickFix(finding, fix.title, is_preferred, plan if only_edits else None, fix.is_large)


def _at_cursor(findings: list[Finding], lines: LineIndex, start: int, end: int) -> list[Finding]:
    touched = [finding for finding in findings if finding.start <= end and start <= finding.end]
    # With the cursor beside a finding rather than on it, the user still means that finding.
    return touched or [finding for finding in findings if lines.line(finding.start) == lines.line(start)]


def budget_fixes(workspace: Workspace, path: str) -> Iterator[QuickFix]:
    """The fix for an index that is over its budget."""
    checker = workspace.checker_for(path)
    if checker and path == checker.store.layout.index:
        for finding in (found for found in checker.check_now(path) if found.rule == "index-over-budget"):
            for fix in fixes_for(checker.context(path), finding):
                yield QuickFix(finding, fix.title, is_preferred=True, edits=None, is_large=fix.is_large)


def fix_file(workspace: Workspace, path: str) -> Plan | None:
    """Every safe fix for this file's findings that only edits text."""
    checker = workspace.checker_for(path)
    if checker is None:
        return None
    editable = _editable(workspace, checker.store, path)
    plan = fix_all(checker, workspace.now, lambda finding: True, FixOptions(editable.__contains__, only=[path]))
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
                    if fix.title == request.title:
                        return plan_or_refuse(store, fix, now)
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

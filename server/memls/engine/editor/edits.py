"""The Plans that an editor applies itself: quick fixes and renames. Each has passed the gate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memls.changes.draft import Draft
from memls.checking.fixing import FixOptions, fix_all, fixes_for, plan_fix
from memls.commit.gate import check_plan
from memls.engine.commands.prepared import neighbours_of
from memls.engine.commands.table import commands_for
from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal, StalePlan
from memls.model.finding import Finding
from memls.model.plan import Plan, Rewrite
from memls.operations.base.operation import Operation
from memls.operations.base.prompts import Answers
from memls.operations.review import Review
from memls.queries.renaming import Subject, plan_link_repairs, plan_rename, subject_at
from memls.rules.catalogue import RULES
from memls.rules.code_drift import CodeDrift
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


class ApplicableOperation(NamedTuple):
    """An operation that applies to the open file."""

    command: str
    title: str
    arguments: Answers


class Edits:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def quick_fixes(self, path: str, start: int, end: int, is_asked: bool) -> Iterator[QuickFix]:
        """With `is_asked`, the user has asked for fixes, and gets those of the whole file if there are none nearer."""
        checker = self._workspace.checker_for(path)
        if checker is None:
            return
        findings = checker.check_now(path)
        context = checker.context(path)
        touched = _at_cursor(findings, context.entry.document.lines, start, end)
        touched = touched or [finding for finding in findings if is_asked and RULES[finding.rule].about_file]
        editable = self._editable(checker.store, path) if touched else set()
        for finding in touched[:_MOST_FINDINGS]:
            is_first = True
            for fix in fixes_for(context, finding):
                plan = None if fix.is_large else plan_fix(checker.store, fix, self._workspace.now)
                if fix.is_large or (plan and _passes_gate(plan)):
                    only_edits = plan and all(
                        isinstance(step, Rewrite) and step.path in editable for step in plan.steps
                    )
                    is_preferred, is_first = is_first and not fix.needs_choice, False
                    yield QuickFix(finding, fix.title, is_preferred, plan if only_edits else None, fix.is_large)

    def drift_at(self, path: str, start: int, end: int) -> list[Finding]:
        """The findings at the cursor that have a commit to show."""
        if (checker := self._workspace.checker_for(path)) is None:
            return []
        touched = _at_cursor(checker.check_now(path), self._workspace.lines(path), start, end)
        return [finding for finding in touched[:_MOST_FINDINGS] if finding.rule == CodeDrift.name]

    def budget_fixes(self, path: str) -> Iterator[QuickFix]:
        """The fix for an index that is over its budget."""
        checker = self._workspace.checker_for(path)
        if checker and path == checker.store.layout.index:
            for finding in (found for found in checker.check_now(path) if found.rule == "index-over-budget"):
                for fix in fixes_for(checker.context(path), finding):
                    yield QuickFix(finding, fix.title, is_preferred=True, edits=None, is_large=fix.is_large)

    def fix_all(self, path: str) -> Plan | None:
        """Every safe fix for this file's findings that only edits text."""
        checker = self._workspace.checker_for(path)
        if checker is None:
            return None
        editable = self._editable(checker.store, path)
        plan = fix_all(
            checker, self._workspace.now, lambda finding: True, FixOptions(editable.__contains__, only=[path])
        )
        return plan if plan.steps and _passes_gate(plan) else None

    def operations(self, path: str) -> list[ApplicableOperation]:
        store, entry = self._workspace.note(path)
        operations = (command for command in commands_for("editor").values() if issubclass(command, Operation))
        findings = self._workspace.checkers[store.layout].check_now(path)
        if not entry.facts.trust and any(finding.rule == CodeDrift.name for finding in findings):
            # To confirm the note would only renew its date. Each finding has the fixes that settle it.
            operations = (operation for operation in operations if operation is not Review)
        return [
            ApplicableOperation(operation.name, *action)
            for operation in operations
            if (action := operation.code_action(store, entry))
        ]

    def rename_subject(self, path: str, offset: int) -> Subject | None:
        return subject_at(*self._workspace.note(path), offset)

    def rename(self, path: str, subject: Subject, new_name: str) -> Plan:
        plan = plan_rename(self._draft(self._workspace.note(path)[0]), subject, new_name)
        check_plan(plan)
        return self._current(plan)

    def repair_links(self, renames: Sequence[tuple[str, str]]) -> Plan:
        """For files that the editor is about to rename. A file that the gate refuses keeps its links, with a note."""
        if not renames:
            return Plan("Repair links", ())

        def is_affected(store: Store) -> bool:
            return any(paths.within(path, old) for old, _ in renames for path in store.files)

        # Several stores may repair one file. Its own knows it best, and next the one that has the renamed files.
        rewrites: dict[str, Rewrite] = {}
        notes: list[str] = []
        for store in sorted(self._workspace.checked_stores, key=is_affected, reverse=True):
            plan = plan_link_repairs(self._draft(store), renames)
            notes += plan.notes
            for step in (step for step in plan.steps if isinstance(step, Rewrite)):
                unmoved = replace(step, path=plan.origin_of(step.path))
                try:
                    check_plan(replace(plan, steps=(unmoved,)))
                except Refusal as refusal:
                    notes.append(f"A link was not repaired: {refusal}")
                    continue
                if unmoved.path not in rewrites or store.owns(unmoved.path):
                    rewrites[unmoved.path] = unmoved
        return self._current(Plan("Repair links", (), tuple(rewrites.values()), tuple(dict.fromkeys(notes))))

    def _editable(self, store: Store, path: str) -> set[str]:
        """Text edits would land in the wrong place in a buffer that is behind the disk."""
        return {path, *store.indexes()} - self._workspace.buffers.behind.keys()

    def _draft(self, store: Store) -> Draft:
        return Draft(store, self._workspace.now, neighbours_of(self._workspace, store))

    def _current(self, plan: Plan) -> Plan:
        """Edits would land in the wrong place in a buffer that is behind the disk."""
        behind = self._workspace.buffers.behind
        if stale := next((path for path in plan.paths if plan.origin_of(path) in behind), None):
            raise StalePlan(f"{stale} has changed on disk. Reload it in the editor, then retry.")
        return plan


def _at_cursor(findings: list[Finding], lines: LineIndex, start: int, end: int) -> list[Finding]:
    touched = [finding for finding in findings if finding.start <= end and start <= finding.end]
    # With the cursor beside a finding rather than on it, the user still means that finding.
    return touched or [finding for finding in findings if lines.line(finding.start) == lines.line(start)]


def _passes_gate(plan: Plan) -> bool:
    try:
        check_plan(plan)
    except Refusal:
        return False
    return True

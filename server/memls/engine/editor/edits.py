"""The Plans that an editor applies itself: quick fixes and renames. Each has passed the gate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from memls.changes.draft import Draft
from memls.commit.gate import check_plan
from memls.engine.commands.prepared import neighbours_of
from memls.engine.commands.table import commands_for
from memls.engine.editor.quick_fixes import QuickFix, budget_fixes, fix_file, quick_fixes
from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Plan, Rewrite
from memls.operations.base.operation import Operation
from memls.operations.base.prompts import Answers
from memls.queries.renaming import Subject, plan_link_repairs, plan_rename, subject_at
from memls.store.store import Store
from memls.text import paths


class ApplicableOperation(NamedTuple):
    """An operation that applies to the open file."""

    command: str
    title: str
    arguments: Answers


class Edits:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def quick_fixes(self, path: str, start: int, end: int, is_asked: bool) -> list[QuickFix]:
        return list(quick_fixes(self._workspace, path, start, end, is_asked))

    def budget_fixes(self, path: str) -> list[QuickFix]:
        return list(budget_fixes(self._workspace, path))

    def fix_all(self, path: str) -> Plan | None:
        return fix_file(self._workspace, path)

    def operations(self, path: str) -> list[ApplicableOperation]:
        store, entry = self._workspace.note(path)
        operations = (command for command in commands_for("editor").values() if issubclass(command, Operation))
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

    def _draft(self, store: Store) -> Draft:
        return Draft(store, self._workspace.now, neighbours_of(self._workspace, store))

    def _current(self, plan: Plan) -> Plan:
        """Edits would land in the wrong place in a buffer that is behind the disk."""
        behind = self._workspace.buffers.behind
        if stale := next((path for path in plan.paths if plan.origin_of(path) in behind), None):
            raise StalePlan(f"{stale} has changed on disk. Reload it in the editor, then retry.")
        return plan

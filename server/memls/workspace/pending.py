"""An operation that is ready to be previewed and committed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from memls.changes.draft import Draft
from memls.checking.checker import Checker
from memls.disk.caches.cache import purge_caches
from memls.disk.writing.commit import commit, locked, recover
from memls.disk.writing.gate import check_plan
from memls.disk.writing.journal import reversible
from memls.disk.writing.versioning import commit_store, first_warning, history_warning, is_own_repository
from memls.model.bases import BaseSpec
from memls.model.errors import RecordedRefusal, Refusal, StalePlan
from memls.model.finding import Finding, new_findings
from memls.model.layout import Layout
from memls.model.plan import Plan
from memls.operations.nodes import reported
from memls.operations.operation import Operation
from memls.store.store import Store
from memls.workspace.workspace import Workspace

_ATTEMPTS = 4
_MOST_NAMED = 20


class UnsavedChanges(Refusal):
    def __init__(self, files: list[str]) -> None:
        super().__init__(f"{', '.join(files)} {'have' if files[1:] else 'has'} unsaved changes. Save, then retry.")
        self.files = files


class Pending:
    def __init__(
        self, workspace: Workspace, layout: Layout, make: Callable[[Store, datetime], Plan], is_versioned: bool = False
    ) -> None:
        self.workspace = workspace
        self.layout = layout
        self.now = workspace.now
        """Fixed, so that planning again gives the same Plan unless the files changed."""
        self.unsaved_subject = ""
        """A file to read from its buffer, because the Plan answers something that was just typed there."""
        self.commission: Callable[[], None] | None = None
        """Asks the user's writer for prose, if it is called before planning. It touches no store, and may take long."""
        self._make = make
        self._is_versioned = is_versioned
        """Operations are committed to git where the store is its own repository; fixes are not."""

    @classmethod
    def of(cls, workspace: Workspace, store: Store, operation: Operation) -> "Pending":
        def make(store: Store, now: datetime) -> Plan:
            base = store.settings.base
            if base and base.problem:
                raise Refusal(f"{_closed(base)} Run `memls check`.")
            neighbours = [other for other in workspace.stores if other is not store and operation.repairs_links]
            draft = Draft(store, now, [other for other in neighbours if other.repository == store.repository])
            plan = operation.plan(draft)
            left = _consequences(workspace.checkers[store.layout], draft)
            notes = [*plan.notes, *_named(left)]
            notes += history_warning(store, plan) if plan.erases else []
            notes += (
                [f"The base {base.name} has its own rules, in the skill {base.skill}."] if base and base.skill else []
            )
            return replace(plan, notes=tuple(notes), result=reported(base) | plan.result | {"leaves": left})

        return cls(workspace, store.layout, make, is_versioned=True)

    @property
    def store(self) -> Store:
        found = next((store for store in self.workspace.stores if store.layout.pages == self.layout.pages), None)
        if found is None:
            raise Refusal(f"The store {self.layout.root} is gone. Nothing was written.")
        return found

    def plan(self) -> Plan:
        """Planned against the disk, which is what agents read and what will be written."""
        with self.workspace.saved_state(but=self.unsaved_subject):
            plan = self._make(self.store, self.now)
            base = self.store.settings.base
        if base and base.problem and plan.steps and "undoes" not in plan.result:
            # Operations refuse. Fixes pass over the base, so that those of other stores still run.
            return Plan(plan.title, plan.roots, notes=(_closed(base),), result={"fixed": 0})
        if unsaved := [path for path in plan.paths if self.workspace.buffers.is_unsaved(path)]:
            raise UnsavedChanges(unsaved)
        check_plan(plan)
        return plan if reversible(plan) else replace(plan, notes=(*plan.notes, "This cannot be undone."))

    def commit(self, previewed: Plan | None = None) -> Plan:
        """Write the Plan. If the files have changed, plan again; a Plan that someone previewed is then refused."""
        with locked():
            recovered = recover([self.layout.root])
            for attempt in range(1, _ATTEMPTS + 1):
                self.workspace.sync()
                try:
                    plan = self.plan()
                except RecordedRefusal as refusal:
                    commit(refusal.record)
                    raise
                if previewed and plan.steps != previewed.steps:
                    raise StalePlan("The store changed after the preview. Nothing was written; run it again.")
                try:
                    return replace(plan, notes=tuple(dict.fromkeys((*recovered, *plan.notes, *self._write(plan)))))
                except StalePlan:
                    if attempt == _ATTEMPTS:
                        raise
        raise AssertionError("the last attempt returns or raises")

    def _write(self, plan: Plan) -> list[str]:
        store = self.store
        is_versioned = self._is_versioned and bool(plan.steps)
        touched = [each for each in self.workspace.stores if is_versioned and each.root in plan.roots]
        repositories = list(filter(is_own_repository, touched))
        if is_versioned and plan.erases:
            # The title goes into the journal and into git, and a file's name is made of its words.
            plan = replace(plan, title="Forget an entry")
        notes = []
        # Before erasing, nothing is committed: any uncommitted file may hold the text that is about to go.
        for repository in () if plan.erases else repositories:
            notes += commit_store(repository, f"before: {plan.title}")
        try:
            notes += commit(plan)
        finally:
            self.workspace.written(plan)
        if plan.steps and not reversible(plan):
            purge_caches()
        for repository in repositories:
            notes += commit_store(repository, plan.title, only=plan.paths if plan.erases else None)
        return notes + (first_warning(store) if is_versioned else [])


def _closed(base: BaseSpec) -> str:
    return f"Nothing is written to the base {base.name}. {base.problem}."


def _consequences(checker: Checker, draft: Draft) -> list[dict[str, str]]:
    """The errors, warnings and links to retired entries that the store has after the Plan and did not have before."""

    def key(finding: Finding) -> tuple[str, ...]:
        return draft.moved_from.get(finding.path, finding.path), finding.rule, finding.severity, finding.message

    if not draft.texts:
        return []
    known = checker.all_findings()
    after = draft.store
    left = []
    for finding in new_findings(known, Checker(after, checker.now).all_findings(), key):
        if finding.severity != "info" or finding.rule == "link-to-retired":
            line = after.entry(finding.path).document.lines.line(finding.start) + 1
            left.append(
                {"rule": finding.rule, "place": f"{after.display(finding.path)}:{line}", "message": finding.message}
            )
    return left


def _named(left: list[dict[str, str]]) -> list[str]:
    notes = [f"Leaves {each['rule']} at {each['place']}: {each['message']}." for each in left[:_MOST_NAMED]]
    rest = Counter(each["rule"] for each in left[_MOST_NAMED:])
    return notes + [f"Leaves {rule} in {count} more places." for rule, count in rest.items()]

"""An operation that is ready to be previewed and committed."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from memls.changes.draft import Draft
from memls.checking.checker import Checker
from memls.commit.gate import check_plan
from memls.commit.journal import reversible
from memls.commit.store_commits import commit_store, first_warning, history_warning, is_own_repository
from memls.commit.transaction import commit, locked, recover
from memls.config.baseline import baseline_text, read_baseline
from memls.engine.history.operations import recording
from memls.engine.origins.serving import note_review
from memls.engine.workspace.workspace import Workspace
from memls.engine.write_guard import lone_store
from memls.model.bases import BaseSpec
from memls.model.errors import RecordedRefusal, Refusal, StalePlan, UnsavedChanges
from memls.model.finding import Finding, new_findings
from memls.model.host import ALLOW_HELP
from memls.model.layout import Layout
from memls.model.plan import Delete, Move, Plan, Rewrite
from memls.model.remedy import Remedy
from memls.model.results import NewFault
from memls.operations.notes.nodes import routing_result
from memls.record.observing import Author
from memls.store.store import Store
from memls.system.cache_location import purge_caches
from memls.text import paths
from memls.text.edits import edits_between
from memls.text.lines import newline_of
from memls.text.prose import list_first_few

if TYPE_CHECKING:
    from memls.operations.base.operation import Operation

_ATTEMPTS = 4
_MOST_NAMED = 20


class Prepared:
    def __init__(
        self, workspace: Workspace, layout: Layout, make: Callable[[Store, datetime], Plan], is_versioned: bool = False
    ) -> None:
        self._workspace = workspace
        self.layout = layout
        self.now = workspace.now
        """The time is fixed, so that planning again gives the same Plan unless the files have changed."""
        self.unsaved_subject = ""
        """A file to read from its buffer, because the Plan answers something that was just typed there."""
        self._is_new_store = workspace.is_expected(layout)
        self.writer_task: Callable[[], None] | None = None
        """A task to call before planning, which asks the user's writer for prose.

        It touches no store, and may take long.
        """
        self.author = Author("memls", operation="fix")
        """Whom the record names for this change."""
        self._make = make
        self._is_versioned = is_versioned
        """Whether to commit to git, if the store is its own repository. Operations are committed, and fixes are not."""

    @classmethod
    def of(cls, workspace: Workspace, store: Store, operation: "Operation") -> "Prepared":
        def make(store: Store, now: datetime) -> Plan:
            base = store.settings.base
            if base and base.problem:
                raise Refusal("unreadable", _closed_base_message(base), Remedy("see what is wrong", command="check"))
            draft = Draft(store, now, neighbours_of(workspace, store) if operation.repairs_links else ())
            draft.other_stores = [other for other in workspace.checked_stores if other is not store]
            with draft.keeping_ages() if operation.is_mechanical else nullcontext():
                plan = operation.plan(draft)
            plan = _with_baselines_cleared(workspace, store, plan) if plan.erases else plan
            left = _new_faults(workspace.checkers[store.layout], draft)
            notes = [*plan.notes, *_fault_notes(left)]
            if plan.erases:
                notes += history_warning(store, plan)
            if base and base.skill:
                notes.append(f"The base {base.name} has its own rules, in the skill {base.skill}.")
            return replace(plan, notes=tuple(notes), result={**routing_result(base), **plan.result, "leaves": left})

        return cls(workspace, store.layout, make, is_versioned=True)

    def amended(self, amend: Callable[[Plan], Plan]) -> "Prepared":
        """From now on, `amend` has the last word on each Plan."""
        make = self._make
        self._make = lambda store, now: amend(make(store, now))
        return self

    @property
    def store(self) -> Store:
        alike = (store for store in self._workspace.checked_stores if store.layout.is_store == self.layout.is_store)
        found = next((store for store in alike if store.layout.pages == self.layout.pages), None)
        if found is None and self._is_new_store:
            # A store that is only planned is forgotten when a command ends, and a preview outlives its command.
            return self._workspace.add_planned_store(self.layout)
        if found is None:
            raise Refusal("not-found", f"The store {self.layout.root} is gone. Nothing was written.")
        return found

    def plan(self) -> Plan:
        """Make the Plan from the disk and not from buffers, since the disk is what agents read and what is written."""
        with self._workspace.saved_state(but=self.unsaved_subject):
            plan = self._make(self.store, self.now)
            base = self.store.settings.base
        if base and base.problem and plan.steps and not plan.undoes:
            # Operations refuse. Fixes pass over the base, so that those of other stores still run.
            return Plan(plan.title, plan.roots, notes=(_closed_base_message(base),), result={"fixed": 0})
        if unsaved := [path for path in plan.paths if self._workspace.buffers.is_unsaved(path)]:
            raise UnsavedChanges(unsaved)
        if link := next(filter(None, map(self._workspace.host.link_out, (self.layout.root, *plan.paths))), None):
            raise Refusal("protected", f"{link} leads out of the project. {ALLOW_HELP}.")
        check_plan(plan)
        return plan if reversible(plan) else replace(plan, notes=(*plan.notes, "This cannot be undone."))

    def commit(self, previewed: Plan | None = None) -> Plan:
        """Write the Plan. If the files have changed, plan again; a Plan that someone previewed is then refused."""
        with locked():
            recovered = recover([self.layout.root])
            for attempt in range(1, _ATTEMPTS + 1):
                self._workspace.sync()
                try:
                    plan = self.plan()
                except RecordedRefusal as refusal:
                    commit(refusal.record)
                    raise
                if previewed and plan.steps != previewed.steps:
                    raise StalePlan(_changed_after_preview(self.store, previewed, plan))
                try:
                    return replace(plan, notes=tuple(dict.fromkeys((*recovered, *plan.notes, *self._write(plan)))))
                except StalePlan:
                    if attempt == _ATTEMPTS:
                        raise
        raise AssertionError("the last attempt returns or raises")

    def _write(self, plan: Plan) -> list[str]:
        store = self.store
        is_versioned = self._is_versioned and bool(plan.steps)
        touched = [other for other in self._workspace.stores if is_versioned and other.root in plan.roots]
        repositories = list(filter(is_own_repository, touched))
        if is_versioned and plan.erases:
            # The title goes into the journal and into git, and a file's name is made of its words.
            plan = replace(plan, title="Forget an entry")
        notes = []
        # Before erasing, nothing is committed: any uncommitted file may hold the text that is about to go.
        if not plan.erases:
            for repository in repositories:
                notes += commit_store(repository, f"before: {plan.title}", plan.paths)
        with recording(self._workspace, plan, self.author, notes):
            try:
                notes += commit(plan)
            finally:
                if plan.steps and not reversible(plan) and (kept := purge_caches(plan.paths if plan.erases else ())):
                    notes.append(f"Could not delete {', '.join(kept)}, which may hold the text. Delete that by hand.")
                self._workspace.written(plan)
        notes += note_review(plan)
        for repository in repositories:
            notes += commit_store(repository, plan.title, plan.paths)
        return notes + (first_warning(store) if is_versioned else [])


class WithoutStore(Prepared):
    """For an instruction file that no store of the workspace holds, such as the user's own."""

    def __init__(self, workspace: Workspace, path: str, make: Callable[[Store, datetime], Plan]) -> None:
        self._path = path
        super().__init__(workspace, self.store.layout, make)

    @property
    def store(self) -> Store:
        return lone_store(self._path)


def neighbours_of(workspace: Workspace, store: Store) -> list[Store]:
    """The other stores of the repository, and the instruction files. Their links into `store` must keep working."""
    others = (other for other in workspace.checked_stores if other is not store)
    return [other for other in others if other.repository == store.repository or not other.layout.is_store]


def _changed_after_preview(store: Store, previewed: Plan, now: Plan) -> str:
    differing = {step.path for step in set(previewed.steps) ^ set(now.steps)}
    texts = [
        {step.path: step.before for step in plan.steps if isinstance(step, Rewrite | Delete)}
        for plan in (previewed, now)
    ]
    edited = {path for path in texts[0].keys() & texts[1].keys() if texts[0][path] != texts[1][path]}
    names = list_first_few(sorted(map(store.display, edited or differing)))
    subject = names if edited else f"What this would do to {names or 'the store'}"
    return f"{subject} changed after the preview, so nothing was written."


def _closed_base_message(base: BaseSpec) -> str:
    return f"Nothing is written to the base {base.name}. {base.problem}."


def _new_faults(checker: Checker, draft: Draft) -> list[NewFault]:
    """The errors, warnings and links to retired entries that the store has after the Plan and did not have before."""

    def key(finding: Finding) -> tuple[str, ...]:
        return draft.moved_from.get(finding.path, finding.path), finding.rule, finding.severity, finding.message

    if not draft.texts:
        return []
    known = checker.all_findings()
    after = draft.store
    left: list[NewFault] = []
    for finding in new_findings(known, checker.of_fork(after).all_findings(), key):
        if finding.severity != "info" or finding.rule == "link-to-retired":
            line = after.entry(finding.path).document.lines.line(finding.start) + 1
            left.append(
                {"rule": finding.rule, "place": f"{after.display(finding.path)}:{line}", "message": finding.message}
            )
    return left


def _fault_notes(left: list[NewFault]) -> list[str]:
    notes = [f"Leaves {fault['rule']} at {fault['place']}: {fault['message']}." for fault in left[:_MOST_NAMED]]
    rest = Counter(fault["rule"] for fault in left[_MOST_NAMED:])
    return notes + [f"Leaves {rule} in {count} more places." for rule, count in rest.items()]


def _with_baselines_cleared(workspace: Workspace, store: Store, plan: Plan) -> Plan:
    """Take the names of erased files out of baselines, which lie outside the store."""
    gone = {step.path for step in plan.steps if isinstance(step, Delete | Move)}
    for file in dict.fromkeys(_possible_baselines(workspace, store)):
        try:
            counts = Counter(read_baseline(workspace.host, file, is_users_own=False).counts)
        except Refusal:
            continue
        if any(path in gone for path, _, _ in counts):
            before = workspace.lines(file).text
            after = baseline_text(file, (finding for finding in counts.elements() if finding[0] not in gone))
            step = Rewrite(file, before, tuple(edits_between(before, after.replace("\n", newline_of(before)))))
            plan = replace(plan, roots=(*plan.roots, file), steps=(*plan.steps, step))
    return plan


def _possible_baselines(workspace: Workspace, store: Store) -> Iterator[str]:
    """Those that configuration names, and the usual places of one that only a flag names."""
    yield from (file for file, baseline in workspace.discovery.baselines.items() if baseline)
    for folder in (store.project or paths.parent(store.root), store.root):
        names = (name for name in workspace.host.listing(folder) if "baseline" in name or name.endswith(".json"))
        files = (paths.join(folder, name) for name in names)
        yield from (file for file in files if not os.path.islink(file) and '"findings"' in workspace.host.head(file))

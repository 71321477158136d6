"""One run of `check`: the findings under some paths, ready to print, and their fixes."""

import os
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from memls.checking.checker import Checker
from memls.checking.crowds import FindingGroups
from memls.checking.fixing import FixOptions, fix_all, fixes_for
from memls.checking.running import baseline_digest
from memls.checking.workers import Status, ignore_status
from memls.commit.files import is_read_only
from memls.commit.transaction import commit, pending
from memls.commit.transaction import recording_writes as recording_writes
from memls.config.baseline import baseline_text, read_baseline
from memls.discovery import moved_projects
from memls.discovery.own_memories import all_own_memories, further_memories
from memls.discovery.stores import project_of
from memls.engine.check.catalogue import rule_names
from memls.engine.check.full_check import check_all
from memls.engine.check.histories import Notice, asking_git_meanwhile, renew_histories, take_notices
from memls.engine.check.reports import Report as Report
from memls.engine.check.reports import ReportedFile
from memls.engine.check.since import FindingsAtRevision
from memls.engine.commands.prepared import Prepared
from memls.engine.history.first_look import left_for_later, record_in_background
from memls.engine.history.observing import observer
from memls.engine.workspace.selection import shown_store, stores_at
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.model.errors import Refusal
from memls.model.finding import Finding
from memls.model.host import repository_of
from memls.model.plan import Create, Plan, Rewrite
from memls.model.settings import Baseline, Level
from memls.queries.diff import unified_diff
from memls.rules.catalogue import RULES
from memls.safety.secrets import mask_secrets
from memls.store.store import Store
from memls.system.disk import DiskHost
from memls.system.folders import located, resolved
from memls.text import paths
from memls.text.edits import edits_between


class CheckOptions(NamedTuple):
    today: date | None = None
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    uses_cache: bool = True
    repository_only: bool = False
    baseline: str = ""
    ignores_baseline: bool = False
    since: str = ""
    all_projects: bool = False
    wants_infos: bool = True
    """Whether each info is listed or acted on. If not, the notes of a large store are not compared."""


class CheckRun:
    def __init__(self, folder: str, targets: Sequence[str], options: CheckOptions) -> None:
        today, select, ignore, uses_cache, repository_only, baseline, ignores_baseline, since, *_ = options
        all_projects, self._wants_infos = options.all_projects, options.wants_infos
        if all_projects and (repository_only or since or ignores_baseline):
            others = "--repository-only, --since, --write-baseline, or the formats sarif and github"
            raise Refusal("invalid-argument", f"--all-projects does not go with {others}, which are for one project.")
        rule_names((*select, *ignore))
        levels: dict[str, Level] = {name: "off" for name in RULES if (select and name not in select) or name in ignore}
        self.folder = folder
        self._lists_crowds = bool(select)
        known = read_baseline(DiskHost(), located(folder, baseline), is_users_own=True) if baseline else None
        known = Baseline({}, is_users_own=True) if ignores_baseline else known
        named = [located(folder, target) for target in targets]
        self.targets = named or [folder]
        self.project = project_of(DiskHost(), folder)
        self.looks_elsewhere = not named and not repository_only
        """Whether the memory that agents keep outside the project is checked too."""
        is_wanted = levels.get("code-drift") != "off"
        memories = all_own_memories(DiskHost()) if all_projects else []
        memories += further_memories(DiskHost(), folder, self.project) if self.looks_elsewhere else ()
        self._own_memories = {memory.folder for memory in memories}
        self._generated = {memory.generated for memory in memories}
        loading = WorkspaceOptions(today, uses_cache, levels, known, named, [folder], self.looks_elsewhere, memories)
        with asking_git_meanwhile(repository_of(DiskHost(), folder) if is_wanted else None, uses_cache) as begun:
            workspace = self._workspace = Workspace(self.targets, loading)
        if not named and not stores_at(workspace, folder):
            self.targets = [self.project]
            workspace.load_stores_at(self.project)
        _turn_on(workspace, [name for name in select if name not in ignore])
        self._has_no_paths = not named
        self._earlier = FindingsAtRevision(workspace, self.project, since, self._wants_infos) if since else None
        self._recorded_later = left_for_later(workspace)
        self._unrecorded = observer(workspace, signatures=workspace.host.signatures, but=self._recorded_later)()
        renew_histories(workspace.checkers.values(), uses_cache, begun=begun)

    def check(self, status: Status = ignore_status) -> None:
        """Do the slow part now, and tell `status` how far it has come. Otherwise it is done when it is needed."""
        check_all(self._workspace, status, store_wide=True, wants_infos=self._wants_infos)

    def has_skipped_comparing(self) -> bool:
        checkers = self._workspace.checkers.values()
        skipped = (checker for checker in checkers if checker.comparison not in checker.stages(self._wants_infos))
        return any(self._count(checker.store) for checker in skipped)

    def covers(self, path: str) -> bool:
        """Whether this run reports the findings in `path`."""
        if any(paths.within(path, target) for target in self.targets):
            return True
        owner = self._workspace.store_for(path)
        if owner and owner.root in self._own_memories:
            return True
        if owner and owner.layout.project:
            return self.looks_elsewhere
        is_only_linked = owner is None and self._workspace.reporter_of(path) is not None
        is_instruction = owner is not None and not owner.layout.is_store
        return (
            (is_only_linked or is_instruction)
            and self._has_no_paths
            and (self.looks_elsewhere or paths.within(path, self.project))
        )

    def _is_writable(self, path: str) -> bool:
        """Whether a fix may write `path`.

        A file that the gate would refuse must not hold up the fixes of the others.
        """
        store = self._workspace.store_for(path)
        leads_away = store is not None and not paths.within(resolved(path), resolved(store.root))
        return self.covers(path) and not leads_away and not is_read_only(path) and path not in self._generated

    def checked(self) -> list[tuple[str, int]]:
        """Each store, as the user would name it, with the number of its Markdown files that were checked."""
        places = ((shown_store(store, self.folder), self._count(store)) for store in self._workspace.stores)
        return [("this folder" if place == "." else place, count) for place, count in places if count]

    def instructions_checked(self) -> int:
        return sum(self._count(store) for store in self._workspace.checked_stores if not store.layout.is_store)

    def _count(self, store: Store) -> int:
        documents = filter(paths.is_markdown, store.files)
        is_whole = store.layout.is_store and any(paths.within(store.root, target) for target in self.targets)
        if is_whole and not store.settings.excluded:
            return len(list(documents))
        return sum(self.covers(path) and not store.is_excluded(path) for path in documents)

    def searched(self) -> list[str]:
        """Where memory was looked for."""
        memories = self._workspace.discovery.auto_memories.values() if self.looks_elsewhere else ()
        elsewhere = [
            memory.folder + ("" if memory.is_enabled else " (auto-memory is turned off)") for memory in memories
        ]
        return [*self.targets, *elsewhere]

    def notes(self) -> list[str]:
        memories = self._workspace.discovery.auto_memories.values() if self.looks_elsewhere else ()
        refused = [
            f"{paths.relative(memory.refused, self.folder)} moves auto-memory outside the repository, and only your "
            "own settings can send memls there. To check that folder, name it."
            for memory in memories
            if memory.refused
        ]
        return refused + [
            f"{paths.relative(path, self.folder)} lies in no store, and was not checked. Name its folder."
            for path in self.targets
            if paths.is_markdown(path) and os.path.isfile(path) and not self._workspace.reporter_of(path)
        ]

    def move_notices(self) -> list[str]:
        """Where an agent still keeps memory under an earlier path of the project."""
        return moved_projects.notices(self._workspace.host, self.project) if self.looks_elsewhere else []

    def take_notices(self) -> list[Notice]:
        """What the check could not see or keep. Ask after `reports`."""
        unrecorded = [Notice(self._unrecorded)] if self._unrecorded else []
        return take_notices(self._workspace.checkers.values()) + unrecorded

    def interruption_notes(self) -> list[str]:
        titles = pending(store.root for store in self._workspace.checked_stores)
        return [
            f"“{title}” was interrupted. The next write to the store finishes it or rolls it back." for title in titles
        ]

    def recover(self) -> list[str]:
        return self._workspace.recover()

    def diff(self, unsafe: bool) -> str:
        """The diff of what `fix` would change."""
        return "".join(unified_diff(prepared.plan(), self.folder) for prepared in self._fixes(unsafe))

    def fix(self, unsafe: bool) -> tuple[int, list[str]]:
        """Apply the fixes. Returns how many findings were fixed, and notes for the user."""
        fixed, notes = 0, list[str]()
        for prepared in self._fixes(unsafe):
            plan = prepared.plan()
            plan = prepared.commit() if plan.steps else plan
            fixed += plan.result["fixed"]
            outside = [real for path in plan.paths if not paths.within(real := resolved(path), resolved(self.project))]
            notes += plan.notes
            if outside:
                changed = f"{len(outside)} files in {os.path.commonpath(outside)}" if outside[1:] else outside[0]
                notes.append(f"Changed {changed}, outside the project.")
        return fixed, notes

    def _fixes(self, unsafe: bool) -> Iterator[Prepared]:
        def is_wanted(finding: Finding) -> bool:
            return self.covers(finding.path) and not (self._earlier and self._earlier.had(finding))

        def make(store: Store, now: datetime) -> Plan:
            options = FixOptions(self._is_writable, unsafe, logged=True, store_wide=True, wants_infos=self._wants_infos)
            return fix_all(self._workspace.checkers[store.layout], now, is_wanted, options)

        return (Prepared(self._workspace, store.layout, make) for store in self._workspace.checked_stores)

    def write_baseline(self, written: str) -> int:
        """Write the baseline, and return how many findings it holds.

        Those of auto-memory are left out unless it was named.
        """
        file = located(self.folder, written)
        self.looks_elsewhere = False
        recorded = []
        for path, findings in self._findings().items():
            text = mask_secrets(self._workspace.lines(path).text)
            if paths.is_markdown(path):
                recorded += [(path, finding.rule, baseline_digest(text, finding)) for finding in findings]
        text = baseline_text(file, recorded)
        if os.path.lexists(file):
            read_baseline(self._workspace.host, file, is_users_own=True)  # No other kind of file is overwritten.
            before = self._workspace.host.read(file, os.path.getsize(file))
            step: Create | Rewrite = Rewrite(file, before, tuple(edits_between(before, text)))
        else:
            step = Create(file, text)
        commit(Plan("Write the baseline", (file,), (step,)))
        return len(recorded)

    def _findings(self) -> dict[str, list[Finding]]:
        by_file: dict[str, list[Finding]] = {}
        self.check()
        for finding in self._workspace.all_findings(self._wants_infos):
            # Faulty configuration above the paths still decides how they were read.
            governs = finding.rule == "invalid-config" and any(
                paths.within(t, paths.parent(finding.path)) for t in self.targets
            )
            if self.covers(finding.path) or (governs and paths.name(finding.path) == ".memls.toml"):
                by_file.setdefault(finding.path, []).append(finding)
        return by_file

    def reports(self) -> list[Report]:
        by_file = self._findings()
        if self._earlier:
            self._workspace.save_caches()  # The earlier state starts from the cache.
            by_file = {path: new for path, found in by_file.items() if (new := self._earlier.new_among(found))}
        crowds = FindingGroups(
            () if self._lists_crowds else (finding for found in by_file.values() for finding in found)
        )
        reports: list[Report] = []
        for path, findings in by_file.items():
            checker = self._workspace.reporter_of(path) if path in crowds.paths else None
            if shown := crowds.shown(checker.store, findings) if checker else findings:
                reports += self._reports(path, shown)
        if not self._earlier:
            self._workspace.save_caches()
        record_in_background(self.folder, self._recorded_later)
        return reports

    def _shown(self, path: str) -> str:
        """The path to print, from the working folder. It is absolute for distant auto-memory that was not named."""
        store = self._workspace.store_for(path)
        is_unnamed = store and (store.root in self._own_memories or (self._has_no_paths and store.layout.project))
        is_far = is_unnamed and not paths.within(path, self.folder)
        return path if is_far else paths.relative(path, self.folder)

    def _reports(self, path: str, findings: list[Finding]) -> Iterator[Report]:
        # A repository can make its index link any file of the user's, and an agent may be reading this report.
        is_quotable = bool(self._workspace.store_for(path)) or any(
            paths.within(path, top) for top in (self.project, *self.targets)
        )
        file = ReportedFile(self._workspace, path, self.project, self._shown, is_quotable)
        may_have_fix = paths.is_markdown(path) and path not in self._generated
        checker = self._workspace.checker_for(path) if may_have_fix else None
        fixable = _fixable(checker, path, findings) if checker else [False] * len(findings)
        return (Report(finding, has_fix, file) for finding, has_fix in zip(findings, fixable, strict=True))


def _turn_on(workspace: Workspace, selected: list[str]) -> None:
    """Give its usual level to each selected rule that would not run in some store."""
    levels = {
        name: RULES[name].level for name in selected if any(_is_off(name, store) for store in workspace.checked_stores)
    }
    if levels:
        workspace.options.levels = {**workspace.options.levels, **levels}
        workspace.discover()


def _is_off(rule: str, store: Store) -> bool:
    level = store.settings.levels.get(rule)
    return level == "off" or (level is None and RULES[rule].default != "on")


def _fixable(checker: Checker, path: str, findings: list[Finding]) -> list[bool]:
    known, base = checker.fixable.setdefault(path, {}), checker.store.settings.base
    places = [(finding.rule, finding.start, finding.end) for finding in findings]
    if not all(place in known for place in places):
        context = checker.context(path) if not (base and base.problem) else None
        # A fix can rest on files that its finding does not.
        with checker.store.recording() as recorded:
            for place, finding in zip(places, findings, strict=True):
                known[place] = bool(context and any(fixes_for(context, finding, unsafe=False)))
        checker.dependencies.add(path, recorded)
    return [known[place] for place in places]

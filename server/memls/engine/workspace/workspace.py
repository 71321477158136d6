"""The stores in reach of some folders, kept in step with the disk and the editor's buffers."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from functools import partial
from typing import Self

from memls.checking.cache import CheckCache
from memls.checking.checker import Checker
from memls.commit.transaction import recover
from memls.config.toml_file import MAX_BYTES
from memls.discovery.instructions import is_on_demand_name, read_text
from memls.discovery.own_memories import OwnMemory
from memls.discovery.stores import CONFIG_NAMES, Discovery, StoreSpec, overlaps_any, project_of
from memls.discovery.vendoring import SKILL_LOCKS
from memls.engine.workspace.buffers import Buffers
from memls.engine.workspace.reads import reads_in
from memls.layouts import LAYOUTS
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.finding import Finding, Related
from memls.model.layout import Layout
from memls.model.plan import Plan
from memls.model.settings import Baseline, Level
from memls.search import semantic
from memls.store.store import Store
from memls.system.disk import Changes, DiskHost
from memls.text import paths
from memls.text.edits import Span
from memls.text.lines import LineIndex


@dataclass
class WorkspaceOptions:
    """A workspace keeps a shallow copy, so a field is replaced and never changed in place."""

    today: date | None = None
    uses_cache: bool = True
    levels: Mapping[str, Level] = field(default_factory=dict)
    """Rule levels from flags or editor settings, which win over every file."""
    baseline: Baseline | None = None
    """A baseline from a flag or an editor's settings, in place of any that configuration names."""
    named: Sequence[str] = ()
    """The folders that the user named. One that neither holds nor lies in a store becomes a plain store."""
    working_folders: Sequence[str] = ()
    """Where the user or the agent works, which decides where Claude Code keeps its memory."""
    with_auto_memory: bool = True
    """Whether that memory is loaded even where no target holds it."""
    own_memories: Sequence[OwnMemory] = ()
    """The further memory of agents to load, of any project."""
    buffers: Mapping[str, str | None] | None = None
    """The texts to start with in place of the disk's. None stands for a file that is not there."""


class Workspace:
    def __init__(self, targets: Sequence[str], options: WorkspaceOptions | None = None) -> None:
        self.options = replace(options) if options else WorkspaceOptions()
        self.host = DiskHost(self.options.buffers)
        self.targets = list(targets)
        """The files and folders whose stores are loaded."""
        self._cache = CheckCache(self.host) if self.options.uses_cache else None
        self.is_allowed_path: Callable[[str], bool] | None = None
        """A test for the paths at which further stores may be loaded.

        With one, no folder becomes a store by being named.
        """
        self.checkers: dict[Layout, Checker] = {}
        self.specs: dict[Layout, StoreSpec] = {}
        self.unpublished: set[str] = set()
        """The files whose findings changed without a check, because their store is gone or came from the cache."""
        self._planned: list[Layout] = []
        self.buffers = Buffers(self.host)
        for path in self.options.named:
            self._take_named(path)
        self.discover()

    def _take_named(self, path: str) -> None:
        """The user's argument may lead where a project may not. Outside git, a folder elsewhere is a project too."""
        self.host.boundary.permit(path)
        if not any(paths.within(path, folder) for folder in self.options.working_folders):
            self.host.boundary.enter(path if os.path.isdir(path) else paths.parent(path))

    def load_named(self, path: str) -> None:
        """Load the stores at a path that the caller has written."""
        if not self.is_allowed_path:
            is_behind_link = bool(self.host.link_out(path))
            self._take_named(path)
            if is_behind_link:
                self.discover()
        self.load_stores_at(path)

    @classmethod
    def around(cls, folder: str, today: date | None = None) -> Self:
        """A workspace for the whole project that `folder` is in, so that an operation sees every link into a store."""
        return cls([project_of(DiskHost(), folder)], WorkspaceOptions(today, working_folders=[folder]))

    @property
    def now(self) -> datetime:
        local = datetime.now().astimezone()
        return datetime.combine(self.options.today, datetime.now(UTC).timetz()) if self.options.today else local

    @property
    def stores(self) -> list[Store]:
        return [store for store in self.checked_stores if store.layout.is_store]

    @property
    def checked_stores(self) -> list[Store]:
        """The stores, and each project's instruction files."""
        return [checker.store for checker in self.checkers.values()]

    def discover(self) -> None:
        discovery = self.discovery = Discovery(self.host, self.options.working_folders)
        for target in self.targets:
            discovery.search(target, plain_if_empty=target in self.options.named)
        auto_memories = discovery.search_auto_memories() if self.options.with_auto_memory else []
        opened = self.buffers.paths()
        for path in opened:
            discovery.search(path)
        discovery.add_own_memories(self.options.own_memories)
        auto_memories += (memory.folder for memory in self.options.own_memories)
        for layout in self._planned:
            if not any(spec.layout.pages == layout.pages for spec in discovery.specs()):
                discovery.add(layout)
        wanted = [*self.targets, *auto_memories, *opened, *(layout.root for layout in self._planned)]
        specs = {
            spec.layout: self._with_overrides(spec) for spec in discovery.specs() if overlaps_any(spec.layout, wanted)
        }
        checkers = {}
        for layout, spec in specs.items():
            kept = self.checkers.pop(layout) if self.specs.get(layout) == spec else None
            checkers[layout] = kept or self._load(spec)
        self.unpublished.update(*(checker.files_with_findings() for checker in self.checkers.values()))
        self.specs, self.checkers = specs, checkers

    def _with_overrides(self, spec: StoreSpec) -> StoreSpec:
        levels, baseline = (
            {**spec.settings.levels, **self.options.levels},
            self.options.baseline or spec.settings.baseline,
        )
        return spec._replace(settings=spec.settings._replace(levels=levels, baseline=baseline))

    def _load(self, spec: StoreSpec) -> Checker:
        store = Store(spec.layout, self.host, spec.settings, spec.nested)
        store.by_meaning = partial(semantic.nearest_entries, store)
        store.reads = partial(reads_in, [store])
        checker = self._cache.load(store, self.now) if self._cache else None
        if checker is None:
            return Checker(store, self.now)
        self.unpublished.update(checker.files_with_findings())
        return checker

    def save_caches(self) -> None:
        if self._cache:
            self._cache.save(self.checkers.values())

    def load_stores_at(self, target: str, named: bool = False) -> None:
        """Load the stores at `target` too."""
        if self.is_allowed_path and (named or not self.is_allowed_path(target)):
            return
        if target not in self.targets or (named and target not in self.options.named):
            self.targets.append(target)
            if named:
                self.options.named = [*self.options.named, target]
            self.discover()

    def load_own_memories(self, memories: Iterable[OwnMemory]) -> None:
        if not self.is_allowed_path:
            self.options.own_memories = list(dict.fromkeys((*self.options.own_memories, *memories)))
            self.discover()

    @contextmanager
    def temporary_stores(self) -> Iterator[None]:
        """Unload, at the end of the block, the stores that were reached inside it."""
        targets, named = list(self.targets), self.options.named
        try:
            yield
        finally:
            if (targets, named) != (self.targets, self.options.named):
                self.targets, self.options.named = targets, named
                self.discover()

    def leave(self, folder: str) -> None:
        """Drop `folder` from the targets, with whatever an operation reached inside it."""
        self.targets = [target for target in self.targets if not paths.within(target, folder)]
        self.options.named = [target for target in self.options.named if target in self.targets]

    def is_expected(self, layout: Layout) -> bool:
        return any(planned.pages == layout.pages for planned in self._planned)

    def add_planned_store(self, layout: Layout) -> Store:
        """Load a store that an operation is about to create."""
        self._planned.append(layout)
        self.discover()
        return next(store for store in self.stores if store.layout.pages == layout.pages)

    def forget_expected(self) -> None:
        if self._planned:
            self._planned.clear()
            self.discover()

    def checker_for(self, path: str) -> Checker | None:
        return next((checker for checker in self.checkers.values() if checker.store.owns(path)), None)

    def reporter_of(self, path: str) -> Checker | None:
        """The checker whose findings count for `path`: its store's, or else that of the first index that links it."""
        linking = (checker for checker in self.checkers.values() if path in checker.findings)
        return self.checker_for(path) or next(linking, None)

    def store_for(self, path: str) -> Store | None:
        checker = self.checker_for(path)
        return checker.store if checker else None

    def note_at(self, path: str) -> tuple[Store, Entry] | None:
        """The store and the entry at `path`, or None unless it is a Markdown file of a store."""
        store = self.store_for(path) if paths.is_markdown(path) else None
        return (store, store.entry(path)) if store and path in store.files else None

    def note(self, path: str) -> tuple[Store, Entry]:
        if found := self.note_at(path):
            return found
        raise Refusal("not-found", f"{path} is not in a memory store.")

    def leads_outside(self, path: str) -> bool:
        """Whether a symlink or an index leads from a store to this file, which the caller may not read."""
        return False

    def require_visible(self, path: str, name: str) -> None:
        """Refuse a file that the caller may not be shown. A person may see every one."""

    def name_of(self, store: Store) -> str:
        return self.specs[store.layout].name

    # Findings

    def config_findings(self) -> dict[str, list[Finding]]:
        return {
            path: [finding for finding in findings if self.options.levels.get(finding.rule) != "off"]
            for path, findings in self.discovery.findings.items()
        }

    def take_unpublished(self) -> set[str]:
        files, self.unpublished = self.unpublished, set()
        return files

    def findings_in(self, path: str) -> list[Finding]:
        if paths.name(path) in CONFIG_NAMES or (checker := self.reporter_of(path)) is None:
            return self.config_findings().get(path, [])
        return checker.findings_in(path)

    def all_findings(self, wants_infos: bool = True) -> list[Finding]:
        found = [finding for findings in self.config_findings().values() for finding in findings]
        for checker in self.checkers.values():
            found += [
                finding
                for finding in checker.all_findings(store_wide=True, wants_infos=wants_infos)
                if self.reporter_of(finding.path) is checker
            ]
        return sorted(found, key=lambda finding: (finding.path, finding.start))

    def lines(self, path: str) -> LineIndex:
        """The line index of the text that findings and answers about `path` refer to."""
        store = self.store_for(path)
        if store and store.loaded_text(path):
            return store.entry(path).document.lines
        if (reporter := self.reporter_of(path)) and not reporter.store.may_read(path):
            return LineIndex("")
        return LineIndex(read_text(self.host, path, store.settings.limits.file_bytes if store else MAX_BYTES * 8))

    def related_span(self, related: Related) -> Span:
        store = self.store_for(related.path) if related.field and paths.is_markdown(related.path) else None
        return store.entry(related.path).span(related.field) if store else Span(0, 0)

    def related_line(self, related: Related) -> int:
        start = self.related_span(related).start
        return self.lines(related.path).line(start) if start else 0

    # Changes

    def set_buffer(self, path: str, text: str | None) -> None:
        """Record that the editor holds `text` for `path`, or with None that it has closed the file."""
        is_typing = text is not None and path in self.host.buffers
        self.buffers.put(path, text)
        if is_typing and paths.name(path) not in CONFIG_NAMES:
            for checker in self.checkers.values():
                checker.file_changed(path, exists=True)
        else:
            self.sync([path])

    @contextmanager
    def saved_state(self, but: str = "") -> Iterator[None]:
        """Inside the block, read the disk in place of every buffer except that of the file `but`."""
        buffers = dict(self.host.buffers)
        differing = [path for path, text in buffers.items() if self.buffers.saved(path) != text and path != but]
        for path in differing:
            del self.host.buffers[path]
        self._take_in(self.host.refresh(differing))
        try:
            yield
        finally:
            self.host.buffers.update(buffers)
            self._take_in(self.host.refresh(differing))

    def recover(self) -> list[str]:
        """Finish or roll back interrupted writes, before a request names files that may be half moved.

        Returns notes on what was done.
        """
        if done := recover(store.root for store in self.checked_stores):
            self.sync()
        return done

    def written(self, plan: Plan) -> None:
        """Update the stores after a Plan was written."""
        # A new store may lie outside the folders that were asked for.
        self.targets += [layout.root for layout in self._planned if plan.steps and layout.root not in self.targets]
        self.sync(plan.paths)
        self.forget_expected()

    def sync(self, hints: Iterable[str] | None = None) -> Changes:
        """Update the stores for changes to the paths in `hints`, or to anything."""
        for checker in self.checkers.values():
            checker.set_time(max(checker.now, self.now))
        changes = self.host.refresh(hints)
        if switched := self.buffers.follow_disk():
            more = self.host.refresh(switched)
            changes = Changes(changes.files | more.files, changes.folders | more.folders)
        self._take_in(changes)
        has_new_baseline = not changes.files.isdisjoint(self.discovery.baselines)
        if changes.folders or has_new_baseline or any(map(_may_affect_discovery, changes.files)):
            self.discover()
        return changes

    def _take_in(self, changes: Changes) -> None:
        for checker in self.checkers.values():
            store = checker.store
            for folder in changes.folders:
                checker.folder_changed(folder)
            files = set(changes.files)
            if any(overlaps_any(store.layout, [folder]) for folder in changes.folders):
                present = set(store.scan())
                files |= present ^ store.files.keys()
                files |= {path for path in present if any(paths.within(path, folder) for folder in changes.folders)}
            else:
                present = {path for path in files if self.host.kind(path) == "file" and self._is_scanned(store, path)}
            for path in sorted(files):
                exists = path in present if store.owns(path) else self.host.kind(path) is not None
                checker.file_changed(path, exists)
            store.forget_deleted()

    def _is_scanned(self, store: Store, path: str) -> bool:
        return (
            not store.owns(path)
            or paths.parent(path) in self.discovery.walked
            or path in store.files
            or path in set(store.scan())
        )

    def watched_folders(self) -> frozenset[str]:
        folders = set(self.discovery.walked) | {paths.parent(path) for path in self.discovery.findings}
        for checker in self.checkers.values():
            store = checker.store
            folders.update(folder for folder in self.host.folders() if store.owns(folder) and self.host.kind(folder))
            folders.update((store.root, paths.parent(store.root)))
            # A commit or a checkout writes to the log of HEAD.
            folders.update([paths.join(store.repository, ".git/logs")] if store.repository else [])
            outside = {paths.parent(path) for path in checker.outside_paths()}
            folders.update(next(f for f in paths.ancestors(folder) if self.host.kind(f)) for folder in outside)
        for folder in self.discovery.auto_memories:
            folders.add(next(above for above in paths.ancestors(folder) if self.host.kind(above)))
        return frozenset(folders)


def _may_affect_discovery(path: str) -> bool:
    markers = (marker for layout in LAYOUTS.values() for marker in layout.markers)
    if paths.is_markdown(path) or is_on_demand_name(path) or path.endswith(SKILL_LOCKS):
        return True
    return paths.name(path) in (*CONFIG_NAMES, "config.toml", "schema.yaml", *markers)

"""The stores in reach of some folders, kept in step with the disk and the editor's buffers."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from functools import partial
from typing import Self

from memls.checking import cache as snapshots
from memls.checking.checker import Checker
from memls.commit.transaction import recover
from memls.config.toml_file import MAX_BYTES
from memls.discovery.stores import CONFIG_NAMES, Discovery, StoreSpec, overlaps_any, project_of
from memls.engine.workspace.buffers import Buffers
from memls.layouts import LAYOUTS
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.finding import Finding, Related
from memls.model.host import Unreadable
from memls.model.layout import Layout
from memls.model.plan import Plan
from memls.model.settings import Baseline, Level
from memls.search import semantic
from memls.store.store import Store
from memls.system.disk import Changes, DiskHost
from memls.text import paths
from memls.text.edits import Span
from memls.text.lines import LineIndex


class Workspace:
    def __init__(
        self,
        targets: Sequence[str],
        today: date | None = None,
        levels: Mapping[str, Level] | None = None,
        named: Sequence[str] = (),
        uses_cache: bool = True,
        buffers: Mapping[str, str | None] | None = None,
        working_folders: Sequence[str] = (),
        with_auto_memory: bool = True,
        baseline: Baseline | None = None,
    ) -> None:
        self.host = DiskHost(buffers)
        self.targets = list(targets)
        """The files and folders whose stores are loaded."""
        self.named = list(named)
        """The folders that the user named. One that neither holds nor lies in a store becomes a plain store."""
        self.working_folders = list(working_folders)
        """Where the user or the agent works, which decides where Claude Code keeps its memory."""
        self.with_auto_memory = with_auto_memory
        """Whether that memory is loaded even where no target holds it."""
        self.baseline = baseline
        """A baseline from a flag or an editor's settings, in place of any that configuration names."""
        self.fixed_day = today
        self.uses_cache = uses_cache
        self.is_allowed_path: Callable[[str], bool] | None = None
        """A test for the paths at which further stores may be loaded.

        With one, no folder becomes a store by being named.
        """
        self._saved_states: dict[Checker, object] = {}
        self.levels = dict(levels or {})
        """Rule levels from flags or editor settings, which win over every file."""
        self.checkers: dict[Layout, Checker] = {}
        self.specs: dict[Layout, StoreSpec] = {}
        self.unpublished: set[str] = set()
        """The files whose findings changed without a check, because their store is gone or came from the cache."""
        self.typed_ahead: set[str] = set()
        """The buffers whose latest text the stores have yet to take in. `catch_up` gives it to them."""
        self._planned: list[Layout] = []
        self.buffers = Buffers(self.host)
        for path in self.named:
            self._take_named(path)
        self.discover()

    def _take_named(self, path: str) -> None:
        """The user's argument may lead where a project may not. Outside git, a folder elsewhere is a project too."""
        self.host.boundary.permit(path)
        if not any(paths.within(path, folder) for folder in self.working_folders):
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
        return cls([project_of(DiskHost(), folder)], today, working_folders=[folder])

    @property
    def now(self) -> datetime:
        local = datetime.now().astimezone()
        return datetime.combine(self.fixed_day, datetime.now(UTC).timetz()) if self.fixed_day else local

    @property
    def stores(self) -> list[Store]:
        return [store for store in self.checked_stores if store.layout.is_store]

    @property
    def checked_stores(self) -> list[Store]:
        """The stores, and each project's instruction files."""
        return [checker.store for checker in self.checkers.values()]

    def discover(self) -> None:
        discovery = self.discovery = Discovery(self.host, self.working_folders)
        for target in self.targets:
            discovery.search(target, plain_if_empty=target in self.named)
        auto_memories = discovery.search_auto_memories() if self.with_auto_memory else []
        opened = self.buffers.paths()
        for path in opened:
            discovery.search(path)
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
        self.unpublished.update(
            path for checker in self.checkers.values() for path in (*checker.findings, *checker.store_wide.findings)
        )
        self.specs, self.checkers = specs, checkers

    def _with_overrides(self, spec: StoreSpec) -> StoreSpec:
        levels, baseline = spec.settings.levels | self.levels, self.baseline or spec.settings.baseline
        return spec._replace(settings=spec.settings._replace(levels=levels, baseline=baseline))

    def _load(self, spec: StoreSpec) -> Checker:
        store = Store(spec.layout, self.host, spec.settings, spec.nested)
        store.by_meaning = partial(semantic.nearest_entries, store)
        checker = snapshots.load(store, self.host, self.now) if self.uses_cache else None
        if checker is None:
            return Checker(store, self.now)
        self.unpublished.update(checker.findings, checker.store_wide.findings)
        if store.revision == 0 and not checker.has_work():
            self._saved_states[checker] = _progress(checker)
        return checker

    def save_caches(self) -> None:
        for checker in self.checkers.values() if self.uses_cache else ():
            if self._saved_states.get(checker) != _progress(checker):
                snapshots.save(checker, self.host)
        self._saved_states = {checker: _progress(checker) for checker in self.checkers.values()}

    def load_stores_at(self, target: str, named: bool = False) -> None:
        """Load the stores at `target` too."""
        if self.is_allowed_path and (named or not self.is_allowed_path(target)):
            return
        if target not in self.targets or (named and target not in self.named):
            self.targets.append(target)
            self.named += [target] * named
            self.discover()

    @contextmanager
    def temporary_stores(self) -> Iterator[None]:
        """Unload, at the end of the block, the stores that were reached inside it."""
        targets, named = list(self.targets), list(self.named)
        try:
            yield
        finally:
            if (targets, named) != (self.targets, self.named):
                self.targets, self.named = targets, named
                self.discover()

    def leave(self, folder: str) -> None:
        """Drop `folder` from the targets, with whatever an operation reached inside it."""
        self.targets = [target for target in self.targets if not paths.within(target, folder)]
        self.named = [target for target in self.named if target in self.targets]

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

    def name_of(self, store: Store) -> str:
        return self.specs[store.layout].name

    # Findings

    def config_findings(self) -> dict[str, list[Finding]]:
        return {
            path: [finding for finding in findings if self.levels.get(finding.rule) != "off"]
            for path, findings in self.discovery.findings.items()
        }

    def take_unpublished(self) -> set[str]:
        files, self.unpublished = self.unpublished, set()
        return files

    def findings_in(self, path: str) -> list[Finding]:
        if paths.name(path) in CONFIG_NAMES or (checker := self.reporter_of(path)) is None:
            return self.config_findings().get(path, [])
        return checker.findings_in(path)

    def all_findings(self) -> list[Finding]:
        found = [finding for findings in self.config_findings().values() for finding in findings]
        for checker in self.checkers.values():
            found += [
                finding
                for finding in checker.all_findings(store_wide=True)
                if self.reporter_of(finding.path) is checker
            ]
        return sorted(found, key=lambda finding: (finding.path, finding.start))

    def lines(self, path: str) -> LineIndex:
        """The line index of the text that findings and answers about `path` refer to."""
        store = self.store_for(path)
        if store and store.loaded_text(path) and path not in self.typed_ahead:
            return store.entry(path).document.lines
        if (reporter := self.reporter_of(path)) and not reporter.store.may_read(path):
            return LineIndex("")
        try:
            return LineIndex(self.host.read(path, store.settings.limits.file_bytes if store else MAX_BYTES * 8))
        except Unreadable:
            return LineIndex("")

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
                checker.file_changed(path, True)
        else:
            self.sync([path])

    def type_ahead(self, path: str, text: str) -> None:
        """Record a buffer's new text without parsing it yet."""
        self.buffers.put(path, text)
        self.typed_ahead.add(path)

    def catch_up(self) -> list[str]:
        """Let the stores take in what was typed ahead. Returns those files."""
        typed, self.typed_ahead = sorted(self.typed_ahead), set()
        for path in typed:
            for checker in self.checkers.values():
                checker.file_changed(path, True)
        return typed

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


def _progress(checker: Checker) -> object:
    return checker.store.revision, len(checker.dirty), len(checker.store_wide.dirty), checker.now.date()


def _may_affect_discovery(path: str) -> bool:
    markers = (marker for layout in LAYOUTS.values() for marker in layout.markers)
    return paths.is_markdown(path) or paths.name(path) in (*CONFIG_NAMES, "config.toml", "schema.yaml", *markers)

"""Keeping a store's findings current. A change rechecks only the files that depend on it."""

from collections.abc import Collection, Iterable
from datetime import datetime

from memls.checking.dependencies import Dependencies
from memls.checking.running import rules_by_role, run_rules
from memls.checking.store_wide import StoreWideChecker
from memls.model.finding import Finding
from memls.model.history import History
from memls.rules.catalogue import RULES
from memls.rules.rule import LINKING_ROLES, Context
from memls.store import keys
from memls.store.index.rows import listed_paths, part_of
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.text import paths

_LISTING = ""
"""The name under which the set of listed entries records its dependencies, as a file does under its path."""

_READ_AT_ONCE = 100

MOST_COMPARED_UNASKED = 100
"""The notes of a store with more files are compared only for someone who will see the infos."""


class Checker:
    def __init__(self, store: Store, now: datetime) -> None:
        self.store = store
        self.now = now
        self.store_wide = StoreWideChecker(store, compares=False)
        self.comparison = StoreWideChecker(store, compares=True)
        self.findings: dict[str, list[Finding]] = {}
        """The findings by file, without those of the store-wide rules. `findings_in` gives all."""
        self.dirty: dict[str, None] = dict.fromkeys(reversed(_checked_files(store)))
        """The files whose findings may be out of date. The last is checked first."""
        self.fixable: dict[str, dict[tuple[str, int, int], bool]] = {}
        """Whether a finding has a safe fix, by its file and then its rule, span and number of parts, where known."""
        self.dependencies = Dependencies(store.root)
        self.links: Dependencies | None = None
        """In a worker process, the links of every share. They are a small part of the dependencies."""
        self.listed: frozenset[str] | None = None
        self.listing_is_stale = True
        self._parts: tuple[frozenset[str] | None, frozenset[str]] = None, frozenset()
        """The parts of the store that hold a listed entry, beside the listing that they were taken from."""
        self._rules = rules_by_role(store, is_store_wide=False)
        store.readers_of = self._readers_of

    def _readers_of(self, wanted: Collection[str]) -> set[str]:
        return self.dependencies.dependents_of(wanted).union(self.dirty)

    def stages(self, wants_infos: bool = True) -> list[StoreWideChecker]:
        """The store-wide checks, in the order in which they run."""
        is_asked = wants_infos or self.comparison.has_configured_rule
        is_cheap = len(self.store.files) <= MOST_COMPARED_UNASKED or not self.comparison.compares
        return [self.store_wide, self.comparison] if is_asked or is_cheap else [self.store_wide]

    def of_fork(self, fork: Store) -> "Checker":
        """A checker for a fork of this store, which has only the fork's changes left to check.

        Its store-wide rules start afresh, and so does everything if the fork was made before the store was read.
        """
        if fork.readers_of != self._readers_of:
            return Checker(fork, self.now)
        checker, changed = Checker(fork, self.now), fork.changed_in_fork or set()
        checker.findings, checker.dependencies = self.findings.copy(), self.dependencies.copy()
        checker.listed, checker.listing_is_stale = self.listed, self.listing_is_stale
        checker.dirty = self.dirty.copy()
        checker.invalidate(changed)
        for path in keys.changed_files(changed):
            checker._mark_dirty(path)
        return checker

    def file_changed(self, path: str, exists: bool) -> None:
        store = self.store
        has_store_wide = any(path in stage.findings for stage in self.stages()) and path in store.files
        before = store.loaded_text(path) if has_store_wide else ""
        store.forget_secrets(path)
        self.invalidate(store.update(path, exists))
        if store.owns(path) and paths.is_markdown(path):
            for stage in self.stages():
                stage.file_changed(path, before, store.loaded_text(path) if has_store_wide else "")
        self._mark_dirty(path)

    def _mark_dirty(self, path: str) -> None:
        store = self.store
        if store.owns(path) and paths.is_markdown(path):
            self.dirty[path] = None
        if store.front_page not in store.files:
            self.dirty[store.front_page] = None

    def folder_changed(self, folder: str) -> None:
        """Invalidate all that depends on the folder or on anything in it."""
        self.store.forget_outside()
        wanted = paths.nfc(folder)
        recorded = self.dependencies.keys()
        inside = (key for key in recorded if paths.within(paths.nfc(keys.subject(key)), wanted))
        self.invalidate([keys.UNLISTABLE_FOLDERS, keys.PROJECT_FILES, *inside])

    def outside_paths(self) -> set[str]:
        """The files beyond the store that findings depend on."""
        return (self.store.locator.results.keys() | self.store.outside_read) - self.store.files.keys()

    def set_time(self, now: datetime) -> None:
        """Advance the clock, and invalidate all that depends on it or on a day that has now come."""
        passed = range(self.now.toordinal() + 1, now.toordinal() + 1)
        self.now = now
        self.invalidate([keys.CLOCK, *map(keys.day, passed)])

    def set_history(self, history: History) -> None:
        store = self.store
        store.history = history
        if store.history_state is not None and not (store.history_state and store.history_state == history.state):
            store.history_state = None
            self.invalidate([keys.HISTORY])

    def linking_to(self, path: str) -> set[str]:
        """The files that linked `path` when they were last checked."""
        self.store.depend_on(keys.backlinks(path))
        return (self.links or self.dependencies).dependents_of([keys.link_to(path)])

    def has_work(self) -> bool:
        return bool(self.dirty or self.store.unread) or self.listing_is_stale

    def step(self, first: Iterable[str] = ()) -> str | None:
        """Read or recheck one file, one of `first` if any needs it. Returns its path if it was checked."""
        if self.store.unread:
            # Otherwise the first rule to ask about the whole store would read it all in one go.
            self.store.read_one()
            return None
        path = next((path for path in first if path in self.dirty), None) or (
            self.dirty.popitem()[0] if self.dirty else None
        )
        if path is None:
            self.refresh_listing()
        else:
            self.check(path)
        return path

    def store_wide_step(self, stage: StoreWideChecker) -> str | None:
        """Do one step of a store-wide check. Returns the path of the file if one was checked."""
        path = stage.step(self.context)
        self.fixable.pop(path or "", None)
        return path

    def files_with_findings(self) -> set[str]:
        return set(self.findings).union(*(stage.findings for stage in self.stages()))

    def findings_in(self, path: str, wants_infos: bool = True) -> list[Finding]:
        found = [*self.findings.get(path, ())]
        for stage in self.stages(wants_infos):
            found += stage.findings.get(path, ())
        return sorted(found, key=lambda finding: (finding.start, finding.end, finding.rule))

    def all_findings(self, store_wide: bool = False, wants_infos: bool = True) -> list[Finding]:
        while self.has_work():
            self.step()
        for stage in self.stages(wants_infos) if store_wide else ():
            while stage.has_work():
                self.store_wide_step(stage)
        files = sorted(self.files_with_findings())
        return [finding for path in files for finding in self.findings_in(path, wants_infos)]

    def check_now(self, path: str) -> list[Finding]:
        """Check a file that someone is waiting for.

        While many files are unread, the rules that need them all are skipped.
        """
        if path not in self.dirty:
            return self.findings_in(path)
        if self.store.unread < _READ_AT_ONCE or path not in self.store.files:
            return self.check(path)
        context = self.context(path)
        self.findings[path] = run_rules(
            context, [r for r in self._rules[context.entry.role_in_checks] if not r.needs_all]
        )
        return self.findings_in(path)

    def check(self, path: str) -> list[Finding]:
        with self.store.recording() as recorded:
            findings = self._run_rules(path)
        changed = self.dependencies.record(path, recorded)
        for stage in self.stages():
            if stage.follows_links and stage.dependencies:
                stage.invalidate(keys.changed_backlinks(changed))
        self.dirty.pop(path, None)
        self.fixable.pop(path, None)
        self.findings.pop(path, None)
        if findings:
            self.findings[path] = findings
        return self.findings_in(path)

    def _run_rules(self, path: str) -> list[Finding]:
        store = self.store
        if path in store.files:
            context = self.context(path)
            findings = run_rules(context, self._rules[context.entry.role_in_checks])
            if context.entry.role in LINKING_ROLES:
                store.depend_on_all(keys.link_to(target) for _, found in context.links for target in found.targets)
                cited = (resolve(store, path, link) for link in context.entry.citations)
                store.depend_on_all(keys.citation_of(target) for found in cited for target in found.targets)
            return findings
        if path in (self.listed or ()) and paths.is_markdown(path) and not store.owns(path):
            # The index leads an agent to read this file, though it is not one of the store's.
            return run_rules(self.context(path), [rule for rule in self._rules["log"] if rule.safety])
        if path == store.front_page and store.host.listing(store.root):
            rules = [rule for rule in self._rules["index"] if rule is RULES["store-structure"]]
            return run_rules(self.context(path), rules)
        return []

    def context(self, path: str) -> Context:
        entry, peers = self.store.entry(path), self.comparison.peers
        return Context(self.store, entry, self.now, self._is_listed, peers, self.linking_to, self._listed_parts)

    def _listed_parts(self) -> frozenset[str]:
        self.refresh_listing()
        self.store.depend_on(keys.LISTED_PARTS)
        if self._parts[0] is not self.listed:
            self._parts = self.listed, self._parts_of(self.listed or ())
        return self._parts[1]

    def _parts_of(self, listed: Iterable[str]) -> frozenset[str]:
        store = self.store
        return frozenset(part_of(store, path) for path in listed if store.layout.role(path) == "entry")

    def _is_listed(self, path: str) -> bool:
        self.refresh_listing()
        self.store.depend_on(keys.listed(path))
        return path in (self.listed or ())

    def refresh_listing(self) -> None:
        if not self.listing_is_stale:
            return
        with self.store.recording() as recorded:
            listed = listed_paths(self.store)
        self.dependencies.record(_LISTING, recorded)
        before, self.listed, self.listing_is_stale = self.listed, listed, False
        self.invalidate([keys.listed(path) for path in (listed ^ before if before is not None else ())])
        if before is not None and before != listed and self._parts_of(before) != self._parts_of(listed):
            self.invalidate([keys.LISTED_PARTS])
        changed = listed ^ (before or frozenset())
        self.dirty.update((path, None) for path in changed if path not in self.store.files and paths.is_markdown(path))

    def invalidate(self, changed: list[str] | set[str]) -> None:
        for stage in self.stages():
            stage.invalidate(changed)
        for dependent in self.dependencies.dependents_of(changed):
            if dependent == _LISTING:
                self.listing_is_stale = True
            else:
                self.dirty[dependent] = None


def _checked_files(store: Store) -> list[str]:
    """Its Markdown, and any other text that an agent imports. An empty store is checked on its front page."""
    imported = (path for path in store.settings.instructions if not paths.is_markdown(path))
    return [*store.documents(), *imported] or [store.front_page]

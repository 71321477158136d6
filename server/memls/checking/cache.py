"""The cache of a store's facts and findings. A warm start is an ordinary update from the state it holds."""

import marshal
from collections.abc import Collection
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple

from memls.checking.checker import Checker
from memls.checking.snapshot import Snapshot, plain_findings, store_wide_snapshot
from memls.model.entry import Entry, Facts, digest
from memls.model.layout import Layout
from memls.store import keys
from memls.store.store import Store
from memls.system.cache_files import read_checksummed, write_checksummed
from memls.system.cache_location import code_version, store_cache
from memls.system.disk import DiskHost
from memls.system.folders import FileSignature, signature
from memls.system.git.failures import has_failed
from memls.text import paths

FEWEST_FILES = 5
"""A store with fewer files gets no cache, because checking it is faster than keeping one."""

_SLOW_TO_PARSE = 10_000
"""The cache keeps the digest of a file this long, so that a buffer with the same text need not be parsed."""


class _Saved(NamedTuple):
    """A cache file: the Snapshot, what was left to do, and how to tell what has changed since."""

    snapshot: bytes
    dirty: list[str]
    store_wide_dirty: list[str]
    uncompared: list[str]
    without_fingerprint: list[str]
    fixable: dict[str, dict[tuple[str, int, int], bool]]
    listed: frozenset[str] | None
    listing_is_stale: bool
    with_secrets: list[str]
    """The files that are saved without their findings, and so are checked again."""
    withheld: list[str]
    """The files whose Facts hold a secret, and are left out. All that rests on them is checked again."""
    signatures: dict[str, FileSignature | None]
    digests: dict[str, str]
    files: list[str]
    unlistable: list[str]
    git: list[FileSignature | None] | None
    history: str | None
    now: str


class _Progress(NamedTuple):
    """How far a checker has come. While this stays the same, the cache is good enough."""

    revision: int
    files_left: list[int]
    files_with_known_fixes: int
    history: str | None
    today: date


class CheckCache:
    def __init__(self, host: DiskHost) -> None:
        self._host = host
        self._saved_states: dict[Checker, _Progress] = {}
        self._known_digests: dict[Layout, dict[str, str]] = {}

    def save(self, checkers: Collection[Checker]) -> None:
        """Write the state of each checker that has got further since it was last saved or loaded."""
        for checker in checkers:
            if checker.store.history:
                checker.store.history.save()
            if self._saved_states.get(checker) != _progress(checker) and _is_worth_caching(checker.store):
                write_checksummed(_file(checker.store), marshal.dumps(tuple(self._saved(checker))))
        self._saved_states = {checker: _progress(checker) for checker in checkers}

    def _saved(self, checker: Checker) -> _Saved:
        store, host = checker.store, self._host
        snapshot = _snapshot(checker)
        secret = [entry for entry in store.loaded_entries() if entry.secrets]
        withheld = [entry for entry in secret if entry.leaks_into(repr(entry.facts))]
        for entry in secret:
            _leave_out_secrets(snapshot, checker, entry)
        snapshot.facts.update((entry.path, tuple(_blank_facts(entry))) for entry in withheld)
        unsure = {*host.buffers, *host.unsettled}
        read = [*store.files, *store.outside_read]
        # What git failed to answer is asked again.
        is_history_unsure = store.history_state and store.history and not store.history.state
        return _Saved(
            snapshot=snapshot.packed(),
            dirty=list(checker.dirty),
            store_wide_dirty=list(checker.store_wide.dirty),
            uncompared=list(checker.comparison.dirty),
            without_fingerprint=list(checker.comparison.without_fingerprint),
            fixable=checker.fixable,
            listed=checker.listed,
            listing_is_stale=checker.listing_is_stale,
            with_secrets=[entry.path for entry in secret],
            withheld=[entry.path for entry in withheld],
            signatures={path: None if path in unsure else host.signatures.get(path) for path in read},
            digests=self._digests(store),
            files=list(store.files),
            unlistable=store.unlistable_folders(),
            git=None if has_failed(store.repository) else _git_state(store),
            history="" if is_history_unsure else store.history_state,
            now=checker.now.isoformat(),
        )

    def _digests(self, store: Store) -> dict[str, str]:
        """The digests of the long files. A cached one holds unless the file has been parsed since, or is gone."""
        parsed = {entry.path: entry for entry in store.loaded_entries()}
        known = self._known_digests.get(store.layout, {})
        kept = {path: known[path] for path in known if path in store.files and path not in parsed}
        slow = (entry for entry in parsed.values() if len(entry.text) >= _SLOW_TO_PARSE and entry.role != "source")
        return kept | {entry.path: digest(entry.text) for entry in slow if not entry.secrets}

    def load(self, store: Store, now: datetime) -> Checker | None:
        """A checker from the cache, with only the later changes left to check. None if the cache is of no use."""
        self._known_digests.pop(store.layout, None)
        data = read_checksummed(_file(store)) if _is_worth_caching(store) else None
        saved = _Saved._make(marshal.loads(data)) if data else None
        if saved is None or saved.unlistable != store.unlistable_folders() or datetime.fromisoformat(saved.now) > now:
            return None
        host, snapshot = self._host, Snapshot.unpack(saved.snapshot)
        present, signatures, digests, earlier = store.files, saved.signatures, saved.digests, dict.fromkeys(saved.files)
        known = snapshot.facts.keys() | (signatures.keys() - earlier)
        changed = {path for path in known if signatures[path] is None or signature(path) != signatures[path]}
        changed |= (present.keys() ^ earlier.keys()) | (host.buffers.keys() & known)
        is_as_saved = not changed
        changed.update(saved.withheld)
        as_cached = {path for path, text in host.buffers.items() if path in digests and digest(text) == digests[path]}
        changed -= as_cached & present.keys()
        if len(changed) > len(present) // 2:
            return None
        store.files = earlier
        snapshot.signatures = {path: signatures[path] for path in known - changed - as_cached - host.signatures.keys()}
        snapshot.outside_read = known - earlier.keys()
        checker = _resumed(store, saved)
        progress = _progress(checker)
        for part in (checker, checker.store_wide, checker.comparison):
            part.dirty.update(dict.fromkeys(saved.with_secrets))
        snapshot.merge_into(checker, host)
        self._known_digests[store.layout] = digests
        for path in sorted(changed):
            checker.file_changed(path, path in present if store.owns(path) else host.kind(path) is not None)
        store.forget_deleted()
        # A withheld file's old names are not cached, but every file that relied on them has asked for its Facts.
        checker.invalidate(list(map(keys.facts, saved.withheld)))
        has_git_changed, moved = saved.git != _git_state(store), list(store.locator.outdated(store.files))
        if store.layout.private_folder or has_git_changed:
            checker.invalidate([keys.GIT])
        checker.invalidate([keys.VAULT, keys.PROJECT_FILES, *map(keys.location, moved)])
        checker.set_time(now)
        # What is checked again after every load is no reason to write the cache again.
        if (is_as_saved or store.revision == 0) and not (has_git_changed or moved or saved.listing_is_stale):
            self._saved_states[checker] = progress._replace(revision=store.revision)
        return checker


def _progress(checker: Checker) -> _Progress:
    store, left = checker.store, [len(part.dirty) for part in (checker, checker.store_wide, checker.comparison)]
    return _Progress(store.revision, left, len(checker.fixable), store.history_state, checker.now.date())


def _file(store: Store) -> str:
    settings = store.settings._replace(accepted=frozenset())
    identity = (
        code_version(),
        store.layout,
        settings,
        sorted(store.settings.accepted),
        store.nested,
        store.repository,
    )
    return paths.join(store_cache(store.root), f"check-{digest(repr(identity))[:16]}")


def _is_worth_caching(store: Store) -> bool:
    return store.layout.is_store and len(store.files) >= FEWEST_FILES


def _git_state(store: Store) -> list[FileSignature | None]:
    """A value that changes with a commit, a checkout, or a change to the ignore rules in or above the store."""
    if store.repository is None:
        return []
    folders = sorted({*paths.ancestors(store.root), *map(paths.parent, store.files)})
    rules = [paths.join(folder, ".gitignore") for folder in folders if ".gitignore" in store.host.listing(folder)]
    own = [paths.join(store.repository, ".git", name) for name in ("logs/HEAD", "info/exclude")]
    return list(map(signature, (*own, *rules)))


def _snapshot(checker: Checker) -> Snapshot:
    store = checker.store
    return replace(
        store_wide_snapshot(checker),
        facts={path: tuple(facts) for path in store.files if (facts := store.known_facts(path))},
        anchors=dict(store.known_anchors),
        fingerprints={path: tuple(taken) for path, taken in checker.comparison.peers.fingerprints.items()},
        findings=plain_findings(checker.findings),
        dependencies=checker.dependencies.dump(),
    )


def _leave_out_secrets(snapshot: Snapshot, checker: Checker, entry: Entry) -> None:
    """A secret could be part of a heading or a link, so the file is saved without those, and always checked again."""
    findings = snapshot.findings, snapshot.store_wide_findings, snapshot.comparison_findings
    for part in (snapshot.anchors, *findings, snapshot.store_wide_dependencies, snapshot.comparison_dependencies):
        part.pop(entry.path, None)
    # These keys name files that exist, and a later run needs them to notice that a link has gone.
    snapshot.dependencies[entry.path] = checker.dependencies.dump_some(entry.path, keys.is_link)
    snapshot.path_lookups = {path: found for path, found in snapshot.path_lookups.items() if not entry.leaks_into(path)}


def _blank_facts(entry: Entry) -> Facts:
    facts = entry.facts
    blank = Facts(entry.role, trust=facts.trust, follows_convention=facts.follows_convention)
    return blank._replace(retired=facts.retired, is_hub=facts.is_hub)


def _resumed(store: Store, saved: _Saved) -> Checker:
    """A checker that has the same work left as the one that was saved."""
    checker = Checker(store, datetime.fromisoformat(saved.now))
    checker.dirty, checker.store_wide.dirty = dict.fromkeys(saved.dirty), dict.fromkeys(saved.store_wide_dirty)
    checker.comparison.dirty = dict.fromkeys(saved.uncompared)
    checker.comparison.without_fingerprint = dict.fromkeys(saved.without_fingerprint)
    checker.fixable, store.history_state = saved.fixable, saved.history
    checker.listed, checker.listing_is_stale = saved.listed, saved.listing_is_stale
    return checker

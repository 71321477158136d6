"""The cache of a store's facts and findings. A warm start is an ordinary update from the state it holds."""

import marshal
from datetime import datetime
from weakref import WeakKeyDictionary

from memls.checking.checker import Checker
from memls.checking.snapshot import Snapshot, restore_snapshot, take_snapshot
from memls.model.entry import digest
from memls.store import keys
from memls.store.store import Store
from memls.system.cache_files import read_checksummed, write_checksummed
from memls.system.cache_location import code_version, store_cache
from memls.system.disk import DiskHost, signature
from memls.system.git.failures import has_failed
from memls.text import paths

FEWEST_FILES = 5
"""A store with fewer files gets no cache, because checking it is faster than keeping one."""

_SLOW_TO_PARSE = 10_000
"""The cache keeps the digest of a file this long, so that a buffer with the same text need not be parsed."""


_known_digests: WeakKeyDictionary[Store, dict[str, str]] = WeakKeyDictionary()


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


def save(checker: Checker, host: DiskHost) -> None:
    store = checker.store
    if not _is_worth_caching(store):
        return
    snapshot = take_snapshot(checker)
    read = [*store.files, *store.outside_read]
    unsure = {*snapshot["withheld"], *host.buffers, *host.unsettled}
    snapshot["signatures"] = {path: None if path in unsure else host.signatures.get(path) for path in read}
    snapshot["digests"] = _digests(store)
    snapshot["files"], snapshot["now"] = list(store.files), checker.now.isoformat()
    snapshot["unlistable"], snapshot["git"] = store.unlistable_folders(), _git_state(store)
    # What git failed to answer is asked again.
    if has_failed(store.repository):
        snapshot["git"] = None
    if snapshot["history"] and store.history and not store.history.state:
        snapshot["history"] = ""
    write_checksummed(_file(store), marshal.dumps(snapshot))


def _git_state(store: Store) -> list[object]:
    """A value that changes with a commit, a checkout, or a change to the ignore rules in or above the store."""
    if store.repository is None:
        return []
    folders = sorted({*paths.ancestors(store.root), *map(paths.parent, store.files)})
    rules = [paths.join(folder, ".gitignore") for folder in folders if ".gitignore" in store.host.listing(folder)]
    own = [paths.join(store.repository, ".git", name) for name in ("logs/HEAD", "info/exclude")]
    return list(map(signature, (*own, *rules)))


def _digests(store: Store) -> dict[str, str]:
    """The digests of the long files. A cached one is still right unless the file has been parsed since, or is gone."""
    parsed = {entry.path: entry for entry in store.loaded_entries()}
    kept = {
        path: each for path, each in _known_digests.get(store, {}).items() if path in store.files and path not in parsed
    }
    slow = (entry for entry in parsed.values() if len(entry.text) >= _SLOW_TO_PARSE and entry.role != "source")
    return kept | {entry.path: digest(entry.text) for entry in slow if not entry.secrets}


def _read(store: Store) -> Snapshot | None:
    data = read_checksummed(_file(store))
    return marshal.loads(data) if data else None


def load(store: Store, host: DiskHost, now: datetime) -> Checker | None:
    """A checker restored from the cache, with only the later changes left to check. None if the cache is of no use."""
    snapshot = _read(store) if _is_worth_caching(store) else None
    if snapshot is None or snapshot["unlistable"] != store.unlistable_folders():
        return None
    if (then := datetime.fromisoformat(snapshot["now"])) > now:
        return None
    present, signatures, earlier = store.files, snapshot["signatures"], dict.fromkeys(snapshot["files"])
    known = snapshot["facts"].keys() | (signatures.keys() - earlier)
    changed = {path for path in known if signatures[path] is None or signature(path) != signatures[path]}
    changed |= (present.keys() ^ earlier.keys()) | (host.buffers.keys() & known)
    digests = snapshot["digests"]
    as_cached = {path for path, text in host.buffers.items() if path in digests and digest(text) == digests[path]}
    changed -= as_cached & present.keys()
    if len(changed) > len(present) // 2:
        return None
    store.files = earlier
    checker = Checker(store, then)
    restore_snapshot(checker, snapshot)
    host.signatures.update(
        (path, signatures[path]) for path in known - changed - as_cached if path not in host.signatures
    )
    _known_digests[store] = digests
    store.outside_read.update(known - store.files.keys())
    for path in sorted(changed):
        checker.file_changed(path, path in present if store.owns(path) else host.kind(path) is not None)
    store.forget_deleted()
    # A withheld file's old names are not cached, but every file that relied on them has recorded one of these keys.
    checker.invalidate([key for path in snapshot["withheld"] for key in (keys.facts(path), keys.location(path))])
    if store.layout.private_folder or snapshot["git"] != _git_state(store):
        checker.invalidate([keys.GIT])
    checker.invalidate([keys.VAULT, keys.PROJECT_FILES, *map(keys.location, store.locator.outdated(store.files))])
    checker.set_time(now)
    return checker

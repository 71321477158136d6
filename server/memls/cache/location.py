"""Where a store's caches live. All of it can be rebuilt from the Markdown."""

import os
import shutil
import sys
from collections.abc import Iterator
from functools import cache

import memls
from memls.files.folders import cache_folder, resolved
from memls.files.host import DiskHost, is_recent, signature
from memls.model.entry import digest
from memls.model.host import Host
from memls.store.store import Store
from memls.text import paths


def store_cache(root: str) -> str:
    return paths.join(cache_folder(), "stores", digest(resolved(root))[:16])


@cache
def code_version() -> str:
    """A string that changes with memls's own code, released or not, so that any change outdates the cache."""
    return digest(repr((memls.__version__, sys.version, sorted(_modules(os.path.dirname(memls.__file__))))))


def _modules(folder: str) -> Iterator[tuple[str, int, int]]:
    """The name, time and size of each module below `folder`. The hook waits for this, so no file is read."""
    with os.scandir(folder) as children:
        for child in children:
            if child.name.endswith(".py"):
                yield child.name, child.stat().st_mtime_ns, child.stat().st_size
            elif child.name != "__pycache__" and child.is_dir():
                yield from _modules(child.path)


def purge_caches() -> None:
    """Delete the caches of every store, since one that links to an erased note may hold its words too."""
    shutil.rmtree(paths.join(cache_folder(), "stores"), ignore_errors=True)


def version_of(host: Host, path: str) -> str:
    """A string that changes whenever the file's text does.

    It is empty where that cannot be promised, and the file then counts as changed.
    """
    if not isinstance(host, DiskHost) or path in host.buffers or path in host.unsettled:
        return ""
    known = host.signatures.get(path) or signature(path)
    return "" if known is None or is_recent(known) else repr(known)


def search_cache(store: Store) -> str:
    """A project's instruction files can have the same root as a store, and need an index of their own."""
    return store_cache(store.root) + ("" if store.layout.is_store else "/instructions")

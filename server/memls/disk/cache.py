"""Where a store's caches live. All of it can be rebuilt from the Markdown."""

import shutil
import time

from memls.disk.folders import cache_folder, resolved
from memls.disk.host import DiskHost, Signature, signature
from memls.model.entry import digest
from memls.store.store import Store
from memls.text import paths


def store_cache(root: str) -> str:
    return paths.join(cache_folder(), "stores", digest(resolved(root))[:16])


def purge_caches() -> None:
    """Of every store, since one that links here may hold the erased words too."""
    shutil.rmtree(paths.join(cache_folder(), "stores"), ignore_errors=True)


def version_of(store: Store, path: str) -> str:
    """Differs whenever the file's text does. Empty where that cannot be promised, so the file counts as changed."""
    host = store.host
    if not isinstance(host, DiskHost) or path in host.buffers:
        return ""
    known = host.signatures.get(path) or signature(path)
    return "" if known is None or is_recent(known) else repr(known)


def is_recent(known: Signature) -> bool:
    """A file written within a clock tick of being read could be written again without its times changing.

    Disks that keep whole seconds tick as slowly as every two; the others at least every 20 ms.
    """
    changed = max(known[:2])
    return time.time_ns() - changed < (2_100_000_000 if changed % 1_000_000_000 == 0 else 30_000_000)

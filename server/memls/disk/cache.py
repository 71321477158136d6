"""Where a store's caches live. All of it can be rebuilt from the Markdown."""

import shutil

from memls.disk.folders import cache_folder, resolved
from memls.model.entry import digest
from memls.text import paths


def store_cache(root: str) -> str:
    return paths.join(cache_folder(), "stores", digest(resolved(root))[:16])


def purge_caches() -> None:
    """Of every store, since one that links here may hold the erased words too."""
    shutil.rmtree(paths.join(cache_folder(), "stores"), ignore_errors=True)

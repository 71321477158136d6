"""What the keyword index and the vectors share: telling which notes have changed, and clearing away older forms."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from memls.store.store import Store
from memls.system.cache_location import code_version, store_cache, version_of
from memls.text import paths


def changed_versions(store: Store, wanted: Iterable[str], known: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each of the `wanted` Markdown files whose version is not the `known` one, with its version."""
    # Another release may withhold more, or cut the text elsewhere.
    release = code_version()[:8]
    for path in filter(paths.is_markdown, wanted):
        version = version_of(store.host, path)
        if not version or known.get(path) != release + version:
            yield path, release + version


def remove_other_forms(folder: str, kind: str, current: str) -> None:
    """Delete the files of this kind from other releases. Nothing updates them, so they would keep what is gone."""
    for name in os.listdir(folder):
        if name.startswith(kind) and not name.startswith(current):
            with suppress(OSError):
                os.remove(paths.join(folder, name))


def search_cache(store: Store) -> str:
    """A project's instruction files can have the same root as a store, and need an index of their own."""
    return store_cache(store.root) + ("" if store.layout.is_store else "/instructions")

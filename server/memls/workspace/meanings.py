"""What the `semantic` extra adds to a store's checks."""

import logging
from collections.abc import Callable

from memls.disk.caches import semantic
from memls.store.store import Store

Pairs = dict[str, dict[str, float]]


def meanings_task(store: Store, uses_cache: bool) -> Callable[[], Pairs] | None:
    """The work of finding entries that mean the same, fit for another thread. None if there is none to do."""
    if store.layout.links_only or store.settings.levels.get("duplicate") == "off" or not semantic.is_enabled():
        return None
    texts = semantic.texts_of(store)

    def task() -> Pairs:
        try:
            return semantic.alike(texts, uses_cache)
        except semantic.Unavailable as reason:
            logging.getLogger(__name__).warning("%s Comparing by words only.", reason)
            return {}

    return task

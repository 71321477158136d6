"""The warning, given once, that a store has no history but the journal."""

import os
from contextlib import suppress

from memls.model.entry import digest
from memls.store.repository import is_ignored
from memls.store.store import Store
from memls.system.folders import state_folder
from memls.text import paths


def first_warning(store: Store) -> list[str]:
    if store.repository and not is_ignored(store, store.front_page):
        return []
    marker = paths.join(state_folder(), "warned", digest(store.root)[:16])
    if os.path.exists(marker):
        return []
    with suppress(OSError):
        os.makedirs(paths.parent(marker), exist_ok=True)
        open(marker, "w").close()
    return ["This store is not under version control, so only undo in memls can restore text. See `git init`."]

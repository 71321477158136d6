"""Recording a large store's first versions without holding up an answer. The background process runs this module."""

import os
import sys
from contextlib import suppress

from memls.engine.history.observing import observe
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.record.database import RecordError, reading, writing
from memls.record.versions import TABLES

_LARGE = 1000
"""This many notes take half a second to record."""


def left_for_later(workspace: Workspace) -> list[str]:
    """The roots of the large stores that are new to the record.

    Each is named only once, so the next command records whatever the background process has not.
    """
    large = {store.root: store.layout.name for store in workspace.stores if len(store.files) >= _LARGE}
    if not large or os.environ.get("MEMLS_BACKGROUND") == "off":
        return []
    try:
        with reading(*TABLES) as database:
            new = large.keys() - {root for (root,) in database.execute("SELECT root FROM stores")}
        if new:
            with writing(*TABLES) as database:
                rows = [(root, large[root]) for root in new]
                database.executemany("INSERT OR IGNORE INTO stores VALUES (?, ?, 0, '')", rows)
    except RecordError:
        return []
    return sorted(new)


def record_in_background(folder: str, roots: list[str]) -> None:
    if roots:
        from memls.system.background import run_detached

        with suppress(OSError):
            run_detached("memls.engine.history.first_look", [folder, *roots])


if __name__ == "__main__":
    observe(Workspace(sys.argv[2:], WorkspaceOptions(uses_cache=False, working_folders=[sys.argv[1]])))

"""Recording a large store's first versions without holding up a check. The background process runs this module."""

import os
import sys
from contextlib import suppress

from memls.engine.history.observing import observe
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.record.database import RecordError, database_path, reading
from memls.record.versions import TABLES
from memls.system.folders import state_folder
from memls.text import paths

_LARGE = 1000
"""This many notes take half a second to record."""


def left_for_later(workspace: Workspace) -> list[str]:
    """The roots of the large stores that the record has never seen whole, if a background process can take them."""
    large = [store.root for store in workspace.stores if len(store.files) >= _LARGE]
    if not large or os.environ.get("MEMLS_BACKGROUND") == "off":
        return []
    folder = paths.parent(database_path())
    try:
        with reading(*TABLES) as database:
            seen = {root for (root,) in database.execute("SELECT root FROM stores WHERE first_seen")}
        os.makedirs(state_folder(), 0o700, exist_ok=True)
        os.makedirs(folder, 0o700, exist_ok=True)
    except (RecordError, OSError):
        return []
    # In the background, nobody would hear that the record cannot be written.
    return [root for root in large if root not in seen] if os.access(folder, os.W_OK) else []


def record_in_background(folder: str, targets: list[str]) -> None:
    from memls.system.background import run_detached

    with suppress(OSError):
        run_detached("memls.engine.history.first_look", [folder, *targets])


def _record(folder: str, targets: list[str]) -> None:
    from filelock import FileLock

    # A second check may start another process before the first is done.
    with FileLock(paths.join(paths.parent(database_path()), "first-look.lock")):
        observe(Workspace(targets, WorkspaceOptions(uses_cache=False, working_folders=[folder])))


if __name__ == "__main__":
    _record(sys.argv[1], sys.argv[2:])

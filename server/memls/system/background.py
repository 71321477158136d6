"""Running a module of memls in a process that outlives this one."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import partial


def run_detached(module: str, arguments: list[str], patience: float = 0) -> None:
    """Wait for it for at most `patience` seconds. Raises OSError if it cannot start."""
    # With either flag, no file of a project can stand in for a module.
    command = [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", module, *arguments]
    # An agent waits until a hook's pipes are closed, and Windows cannot delete a folder that a process works in.
    nowhere = subprocess.DEVNULL
    start = partial(subprocess.Popen, command, stdin=nowhere, stdout=nowhere, stderr=nowhere, cwd=os.path.abspath("/"))
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            process = start(creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # The agent's job lets no process go.
            process = start(creationflags=flags)
    else:
        process = start(start_new_session=True)
    with suppress(subprocess.TimeoutExpired):
        process.wait(patience)

"""Waiting for a file that another program holds open. Windows lets nobody replace, rename or delete one."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")

_PAUSE_SECONDS = 0.02


def may_be_held(error: OSError) -> bool:
    return os.name == "nt" and isinstance(error, PermissionError)


def patiently(step: Callable[[], _Result], seconds: float = 2) -> _Result:
    """Repeat `step` until the file is free. An editor, an indexer or a virus scanner soon lets go."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return step()
        except OSError as error:
            if not may_be_held(error) or time.monotonic() > deadline:
                raise
        time.sleep(_PAUSE_SECONDS)

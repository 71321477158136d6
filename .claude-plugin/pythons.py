"""The Pythons that could hold memls. The launcher has already taken the project's folders out of PATH."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# The Python of an environment that is about to be replaced must not be the one that builds the next.
OWN = getattr(sys, "_base_executable", sys.executable)

_NAMES = ("python3", "python", "python3.[0-9][0-9]")
_IDENTIFY = "import sys; assert sys.version_info >= (3, 11); print(ascii((sys.base_prefix, sys.version)))"
_MOST_SECONDS = 60


def working_pythons() -> Iterator[str]:
    """Each install once, under the first name that starts it."""
    seen = set()
    for python in _candidates():
        identity = _output(python, "-I", "-c", _IDENTIFY)
        if identity and identity not in seen:
            seen.add(identity)
            yield python


def _candidates() -> Iterator[str]:
    folders = [Path(folder) for folder in os.get_exec_path() if os.path.isabs(folder)]
    for name in _NAMES:
        pattern = f"{name}.exe" if os.name == "nt" else name
        for folder in folders:
            yield from sorted(map(str, folder.glob(pattern)), reverse=True)
    # The installers for Windows leave PATH alone, and tell only this launcher.
    for launcher in (folder / "py.exe" for folder in folders if os.name == "nt"):
        yield from re.findall(r"[A-Za-z]:\\.*\.exe", _output(str(launcher), "-0p"))
    yield OWN


def _output(*command: str) -> str:
    """Nothing, if it fails."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_MOST_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace")

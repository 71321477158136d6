"""Finding out whether a program starts."""

import os
import subprocess

_MOST_SECONDS = 30


def failure_to_start(*command: str) -> str:
    """Why the program cannot give its version, or nothing if it can."""
    try:
        done = subprocess.run(
            [*command, "--version"],
            # A launcher, such as pyenv's, takes orders from the folder that it starts in.
            cwd=os.path.abspath("/"),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"It gave no answer in {_MOST_SECONDS} seconds"
    except OSError as error:
        return error.strerror or str(error)
    if not done.returncode:
        return ""
    lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
    return lines[-1].rstrip(".") if lines else f"It ended with status {done.returncode}"

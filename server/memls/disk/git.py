"""The few things memls asks of git."""

import os
import subprocess
from collections.abc import Sequence

from memls.text import paths

# Set inside a git hook, where they would send our commands to the hook's repository.
_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")

# A repository's own configuration is untrusted, and could otherwise name a program to run.
_INERT = ("-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "--literal-pathspecs")


def git(repository: str, *arguments: str, given: str = "") -> subprocess.CompletedProcess[str] | None:
    """None where git is not installed or does not answer."""
    inert = _INERT[:-1] if arguments[0] == "check-ignore" else _INERT
    try:
        return subprocess.run(
            ["git", "-C", repository, *inert, *arguments],
            input=given,
            env={name: value for name, value in os.environ.items() if name not in _ANOTHER_REPOSITORY},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=30,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None


def ignores(repository: str, path: str) -> bool:
    """True also when git cannot say, so that doubt raises no alarm."""
    answer = git(repository, "check-ignore", "--quiet", "--no-index", "--", path)
    return answer is None or answer.returncode != 1


def committed(repository: str, files: Sequence[str]) -> set[str]:
    held = git(repository, "ls-tree", "-r", "-z", "--name-only", "HEAD")
    changed = git(repository, "diff", "-z", "--name-only", "--no-ext-diff", "--no-renames", "HEAD")
    if held is None or changed is None or held.returncode or changed.returncode:
        return set()
    names = set(held.stdout.split("\0")) - set(changed.stdout.split("\0"))
    return {path for path in files if paths.relative(path, repository) in names}

"""The few things memls asks of git. A repository's own configuration is untrusted, so no program that it names runs."""

import os
import re
import subprocess
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from memls.text import paths
from memls.text.lines import BOM
from memls.text.patterns import regex

# Git sets these inside a hook, where they would send our commands to the hook's repository.
_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_INERT = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    "protocol.allow": "never",
    "diff.ignoreSubmodules": "all",
}
_PROGRAM_KEYS = r"^(filter\..*\.(clean|smudge|process|required)|gpg\.(.*\.)?program|gpg\.ssh\.defaultkeycommand)$"
_READS_WORK_TREE = ("status", "diff", "add", "commit", "grep")
_BLAMED_LINE = regex(
    r"^author-time (?P<time>\d{1,10})\nauthor-tz (?P<sign>[+-])(?P<hours>\d\d)(?P<minutes>\d\d)"
    r"(?P<rest>\n(?:[^\t\n].*\n)*)\t(?P<text>.*)",
    re.MULTILINE,
)
_UNFINISHED = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or revert",
    "BISECT_LOG": "a bisect",
}


def git(repository: str, *arguments: str, given: str = "") -> subprocess.CompletedProcess[str] | None:
    """Run a git command. Returns None if git is not installed or does not answer."""
    programs = own_programs(repository) if arguments[0] in _READS_WORK_TREE else []
    return _run(repository, arguments, _INERT | dict.fromkeys(programs, ""), given)


def output(repository: str, *arguments: str, given: str = "") -> str:
    """What the command prints, or nothing if it fails."""
    answer = git(repository, *arguments, given=given)
    return answer.stdout if answer and not answer.returncode else ""


def output_bytes(repository: str, *arguments: str, given: str = "") -> bytes:
    """Like `output`, for a command that prints files as they are and does not read the work tree."""
    answer = _run_for_bytes(repository, arguments, _INERT, given)
    return answer.stdout if answer and not answer.returncode else b""


def _run(
    repository: str, arguments: Sequence[str], settings: dict[str, str], given: str = ""
) -> subprocess.CompletedProcess[str] | None:
    if (answer := _run_for_bytes(repository, arguments, settings, given)) is None:
        return None
    stdout, stderr = (each.decode(errors="replace") for each in (answer.stdout, answer.stderr))
    return subprocess.CompletedProcess(answer.args, answer.returncode, stdout, stderr)


def _run_for_bytes(
    repository: str, arguments: Sequence[str], settings: dict[str, str], given: str
) -> subprocess.CompletedProcess[bytes] | None:
    environment = {name: value for name, value in os.environ.items() if name not in _ANOTHER_REPOSITORY}
    # Settings go through the environment, because `-c` cannot spell a key that holds `=`.
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(settings.items(), first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    environment |= {"GIT_CONFIG_COUNT": str(first + len(settings)), "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
    literal = [] if arguments[0] == "check-ignore" else ["--literal-pathspecs"]
    try:
        return subprocess.run(
            ["git", "-C", repository, *literal, *arguments],
            input=given.encode(errors="replace"),
            env=environment,
            capture_output=True,
            timeout=30,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None


def own_programs(repository: str) -> list[str]:
    """The keys by which the repository's own configuration would have git run a filter or a signing program."""
    found = output(repository, "config", "-z", "--show-scope", "--name-only", "--get-regexp", _PROGRAM_KEYS).split("\0")
    return [key for scope, key in zip(found[::2], found[1::2], strict=False) if scope in ("local", "worktree")]


def commit_obstacle(repository: str) -> str:
    """Why memls must not commit here now. Empty if it may."""
    folder = output(repository, "rev-parse", "--absolute-git-dir").strip()
    for name, operation in _UNFINISHED.items():
        if os.path.exists(os.path.join(folder, name)):
            return f"{operation} is under way"
    if not output(repository, "symbolic-ref", "--quiet", "HEAD"):
        return "the repository is on a detached head"
    if own_programs(repository):
        return "the repository has a filter or a signing program of its own, which memls does not run"
    hooks = _run(repository, ["rev-parse", "--git-path", "hooks"], {})
    for name in ("pre-commit", "commit-msg"):
        if hooks and os.access(os.path.join(repository, hooks.stdout.strip(), name), os.X_OK):
            return f"the repository has a {name} hook, which memls neither runs nor bypasses"
    return ""


def ignored(repository: str, files: Sequence[str]) -> set[str]:
    names = {"./" + paths.relative(path, repository): path for path in files}
    found = output(repository, "check-ignore", "--no-index", "-z", "--stdin", given="\0".join(names))
    return {names[name] for name in found.split("\0") if name in names}


def files_ever_under(repository: str, folder: str) -> set[str]:
    """Each file that a commit has added under `folder`, whether or not it still exists."""
    log = ("log", "--diff-filter=A", "--no-renames", "--name-only", "--format=", "-z")
    return set(output(repository, *log, "--", folder).split("\0")) - {""}


def line_dates(repository: str, path: str) -> dict[str, date]:
    """The day on which each committed line of a file was written, in its author's zone, by the line's stripped text."""
    # Blaming a commit and not the work tree runs none of the repository's filters.
    blame = output(repository, "blame", "--line-porcelain", "--no-textconv", "--no-root", "-w", "HEAD", "--", path)
    is_shallow = output(repository, "rev-parse", "--is-shallow-repository").strip() == "true"
    dates: dict[str, date] = {}
    for line in _BLAMED_LINE.finditer(blame):
        # A shallow clone gives all older lines to its first commit.
        if not (is_shallow and "\nboundary\n" in line["rest"]):
            zone = timedelta(hours=int(line["sign"] + line["hours"]), minutes=int(line["sign"] + line["minutes"]))
            day = (datetime.fromtimestamp(int(line["time"]), UTC) + zone).date()
            dates.setdefault(line["text"].lstrip(BOM).strip(), day)
    return dates


def tracks(repository: str, path: str) -> bool:
    """Whether git's index holds this file, or any file in this folder."""
    return bool(output(repository, "ls-files", "--", path))


def committed(repository: str, files: Sequence[str]) -> set[str]:
    held = git(repository, "ls-tree", "-r", "-z", "--name-only", "HEAD")
    changed = git(repository, "diff", "-z", "--name-only", "--no-ext-diff", "--no-renames", "HEAD")
    if held is None or changed is None or held.returncode or changed.returncode:
        return set()
    names = set(held.stdout.split("\0")) - set(changed.stdout.split("\0"))
    return {path for path in files if paths.relative(path, repository) in names}

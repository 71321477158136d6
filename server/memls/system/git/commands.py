"""The few things memls asks of git. A repository's own configuration is untrusted, so no program that it names runs.

Plumbing commands ignore most configuration. `status`, `diff`, `blame` and `grep` have no plumbing that would do, so
flags and `_SETTINGS` fix whatever a setting could change in them.
"""

import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

from memls.system.folders import FileSignature, is_recent, signature
from memls.system.git.failures import GitFailure
from memls.system.git.program import environment_for, git_program
from memls.text import paths
from memls.text.patterns import regex

TIME_LIMIT_SECONDS = 30
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "diff.autoRefreshIndex": "true",
    "diff.ignoreSubmodules": "all",
    "diff.indentHeuristic": "true",
    "diff.orderFile": os.devnull,
    "diff.renameLimit": "1000",
    "gc.auto": "0",
    "i18n.logOutputEncoding": "UTF-8",
    "mailmap.file": os.devnull,
    "maintenance.auto": "false",
    "protocol.allow": "never",
    "safe.bareRepository": "explicit",
    "status.renameLimit": "1000",
    "submodule.recurse": "false",
}
_PROGRAM_KEYS = (
    r"^(filter\..*\.(clean|smudge|process|required)|hook\..*\.(command|event)"
    r"|gpg\.(.*\.)?program|gpg\.ssh\.defaultkeycommand)$"
)
_FILE_KEYS = r"^core\.(excludesfile|attributesfile)$"
_INCLUDING_KEYS = r"^(include(if)?\.|extensions\.worktreeconfig$)"
_READS_WORK_TREE = ("status", "diff", "add", "commit", "grep", "blame", "check-ignore", "ls-files")
_LONE_SURROGATE = regex("[\ud800-\udc7f\udd00-\udfff]")
"""Those that stand for no byte of a file's name, and so cannot be encoded."""
_UNFINISHED = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or revert",
    "BISECT_LOG": "a bisect",
}

_plain_configurations: dict[str, FileSignature] = {}
"""The configuration files that have none of those keys. Asking git again would double the wait at each broken link."""


def required(repository: str, *arguments: str, given: str = "") -> str:
    """What a git command prints. Raises GitFailure, except for status 1 with no complaint, which means "none"."""
    return _text(required_bytes(repository, *arguments, given=given))


def required_bytes(repository: str, *arguments: str, given: str = "") -> bytes:
    answer = _run(repository, arguments, _settings_for(repository, arguments), given)
    if answer.returncode and (answer.returncode != 1 or re.search(b"(?m)^(error|fatal):", answer.stderr)):
        raise GitFailure.reported(repository, _text(answer.stderr))
    return answer.stdout


def git(repository: str, *arguments: str, given: str = "") -> subprocess.CompletedProcess[str] | None:
    """Run a git command that may well fail. Returns None if git is not installed or does not answer."""
    try:
        answer = _run(repository, arguments, _settings_for(repository, arguments), given)
    except GitFailure:
        return None
    return subprocess.CompletedProcess(answer.args, answer.returncode, _text(answer.stdout), _text(answer.stderr))


def output(repository: str, *arguments: str, given: str = "") -> str:
    """What a command that may well fail prints, or nothing if it does."""
    answer = git(repository, *arguments, given=given)
    return answer.stdout if answer and not answer.returncode else ""


def started(repository: str, *arguments: str) -> subprocess.Popen[bytes]:
    """A git command that answers each line as it is given. The caller must end it."""
    return subprocess.Popen(
        [_program(repository), "-C", repository, *arguments],
        env=environment_for(repository, _settings_for(repository, arguments)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _program(repository: str) -> str:
    if (program := git_program(repository)) is None:
        raise GitFailure(repository, "git is not on the PATH, outside the project", "Install git, or add its folder.")
    return program


def _text(printed: bytes) -> str:
    # A name that is not UTF-8 must go back to git as it came.
    return printed.decode(errors="surrogateescape")


def _settings_for(repository: str, arguments: Sequence[str]) -> dict[str, str]:
    if not any(argument in _READS_WORK_TREE for argument in arguments):
        return _SETTINGS
    known = signature(paths.join(repository, ".git", "config"))
    if known and _plain_configurations.get(repository) == known:
        return _SETTINGS
    own = _own_keys(repository, f"{_PROGRAM_KEYS}|{_FILE_KEYS}|{_INCLUDING_KEYS}")
    if known and not own and not is_recent(known):
        _plain_configurations[repository] = known
    return _SETTINGS | {key: "" for key in own if not re.match(_INCLUDING_KEYS, key)}


def _run(
    repository: str, arguments: Sequence[str], settings: dict[str, str], given: str = ""
) -> subprocess.CompletedProcess[bytes]:
    program = _program(repository)
    literal = [] if "check-ignore" in arguments else ["--literal-pathspecs"]
    try:
        return subprocess.run(
            [program, "-C", repository, *literal, *arguments],
            input=_LONE_SURROGATE.sub("?", given).encode(errors="surrogateescape"),
            env=environment_for(repository, settings),
            capture_output=True,
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        cause = f"git did not answer within {TIME_LIMIT_SECONDS} seconds"
        raise GitFailure(repository, cause, "memls tries again next time, and `git gc` may speed it up.") from None
    except OSError as error:
        raise GitFailure(repository, f"{program} does not start ({error.strerror})", "Install git again.") from None


def _own_keys(repository: str, pattern: str) -> list[str]:
    """The keys of this form that the repository's own configuration sets, or a file that it includes."""
    found = required(repository, "config", "-z", "--show-scope", "--name-only", "--get-regexp", pattern).split("\0")
    return [key for scope, key in zip(found[::2], found[1::2], strict=False) if scope in ("local", "worktree")]


def commit_obstacle(repository: str) -> str:
    """Why memls must not commit here now. Empty if it may."""
    try:
        return _obstacle(repository)
    except GitFailure as failure:
        return str(failure).removesuffix(".")


def _obstacle(repository: str) -> str:
    folder = required(repository, "rev-parse", "--absolute-git-dir").strip()
    if not _belongs_to(repository, folder):
        return f"its .git leads to {folder}, which does not name this folder as its `core.worktree`"
    for name, operation in _UNFINISHED.items():
        if os.path.exists(os.path.join(folder, name)):
            return f"{operation} is under way"
    if not required(repository, "symbolic-ref", "--quiet", "HEAD"):
        return "the repository is on a detached head"
    if _own_keys(repository, _PROGRAM_KEYS):
        return "the repository has a filter or a signing program of its own, which memls does not run"
    hooks = _text(_run(repository, ["rev-parse", "--git-path", "hooks"], {}).stdout).strip()
    for name in ("pre-commit", "commit-msg"):
        if os.access(os.path.join(repository, hooks, name), os.X_OK):
            return f"the repository has a {name} hook, which memls neither runs nor bypasses"
    return ""


def _belongs_to(repository: str, git_folder: str) -> bool:
    """Whether git's folder is the repository's own, or points back to it as that of a submodule or worktree does."""
    top, back_link = os.path.realpath(repository), os.path.join(git_folder, "gitdir")
    shared = os.path.join(repository, required(repository, "rev-parse", "--git-common-dir").strip())
    own = os.path.join(top, ".git")
    if os.path.realpath(git_folder) == own:
        return os.path.realpath(shared) == own
    if os.path.isfile(back_link) and os.path.realpath(shared) == os.path.realpath(f"{git_folder}/../.."):
        with open(back_link, "rb") as file:
            return os.path.realpath(os.path.join(git_folder, _text(file.read()).strip())) == own
    named = required(repository, "config", "--local", "core.worktree").strip()
    is_whole = os.path.realpath(shared) == os.path.realpath(git_folder)
    return is_whole and bool(named) and os.path.realpath(os.path.join(git_folder, named)) == top


def ignored(repository: str, files: Sequence[str], *, by_user_too: bool = True) -> set[str]:
    """The paths among `files` that git ignores. Without `by_user_too`, the user's global ignore file does not count."""
    names = {"./" + paths.relative(path, repository): path for path in files}
    command = ("check-ignore", "--no-index", "-z", "--stdin")
    # git gives up at a path beyond a symlink, which no rule can ignore either.
    has_link = cache(partial(_has_link, repository))
    asked = (name for name in names if "\0" not in name and not has_link(name.rpartition("/")[0]))
    with suppress(GitFailure):
        found = required(
            repository, *(() if by_user_too else ("-c", "core.excludesFile=")), *command, given="\0".join(asked)
        )
        return {names[name] for name in found.split("\0") if name in names}
    return set()


def _has_link(repository: str, folder: str) -> bool:
    steps = folder.split("/")[1:]
    return any(os.path.islink(os.path.join(repository, *steps[:depth])) for depth in range(1, len(steps) + 1))


def files_ever_under(repository: str, folder: str) -> set[str]:
    """Each file that a commit has added under `folder`, whether or not it still exists."""
    added = ("diff-tree", "--stdin", "--root", "-r", "--no-commit-id", "--diff-filter=A", "--name-only", "-z")
    with suppress(GitFailure):
        commits = required(repository, "rev-list", "--ignore-missing", "HEAD", "--", folder)
        return set(required(repository, *added, "--", folder, given=commits).split("\0")) - {""}
    return set()


def tracks(repository: str, path: str) -> bool:
    """Whether git's index holds this file, or any file in this folder."""
    with suppress(GitFailure):
        return bool(required(repository, "ls-files", "--", path))
    return False


def committed(repository: str, files: Sequence[str]) -> set[str]:
    with suppress(GitFailure):
        held = output(repository, "ls-tree", "-r", "-z", "--name-only", "HEAD").split("\0")
        # On macOS, git joins the accents that a name on the disk keeps apart.
        names = set(map(paths.nfc, set(held) - uncommitted_files(repository)))
        return {path for path in files if paths.nfc(paths.relative(path, repository)) in names}
    return set()


def status(repository: str, *flags: str) -> list[str]:
    """The rows of `git status`. Submodules are left out, since git would run there with their configuration."""
    command = ("status", "--porcelain", "-z", "--no-branch", "--ignore-submodules=all")
    return required(repository, *command, *flags).split("\0")[:-1]


def uncommitted_files(repository: str) -> set[str]:
    """The tracked files that differ from the last commit."""
    return {row[3:] for row in status(repository, "--untracked-files=no", "--no-renames")}

"""What git knows of the past of notes: which it holds, their commits, and who wrote each line."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memls.system.git.commands import ignored, output, required
from memls.system.git.commits import head_of
from memls.system.git.line_ages import blamed_lines
from memls.text import paths

_MOST_COMMITS = 5000
_MOST_NAMED = 100
_RAW = ("--raw", "--no-abbrev", "-z", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all")


class Authored(NamedTuple):
    """A commit. Its id is empty for what is not committed."""

    id: str = ""
    time: int = 0
    committed: int = 0
    author: str = ""
    subject: str = ""


class NoteChange(NamedTuple):
    commit: Authored
    letter: str
    """A, D, M or R, as git gives it."""
    path: str
    old_path: str
    old_blob: str
    new_blob: str


def _names(repository: str, places: Sequence[str]) -> list[str]:
    return [paths.relative(place, repository) for place in places if paths.within(place, repository)]


def held_by_git(repository: str, root: str, files: Sequence[str]) -> set[str]:
    """The paths among `files`, which lie in `root`, that the last commit has."""
    names = _names(repository, files if len(files) <= _MOST_NAMED else [root])
    listed = output(repository, "ls-tree", "-r", "-z", "--name-only", "HEAD", "--", *names) if names else ""
    return {paths.join(repository, name) for name in listed.split("\0")[:-1]}.intersection(files)


def was_committed_since(repository: str, path: str, seconds: int) -> bool:
    """Whether any branch has got the file since then, and git does not ignore it now."""
    names = _names(repository, [path])
    commit = output(repository, "rev-list", "--all", "-1", f"--max-age={seconds}", "--", *names) if names else ""
    return bool(commit) and not ignored(repository, [path])


def commit_at(repository: str, head: str, seconds: int) -> str:
    """The commit that `head`'s branch had then. Empty if it had none."""
    return output(repository, "rev-list", "--first-parent", "-1", f"--min-age={seconds}", head, "--").strip()


def note_changes(repository: str, places: Sequence[str]) -> list[NoteChange]:
    """The changes to these files and folders, the newest first, with the uncommitted ones. Raises GitFailure."""
    names = _names(repository, places)
    if not names or not head_of(repository)[0]:
        return []
    flags = ("--no-merges", "--date-order", f"--max-count={_MOST_COMMITS}", "--format=%H%x00%at%x00%ct%x00%an%x00%s")
    rows = (row.split("\0") for row in required(repository, "rev-list", *flags, "HEAD", "--", *names).split("\n")[1::2])
    commits = {row[0]: Authored(row[0], int(row[1] or 0), int(row[2] or 0), row[3], row[4]) for row in rows}
    given = "".join(f"{commit}\n" for commit in commits)
    listed = required(repository, "diff", *_RAW, "--no-relative", "HEAD", "--", *names)
    listed += required(repository, "diff-tree", "--stdin", "--root", "-r", *_RAW, "--", *names, given=given)
    return list(_changes(repository, iter(listed.split("\0")[:-1]), commits))


def _changes(repository: str, fields: Iterator[str], commits: dict[str, Authored]) -> Iterator[NoteChange]:
    commit = Authored()
    for field in fields:
        if not field.startswith(":"):
            commit = commits[field]
            continue
        old_mode, new_mode, old, new, status = field[1:].split()
        first = paths.join(repository, next(fields))
        path, old_path = (paths.join(repository, next(fields)), first) if status[0] == "R" else (first, "")
        if not commit.id and status == "D" and os.path.lexists(path):
            continue  # It has only left git's index.
        # A symlink's blob is no text of a note, and a change of mode is no change to one.
        if {old_mode[:3], new_mode[:3]} <= {"100", "000"} and (old != new or old_path):
            yield NoteChange(commit, status[0], path, old_path, old, new)


def line_commits(repository: str, path: str) -> tuple[str, list[Authored]]:
    """The file's text in the last commit, and the commit that wrote each of its lines."""
    name = paths.relative(path, repository)
    lines = (
        Authored(commit, int(about.get("author-time") or 0), 0, about.get("author", ""), about.get("summary", ""))
        for commit, about in blamed_lines(repository, "HEAD", name)
    )
    return output(repository, "cat-file", "blob", f"HEAD:{name}"), list(lines)

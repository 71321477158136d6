"""A record of the files that a repository has, and of those that it has lost. It reads no file's content."""

import marshal
from collections.abc import Collection, Sequence
from typing import Self

from memls.drift.code_names import is_code
from memls.system.git.commits import Commit

MISSING = "missing"
"""Stands for a blob that the repository does not hold, as in a partial clone."""
ON_DISK = "disk:"
"""With a path after it, this stands for the blob of a file that is not committed."""


class Ledger:
    def __init__(self) -> None:
        self.commits: list[tuple[str, str]] = []
        """The id and the day of each commit that was recorded. The other tables refer to a commit by its place here."""
        self.files: set[str] = set()
        self.lost_files: dict[str, int] = {}
        """For each path that is gone, the commit that took it."""
        self.returned_files: dict[str, int] = {}
        """For each path that was lost and then used again, the last commit that brought it back."""
        self.adding_commits: set[int] = set()
        """The commits that added a file. No other can have renamed one."""
        self.incomplete_commits: set[str] = set()
        """The commits for which the repository had no content for some change, as in a partial clone."""
        self.changes: dict[str, list[int]] = {}
        """For each path, the commits that added, changed or deleted it."""
        self.blobs: dict[str, list[str]] = {}
        """For each code file, the blob that each of those commits left. It is empty for a deletion."""

    def dump(self) -> bytes:
        return marshal.dumps(vars(self))

    @classmethod
    def load(cls, dumped: bytes) -> Self:
        ledger = cls()
        vars(ledger).update(marshal.loads(dumped))
        return ledger

    def record(self, commits: Sequence[Commit], missing: Collection[str] = ()) -> None:
        """Add the next commits. `missing` are the blobs that the repository lacks."""
        for number, commit in enumerate(commits, len(self.commits)):
            self.commits.append((commit.id, commit.day))
            for path, old, new in commit.changes:
                if path in self.blobs or (path not in self.changes and is_code(path)):
                    self.blobs.setdefault(path, []).append(MISSING if new in missing else new)
                self.changes.setdefault(path, []).append(number)
                if old in missing or new in missing:
                    self.incomplete_commits.add(commit.id)
                if not old:
                    self.adding_commits.add(number)
                if new:
                    self.files.add(path)
                    if self.lost_files.pop(path, None) is not None:
                        self.returned_files[path] = number
                elif old:
                    self.files.discard(path)
                    self.lost_files[path] = number

"""What git's history says about the code that a note cites."""

from datetime import date
from typing import Literal, NamedTuple, Protocol

CitedKind = Literal["file", "name", "script"]


class Loss(NamedTuple):
    """How a file, a name or a script left the repository."""

    commit: str
    """The commit's short id, or empty for a change that is not committed."""
    day: str
    old_path: str = ""
    """For a file, its whole path from the repository's root."""
    new_path: str = ""
    """Where the file is now, if git saw a rename."""
    is_doubtful: bool = False
    """Whether git may have paired that file with the wrong one."""


class LineAge(NamedTuple):
    """When a line was written. Without a commit, it is not committed or git cannot tell."""

    commit: str = ""
    day: date | None = None
    """None also for a line that is older than a shallow clone's history."""


class FileChanges(NamedTuple):
    """How many commits have changed a file."""

    path: str
    since_note: int
    in_all: int


class History(Protocol):
    @property
    def repository(self) -> str: ...

    @property
    def state(self) -> str:
        """A string that changes whenever an answer may."""

    @property
    def gap(self) -> str:
        """Why commits are lacking, in words that follow "the repository". Empty if none are."""

    def loss_of(self, kind: CitedKind, cited: str) -> Loss | None:
        """None for what the repository still has, and for what it never had."""

    def has_file(self, cited: str) -> bool:
        """Whether the path of some file is `cited`, or ends with it."""

    def may_have_lost(self, path: str) -> bool:
        """Whether the repository had a file at exactly this path, or git cannot say."""

    def renamed_since(self, old: str, note: str, text: str, offset: int) -> list[str]:
        """Each path that the file at `old` has had since the line at `offset` of a note was written.

        Empty unless every step is a committed rename, beyond doubt, and later than the line.
        """

    def changes_of(self, cited: str, note: str, written: date | None) -> FileChanges | None:
        """For the one file that `cited` can mean. `written` dates a note that git does not hold."""

    def load(self) -> None:
        """Do all the slow work now, so that no later question waits."""

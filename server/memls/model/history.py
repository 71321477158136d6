"""What git's history says about the code that a note cites."""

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


class History(Protocol):
    @property
    def repository(self) -> str: ...

    @property
    def state(self) -> str:
        """A string that changes whenever an answer may."""

    @property
    def gap(self) -> str:
        """Why the history is not whole, in words that follow "the repository". Empty if it is."""

    def loss_of(self, kind: CitedKind, cited: str) -> Loss | None:
        """None for what the repository still has, and for what it never had."""

    def has_file(self, cited: str) -> bool:
        """Whether the path of some file is `cited`, or ends with it."""

    def load(self) -> None:
        """Do all the slow work now, so that no later question waits."""

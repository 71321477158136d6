"""What git's history says about the code that a note cites."""

from collections.abc import Callable, Collection, Iterator
from datetime import date
from typing import Any, NamedTuple, Protocol, TypeVar

AnswerT = TypeVar("AnswerT")


class Loss(NamedTuple):
    """How the code stopped being as a note says."""

    commit: str
    """Empty for a change that is not committed."""
    day: str
    old_path: str
    """The file or folder that was lost, or that held what was. It is a whole path from the repository's root."""
    new: str = ""
    """The path, name or value that the code has instead, if it has one."""
    place: str = ""
    """Where the code has that name or value, as `PATH:LINE`."""
    is_doubtful: bool = False
    """Whether git may have paired a renamed file with the wrong one."""


class FileVersion(NamedTuple):
    """A file as one change left it. Its text is empty if the change deleted it, or if it cannot be read."""

    commit: str
    """Empty for a change that is not committed."""
    day: str
    text: str


class LineAge(NamedTuple):
    """When a line was written. Without a commit, it is not committed or git cannot tell."""

    commit: str = ""
    day: date | None = None
    """None also for a line that is older than a shallow clone's history."""
    is_uncommitted: bool = False
    is_by_clock: bool = False
    """Whether git does not hold the note. The commit is then only the one that the project had at the line's time."""


class History(Protocol):
    """A `path` is whole, from the repository's root. What is `cited` may be only the end of one."""

    @property
    def repository(self) -> str: ...

    @property
    def state(self) -> str:
        """A string that changes whenever an answer may."""

    @property
    def gap(self) -> str:
        """Why commits are lacking, in words that follow "the repository". Empty if none are."""

    @property
    def head(self) -> str:
        """The last commit, or nothing if there is none."""

    def load(self) -> None:
        """Do the slow work that all questions share now, so that no later one waits for it."""

    def remembered(self, question: tuple[object, ...], find: Callable[[], AnswerT]) -> AnswerT:
        """An answer that rests only on the commit which `question` starts with. It is plain values, and no secret."""

    @property
    def answers(self) -> dict[int, Any]:
        """Those that are remembered, by a digest of the question. A worker process hands its own to its parent."""

    def save(self) -> None:
        """Keep those answers for later runs."""

    # Today's code

    @property
    def files(self) -> Collection[str]:
        """The files that git holds, and the new ones that it does not ignore."""

    def files_ending(self, cited: str) -> list[str]: ...

    def has_path(self, cited: str) -> bool:
        """Whether it is a file or a folder. One that git has come to ignore counts, since the author may have it."""

    def files_with(self, words: str, commit: str = "") -> list[str]:
        """The code files that hold these whole words, today or at a commit. One with only a comment may be left out."""

    def file_has(self, path: str, word: str) -> bool:
        """Whether a file has the word today, on a line that is no comment."""

    # What has changed

    @property
    def lost_files(self) -> Collection[str]:
        """The paths that the repository had, and has no more."""

    def has_had_path(self, cited: str) -> bool: ...

    def may_have_lost(self, path: str) -> bool:
        """Whether the repository had a file at exactly this path, or git cannot say."""

    def lost_path(self, cited: str) -> Loss | None:
        """None for a file or folder that the repository still has, and for one that it never had."""

    def lost_matches(self, glob: str) -> Loss | None:
        """How the last file that matched was lost, if none matches now."""

    def lost_name(self, name: str) -> Loss | None:
        """How a name that the code defined was lost, if only comments hold it now."""

    def lost_word(self, word: str) -> Loss | None:
        """The same for any word that the code had, its own or not."""

    def never_had_word(self, word: str) -> bool:
        """Whether the code lacks the word, and always has, as far as the history is at hand."""

    def was_redefined(self, name: str) -> bool:
        """Whether a line that defined the name was ever changed or removed."""

    def files_edited_at(self, word: str) -> set[str]:
        """The files in which a line that held the word was ever changed or removed."""

    def text(self, path: str, commit: str = "") -> str:
        """A file's text today, or at a commit. It is empty if there was none, or if it cannot be read."""

    def versions(self, path: str) -> Iterator[FileVersion]:
        """Each version of a file, today's first. They are read only as far as they are asked for."""

    def listings(self, folder: str) -> Iterator[tuple[str, str, Collection[str]]]:
        """Each commit that added or removed a file below a folder, the latest first, with its day and what it left."""

    def files_in(self, folder: str, commit: str) -> list[str]:
        """What a commit has below a folder, from that folder."""

    def had_path(self, commit: str, cited: str) -> bool:
        """Whether the commit had a file or folder that has since been lost."""

    def had_word(self, commit: str, word: str) -> bool:
        """Whether the commit's code had the word."""

    def added_in(self, commit: str, cited: str) -> bool:
        """Whether this change added the file."""

    # Notes, by their absolute paths

    def age_of(self, note: str, text: str, offset: int) -> LineAge | None:
        """When the sentence at `offset` of a note's present text was written. None if nothing records the note."""

    def is_older_than(self, age: LineAge, commit: str) -> bool:
        """Whether the line was there before this commit, or before a change that is not committed."""

    def renamed_since(self, old: str, note: str, text: str, offset: int) -> list[str]:
        """Each path that the file at `old` has had since the line at `offset` of a note was written.

        Empty unless every step is a committed rename, beyond doubt, and later than the line.
        """

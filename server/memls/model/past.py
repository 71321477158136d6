"""The results of `log`, `blame` and `show-version`. Every value is JSON, and every path is absolute."""

from typing import Literal, NotRequired, TypedDict

from memls.model.answers import Offer

Change = Literal["created", "changed", "moved", "deleted"]


class LoggedChange(TypedDict):
    id: str
    """A version's number, a commit, or `uncommitted`."""
    time: str
    path: str
    change: Change
    by: str | None
    """The agent, `memls` for a person's operation, or a commit's author."""
    session: str | None
    old_path: str | None
    summary: str | None
    """The operation's name, the commit's subject, or `first seen`."""
    patch: NotRequired[str | None]
    """None if a text is no longer kept."""


class BlamedLine(TypedDict):
    line: int
    id: str | None
    time: str | None
    by: str | None
    session: str | None
    origin: str | None
    """The outside address or tool that the line came from."""
    is_unverified: bool
    """Whether it has such an origin, and no person has reviewed it."""
    is_first_seen: bool
    """Whether the line was already there when memls first looked, so that it may be older than `time`."""
    text: str
    """With secrets masked. Empty in a quarantined note."""


class VersionText(TypedDict):
    id: str
    path: str
    text: str | None
    """None after a deletion."""
    before: str | None
    """The text before this change. None for a new note, and where it is no longer kept."""
    is_masked: bool
    offers: NotRequired[list[Offer]]
    """For an editor, the ways to restore from here."""

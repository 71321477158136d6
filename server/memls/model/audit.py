"""The answer of `audit`. Every value is JSON, and every path is absolute."""

from typing import Literal, NotRequired, TypedDict

Kind = Literal["conflict", "near-copy", "outdated-description", "passed-plan", "changed-code", "same-subject"]


class Evidence(TypedDict):
    path: str
    line: int
    text: str


class Action(TypedDict):
    """A command that would settle an item."""

    key: str
    """The key that chooses it in the terminal."""
    title: str
    command: str
    arguments: dict[str, str]


class Proposal(TypedDict):
    """What the user's writer would do."""

    key: str
    reason: str


class AuditItem(TypedDict):
    id: str
    kind: Kind
    paths: list[str]
    reason: str
    evidence: list[Evidence]
    actions: list[Action]
    proposal: NotRequired[Proposal]

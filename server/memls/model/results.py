"""What an operation reports to programs, beside its diff. These are the fields of `result` in JSON."""

from typing import Literal, TypedDict

ItemKind = Literal["field", "merge", "archive", "flag", "prune", "index", "fold", "link"]


class Item(TypedDict):
    """One part of an operation, which the user can leave out."""

    id: str
    kind: ItemKind
    description: str
    skipped: bool


class CompiledSource(TypedDict):
    source: str
    article: str | None
    quarantined: bool
    related: list[str]
    """Other articles that the source probably touches."""


class OpenField(TypedDict):
    """A field that a new page's neighbours have, and for which memls has no value."""

    key: str
    question: str


class NewFault(TypedDict):
    """A finding that the store has after the operation and did not have before."""

    rule: str
    place: str
    message: str


class CloseEntry(TypedDict):
    path: str
    score: float


class StoreSize(TypedDict):
    live: int
    retired: int
    index_lines: int


class Result(TypedDict, total=False):
    """Each operation fills in the fields that concern it."""

    path: str
    """The entry that was written, moved or retired. Of several, it is the first."""
    conflicts: list[str]
    """The entries that a new memory may contradict."""
    paths: list[str]
    """Every entry that was archived or forgotten."""
    marked_links: int
    """How many links got “(archived)” after them."""
    taken_from: str
    """The store whose notes were brought over."""
    same: dict[str, str]
    """For each file that was removed because the store has it already, the file that stays."""
    successor: str
    decision: Literal["ADD", "UPDATE", "NOOP"]
    closest: list[CloseEntry]
    proposed: dict[Literal["update"], str]
    sources: list[CompiledSource] | list[str]
    """What was ingested, or the articles that a saved answer cites."""
    quarantined: bool
    flagged: list[str]
    left_out: list[OpenField]
    mode: str
    shown: str
    """The whole of each entry that is about to be forgotten."""
    items: list[Item]
    before: StoreSize
    after: StoreSize
    changed: int
    fixed: int
    leaves: list[NewFault]
    undoes: str
    base: str
    root: str
    skill: str | None
    node: str
    schema: str

"""A Plan: every write that memls makes, as data that can be previewed, checked and reversed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from memls.model.remedy import Remedy, Wording
from memls.model.results import Result
from memls.text.edits import Edit, apply_edits


@dataclass(frozen=True)
class Create:
    """Write a file that must not exist yet, with any missing folders."""

    path: str
    text: str
    copy_of: str = ""
    """The file that the text comes from. The new one gets its permissions."""


@dataclass(frozen=True)
class Move:
    """Rename a file of any kind onto a name that must be free."""

    path: str
    to: str


@dataclass(frozen=True)
class Rewrite:
    """Replace spans of a file that must hold `before`. For a moved file, `path` is its new name."""

    path: str
    before: str
    edits: tuple[Edit, ...]
    keeps_age: bool = False
    """Whether the change is mechanical. Agents judge a note's age by its file's time, so that must stay."""

    @property
    def after(self) -> str:
        return apply_edits(self.before, self.edits)


@dataclass(frozen=True)
class Delete:
    """Remove a file that must hold `before`."""

    path: str
    before: str


Step = Create | Move | Rewrite | Delete


@dataclass(frozen=True)
class Plan:
    title: str
    roots: tuple[str, ...]
    """The folders and single files that the steps may touch. The first is the store the Plan is about."""
    steps: tuple[Step, ...] = ()
    """The steps in the order of writing: new files, moves, rewrites, removals, then the log."""
    notes: tuple[str, ...] = ()
    """What the user should know beside the diff."""
    focus: str | None = None
    """The file that an editor shows afterwards."""
    erases: bool = False
    """Whether the Plan is meant to destroy text, so that no copy may be kept."""
    result: Result = field(default_factory=Result)
    remedies: Mapping[str, Remedy] = field(default_factory=dict)
    """What the user can do about a note, by the note's text."""
    undoes: str = ""
    """The id of the journal that this Plan takes back."""
    vouches: tuple[int, ...] = ()
    """The passages from outside that a person has reviewed, by their ids in the record."""

    def worded_notes(self, wording: Wording, with_items: bool = True) -> list[str]:
        """The notes, and then each item with the id by which it can be skipped."""
        notes = [f"{note} {wording(self.remedies[note])}" if note in self.remedies else note for note in self.notes]
        items = self.result.get("items", []) if with_items else []
        return [
            *notes,
            *(f"{'Skipped' if item['skipped'] else 'Item'} {item['id']}: {item['description']}" for item in items),
        ]

    @property
    def paths(self) -> list[str]:
        names = (name for step in self.steps for name in (step.path, step.to if isinstance(step, Move) else step.path))
        return list(dict.fromkeys(names))

    def origin_of(self, path: str) -> str:
        """The name that the file at `path` has before the Plan."""
        return next((step.path for step in self.steps if isinstance(step, Move) and step.to == path), path)

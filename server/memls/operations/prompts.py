"""The questions that an editor asks for a command. The engine fills in the choices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal, NamedTuple

from memls.model.entry import Entry
from memls.store.store import Store

Answers = Mapping[str, object]
"""By argument. A key that starts with `?` only steers later prompts, and is no argument."""


@dataclass(frozen=True)
class Prompt:
    key: str
    question: str


@dataclass(frozen=True)
class AskEntry(Prompt):
    """An entry of the store that earlier answers settled, or else of any store."""

    fits: Callable[[Store, Entry], bool]


@dataclass(frozen=True)
class AskStore(Prompt):
    """The store to act on. It is not asked if fewer than two fit."""

    key: str = "store"
    question: str = "Which store?"
    fits: Callable[[Store], bool] = field(default=lambda store: True)


@dataclass(frozen=True)
class AskOtherStore(Prompt):
    """Any store in reach but the settled one."""

    fits: Callable[[Store], bool]


@dataclass(frozen=True)
class AskListed(Prompt):
    """One of the settled store's types, topics or nodes, or a new one. It is not asked if the store has none."""

    listing: Literal["types", "topics", "nodes"]


@dataclass(frozen=True)
class AskText(Prompt):
    is_optional: bool = False
    initial: str = ""
    takes_selection: bool = False
    """Text that is selected in the editor is offered as the answer."""


@dataclass(frozen=True)
class AskPath(Prompt):
    """A path that need not exist yet."""

    initial: str = ""


@dataclass(frozen=True)
class TakeFromEditor(Prompt):
    """What only the editor has: a choice of files, the selected text or the clipboard."""

    source: Literal["files", "selection", "clipboard"]


class Option(NamedTuple):
    label: str
    detail: str = ""
    sets: Answers = MappingProxyType({})


@dataclass(frozen=True)
class Choose(Prompt):
    """The answer is the label of an option, with whatever else that option sets."""

    options: tuple[Option, ...]


REASON = AskText("reason", "Why? It is recorded with the change", is_optional=True)
TOPIC = AskListed("topic", "Which topic?", "topics")
NODE = AskListed("node", "Where in the schema?", "nodes")


def is_any(store: Store, entry: Entry) -> bool:
    return True


def is_live(store: Store, entry: Entry) -> bool:
    return entry.is_live


def is_usable(store: Store, entry: Entry) -> bool:
    return entry.is_live and not entry.facts.is_quarantined


def is_usable_source(store: Store, entry: Entry) -> bool:
    return entry.role == "source" and not entry.facts.is_quarantined


def has_any(answers: Answers, *keys: str) -> bool:
    return any(answers.get(key) for key in keys)

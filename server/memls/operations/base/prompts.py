"""The questions that an editor asks for a command. The engine fills in the choices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal, NamedTuple

from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.store.store import Store

Answers = Mapping[str, object]
"""The answers so far, by argument. A key that starts with `?` only steers later prompts, and is no argument."""


@dataclass(frozen=True)
class Prompt:
    key: str
    question: str


@dataclass(frozen=True)
class AskEntry(Prompt):
    """Asks for an entry of the store that earlier answers have chosen, or else of any store."""

    fits: Callable[[Store, Entry], bool] = field(default=lambda store, entry: True)
    instead: "tuple[Option, ...]" = ()
    """Options that come before the entries."""


@dataclass(frozen=True)
class AskStore(Prompt):
    """Asks for the store to act on, unless fewer than two fit."""

    key: str = "store"
    question: str = "Which store?"
    fits: Callable[[Store], bool] = field(default=lambda store: True)
    otherwise: Refusal | None = None
    """What to say, before the user types anything, if no store fits."""


@dataclass(frozen=True)
class AskOtherStore(Prompt):
    """Any store in reach but the one already chosen, or one of the instruction files of the project."""

    fits: Callable[[Store, Store], bool]
    """It is given the chosen store, and then the other."""


@dataclass(frozen=True)
class AskListed(Prompt):
    """Asks for one of the chosen store's types, topics or nodes, or a new one, unless the store has none."""

    listing: Literal["types", "topics", "nodes"]
    in_a_wiki: "tuple[Option, ...]" = ()
    """Further options, which a wiki offers even if it has nothing to list."""


@dataclass(frozen=True)
class AskAboutEntry(Prompt):
    """Asks for one of the options that the chosen entry gives, unless it gives none."""

    options: "Callable[[Store, Entry], list[Option]]"


@dataclass(frozen=True)
class AskFields(Prompt):
    """Asks for each field that a wiki's new page should have and that its neighbours do not settle."""

    key: str = "fields"
    question: str = ""
    is_answer: bool = False
    fits: Callable[[Store, Entry], bool] = field(default=lambda store, entry: True)
    """Whether the entry that was chosen first leads to a new page."""


@dataclass(frozen=True)
class AskCorrection(Prompt):
    """Asks which section of the page `into` a source corrects, and what that section says now."""

    key: str = "body"
    question: str = ""


@dataclass(frozen=True)
class AskText(Prompt):
    is_optional: bool = False
    initial: str = ""
    takes_selection: bool = False
    """Whether text that is selected in the editor is offered as the answer."""


@dataclass(frozen=True)
class AskLongText(AskText):
    """Asks for Markdown of several paragraphs, which the user writes in a window of its own."""

    beside: str = ""
    """A text to read while writing."""


@dataclass(frozen=True)
class AskPath(Prompt):
    """Asks for a path that need not exist yet."""

    initial: str = ""


@dataclass(frozen=True)
class TakeFromEditor(Prompt):
    """Asks for what only the editor has: a choice of files, the selected text or the clipboard."""

    source: Literal["files", "selection", "clipboard"]


class Option(NamedTuple):
    label: str
    detail: str = ""
    sets: Answers = MappingProxyType({})
    fits: Callable[[Store, Entry], bool] = lambda store, entry: True
    """Whether it is offered for the entry that was chosen first."""


@dataclass(frozen=True)
class Choose(Prompt):
    """Asks for one of the options. The answer is its label, with whatever else it sets."""

    options: tuple[Option, ...]


REASON = AskText("reason", "Why? It is recorded with the change", is_optional=True)
TOPIC = AskListed("topic", "Which topic?", "topics")
NODE = AskListed("node", "Where in the schema?", "nodes")


def is_live(store: Store, entry: Entry) -> bool:
    return entry.is_live


def is_usable(store: Store, entry: Entry) -> bool:
    return entry.is_live and not entry.facts.is_quarantined


def is_usable_source(store: Store, entry: Entry) -> bool:
    return entry.role == "source" and not entry.facts.is_quarantined


def has_any(answers: Answers, *keys: str) -> bool:
    return any(answers.get(key) for key in keys)

"""How a command declares its arguments. The command line, MCP and the editors all read these declarations."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Caller = Literal["terminal", "editor", "agent"]
PEOPLE: tuple[Caller, ...] = ("terminal", "editor")
EVERYONE: tuple[Caller, ...] = (*PEOPLE, "agent")

ArgumentKind = Literal["text", "words", "markdown", "verbatim", "entry", "store", "path", "source"]
"""What a string stands for.

On the command line, `words` may be several words, and `markdown` is read from a file. `verbatim` keeps its control
characters. The engine turns an `entry` into the absolute path of an existing note. A `source` is a file or a URL.
"""
PLACES: tuple[ArgumentKind, ...] = ("entry", "store", "path")


@dataclass(frozen=True)
class ForAgents:
    """How an argument differs in an MCP tool."""

    name: str = ""
    help: str = ""
    default: str | int | None = None
    is_required: bool = False
    is_single: bool = False
    """Whether the tool describes this list as one string."""


@dataclass(frozen=True)
class Argument:
    """Marks a field of a command, as in `entry: Annotated[str, Argument("The entry.", "entry")]`."""

    help: str
    kind: ArgumentKind = "text"
    is_positional: bool = False
    metavar: str = ""
    choices: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    callers: tuple[Caller, ...] = EVERYONE
    limits: tuple[int, int] = (1, 1000)
    """The lowest and the highest value of a number."""
    for_agents: ForAgents = ForAgents()


class Parameter(NamedTuple):
    """An argument as one caller sees it."""

    name: str
    field: str
    type: Literal["string", "boolean", "integer", "array"]
    help: str
    is_required: bool
    default: object
    argument: Argument


class Signature(NamedTuple):
    """A command as one caller sees it."""

    name: str
    title: str
    help: str
    parameters: tuple[Parameter, ...]
    effect: Literal["reads", "adds", "changes"]
    uses_network: bool

    @property
    def writes(self) -> bool:
        return self.effect != "reads"

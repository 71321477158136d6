"""What every command has in common, whether it reads or writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from memls.model.arguments import PEOPLE, Argument, Caller, ForAgents
from memls.operations.base.prompts import Answers, Prompt

StoreName = Annotated[
    str,
    Argument(
        "The store, where several are in reach.",
        "store",
        metavar="PATH|NAME",
        for_agents=ForAgents(help="A store's name or root, from `stores`. Needed only where several fit."),
    ),
]


@dataclass(frozen=True, kw_only=True)
class Command:
    """A request. The docstring of a subclass is its help, and each field with an `Argument` is an argument."""

    name: ClassVar[str]
    title_in_menus: ClassVar[str]
    effect: ClassVar[Literal["reads", "adds", "changes"]]
    callers: ClassVar[tuple[Caller, ...]] = PEOPLE
    agent_help: ClassVar[str] = ""
    """What a model reads in place of the docstring."""
    uses_network: ClassVar[bool] = False
    words: ClassVar[tuple[str, ...]] = ()
    """The arguments that bare words fill on an editor's command line, if not the positional ones."""

    @classmethod
    def title_for(cls, answers: Answers) -> str:
        """The heading of an editor's questions."""
        return cls.title_in_menus

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        """What an editor asks, in order. This runs again after each answer, and skips what `answers` holds."""
        return iter(())

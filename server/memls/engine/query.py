"""What a query is."""

from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from memls.engine.workspace import Workspace
from memls.model.arguments import Caller
from memls.operations.command import Command

AnswerT = TypeVar("AnswerT")


class Call(NamedTuple):
    """Who asks, and from where."""

    workspace: Workspace
    folder: str
    caller: Caller


@dataclass(frozen=True, kw_only=True)
class Query(Command, Generic[AnswerT]):
    """A command that only reads. Its answer is JSON."""

    effect = "reads"
    answer_key: ClassVar[str] = ""
    """An MCP tool must return an object, so an answer that is a list goes under this key."""

    def run(self, call: Call) -> AnswerT:
        raise NotImplementedError

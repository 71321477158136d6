"""The base class of queries."""

from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from memls.engine.workspace.workspace import Workspace
from memls.model.arguments import Caller
from memls.operations.base.command import Command

AnswerT = TypeVar("AnswerT")


class Call(NamedTuple):
    """The context of a request: the workspace, the working folder, and the kind of caller."""

    workspace: Workspace
    folder: str
    caller: Caller


@dataclass(frozen=True, kw_only=True)
class Query(Command, Generic[AnswerT]):
    """A command that only reads. Its answer is JSON."""

    effect = "reads"
    answer_key: ClassVar[str] = ""
    """The key under which an answer that is a list goes, since an MCP tool must return an object."""
    is_slow: ClassVar[bool] = False
    """Whether it can take seconds, so that an editor must not wait for it."""

    def run(self, call: Call) -> AnswerT:
        raise NotImplementedError

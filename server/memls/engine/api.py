"""The engine: it checks a request, answers a query, and prepares an operation."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from typing import Any

from memls.checking.workers import Status
from memls.discovery.stores import project_of
from memls.engine.check.full_check import warm_up
from memls.engine.commands.ingesting import Progress, fetch
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.preparing import Preparer, prepare_operation
from memls.engine.commands.query import Call, Query
from memls.engine.commands.requests import parse_request, signature_of
from memls.engine.commands.table import COMMANDS, commands_for
from memls.engine.workspace.selection import stores_at
from memls.engine.workspace.workspace import Workspace
from memls.ingest.sources import read_source
from memls.model.arguments import Caller, Signature
from memls.model.errors import Refusal
from memls.operations.base.command import Command
from memls.operations.base.operation import Operation
from memls.operations.ingest import Ingest
from memls.text import paths

Fetcher = Callable[[Progress | None], Command]
"""A function that reads a request's sources, and returns the request with them."""


class Engine:
    def __init__(self, workspace: Workspace, caller: Caller) -> None:
        self._workspace = workspace
        self._caller = caller

    def parse(self, name: str, given: Mapping[str, object]) -> Command:
        return parse_request(self._command(name), self._caller, given)

    def _command(self, name: str) -> type[Command]:
        if command := commands_for(self._caller).get(name):
            return command
        raise Refusal("not-found", f"There is no command {name!r}.")

    def ask(self, query: Command, folder: str) -> Any:
        assert isinstance(query, Query)
        return query.run(Call(self._workspace, folder, self._caller))

    def fetcher(self, request: Command, folder: str) -> Fetcher | None:
        """The function that reads the request's outside sources before `prepare`, if it has any.

        It may take long, and touches no store.
        """
        if not isinstance(request, Ingest):
            return None
        return partial(fetch, request, lambda written: read_source(written, folder), folder=folder)

    def catch_up(self) -> bool:
        """Take in what has changed on disk, in a command that runs for long. Returns whether a note has."""
        return any(map(paths.is_markdown, self._workspace.sync().files))

    def warm_up(self, status: Status) -> None:
        """Check large stores now, so that an operation in a terminal starts from their findings."""
        warm_up(self._workspace, status)

    def recover(self) -> list[str]:
        """Finish or roll back interrupted writes, and say what was done."""
        return self._workspace.recover()

    def prepare(self, request: Command, folder: str) -> Prepared:
        assert isinstance(request, Operation)
        workspace = self._workspace
        workspace.forget_expected()
        # An editor may have opened a folder below the project's stores.
        if not stores_at(workspace, folder):
            workspace.load_stores_at(project_of(workspace.host, folder))
        if folder not in workspace.working_folders:
            workspace.working_folders.append(folder)
            workspace.discover()
        preparer: Preparer = COMMANDS[type(request)] or prepare_operation
        return preparer(Call(workspace, folder, self._caller), request)


def terminal_engine(folder: str, today: date | None) -> Engine:
    return Engine(Workspace.around(folder, today), "terminal")


def signatures(caller: Caller) -> dict[str, Signature]:
    """The commands that `caller` may use."""
    return {name: signature_of(command, caller) for name, command in commands_for(caller).items()}

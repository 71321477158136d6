"""The engine: it checks a request, answers a query, and runs an operation."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any

from memls.discovery.stores import project_of
from memls.engine.check.full_check import warm_up
from memls.engine.check.histories import take_notices
from memls.engine.commands.ingesting import fetch, fields_left_out, with_fields
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.preparing import Preparer, prepare_operation
from memls.engine.commands.query import Call, Query
from memls.engine.commands.requests import parse_request, signature_of
from memls.engine.commands.table import COMMANDS, commands_for
from memls.engine.dialogue import Dialogue, Ending, Fetcher, preview_and_commit
from memls.engine.history.blame import Blame
from memls.engine.history.first_look import left_for_later, record_in_background
from memls.engine.history.log import Log, ShowVersion
from memls.engine.history.observing import observe, observer
from memls.engine.workspace.allowing import allow_plan
from memls.engine.workspace.selection import stores_at
from memls.engine.workspace.workspace import Workspace
from memls.ingest.sources import read_source
from memls.model.arguments import Caller, Signature
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.operations.base.command import Command
from memls.operations.base.operation import Operation
from memls.operations.ingest import Ingest
from memls.record.observing import Author
from memls.text import paths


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
        answer = query.run(Call(self._workspace, folder, self._caller))
        # An editor records changes as they come, and these three have just done so.
        if self._caller != "editor" and not isinstance(query, Log | Blame | ShowVersion):
            later = left_for_later(self._workspace)
            observer(self._workspace, but=later)()
            record_in_background(folder, later)
        return answer

    def notices(self) -> list[str]:
        """What the last check or audit could not see or keep."""
        return [notice.message for notice in take_notices(self._workspace.checkers.values())]

    def notes_have_changed(self) -> bool:
        """Take in what has changed on disk, in a command that runs for long."""
        return any(map(paths.is_markdown, self._workspace.sync().files))

    def plan_allowing(self, folder: str, places: Sequence[str]) -> Plan:
        return allow_plan(self._workspace, folder, places)

    async def run(self, request: Command, dialogue: Dialogue) -> Ending[Prepared]:
        """Carry out an operation. Every front end takes these steps in this order."""
        folder = dialogue.folder
        # A request that is cancelled meanwhile stops here, before anything is planned or written.
        if fetcher := self.fetcher(request, folder):
            request = await dialogue.fetch(fetcher)
        await dialogue.stores_ready()
        if not dialogue.is_dry_run:
            for note in self.recover():
                dialogue.tell(note)
        prepared = self.prepare(request, folder)
        dialogue.warm_up(partial(warm_up, self._workspace))
        if dialogue.is_at_terminal and (fields := dialogue.ask_fields(fields_left_out(request, prepared))):
            prepared = self.prepare(with_fields(request, fields), folder)
        if prepared.writer_task:
            await dialogue.write_prose(prepared.writer_task)
        observe(self._workspace)
        return await preview_and_commit(prepared, dialogue)

    def fetcher(self, request: Command, folder: str) -> Fetcher | None:
        """The function that reads the request's outside sources, if it has any."""
        if not isinstance(request, Ingest):
            return None
        return partial(fetch, request, lambda written: read_source(written, folder), folder=folder)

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
        if folder not in workspace.options.working_folders:
            workspace.options.working_folders = [*workspace.options.working_folders, folder]
            workspace.discover()
        preparer: Preparer = COMMANDS[type(request)] or prepare_operation
        prepared = preparer(Call(workspace, folder, self._caller), request)
        prepared.author = Author("agent" if self._caller == "agent" else "memls", operation=request.name)
        return prepared


def terminal_engine(folder: str, today: date | None) -> Engine:
    return Engine(Workspace.around(folder, today), "terminal")


def signatures(caller: Caller) -> dict[str, Signature]:
    """The commands that `caller` may use."""
    return {name: signature_of(command, caller) for name, command in commands_for(caller).items()}

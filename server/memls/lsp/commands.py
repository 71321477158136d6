"""Operations as `workspace/executeCommand`. docs/protocol.md is the contract."""

import asyncio
import os
import uuid
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memls.disk.folders import cache_folder
from memls.disk.writing.journal import reversible
from memls.lsp.diagnostics import Publisher
from memls.lsp.errors import refusals_as_errors
from memls.lsp.progress import Progress
from memls.lsp.session import Session, path_of
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.queries.diff import unified_diff
from memls.safety.secrets import mask_secrets
from memls.text import paths
from memls.text.prose import some
from memls.workspace.arguments import Arguments
from memls.workspace.commands import COMMANDS, fetch, prepare, user_name
from memls.workspace.outcome import describe
from memls.workspace.pending import Pending
from memls.workspace.quick_fixes import pending_fix
from memls.workspace.reading import QUERIES

NAMES = [f"memls.{name}" for name in (*COMMANDS, *QUERIES, "fix", "apply")]

_PLACES = (
    "entry",
    "old",
    "new",
    "raw",
    "into",
    "path",
    "to",
    "loser",
    "winner",
    "target",
    "update",
    "supersedes",
    "store",
)
_KEPT_PREVIEWS = 8


class _Preview(NamedTuple):
    pending: Pending
    plan: Plan
    folder: str
    makes_store: bool


class Commands:
    def __init__(self, session: Session, publisher: Publisher) -> None:
        self.session = session
        self.publisher = publisher
        self._previews: dict[str, _Preview] = {}

    async def execute(self, parameters: types.ExecuteCommandParams) -> object:
        given = parameters.arguments or [{}]
        if parameters.command not in NAMES or len(given) != 1 or not isinstance(given[0], dict):
            message = f"Call one of {', '.join(NAMES)} with one object as its argument."
            raise JsonRpcException(message, types.ErrorCodes.InvalidParams.value)
        try:
            with refusals_as_errors(self.session):
                return await self._execute(parameters.command.removeprefix("memls."), dict(given[0]))
        finally:
            self.session.workspace.forget_expected()
            if parameters.command.removeprefix("memls.") not in QUERIES or self.publisher.has_work():
                self.publisher.wake()

    async def _execute(self, name: str, given: dict[str, Any]) -> object:
        for key in (*_PLACES, "folder"):
            if isinstance(value := given.get(key), str) and value.startswith("file:"):
                given[key] = path_of(value)
        if name == "review" and not given.get("reviewer"):
            given["reviewer"] = self.session.options.get("reviewer") or user_name()
        line = given.pop("line", 0) if name == "fix" else 0
        if type(line) is not int:
            raise Refusal("`line` of fix must be a whole number. Correct it, then retry.")
        arguments = Arguments(name, given)
        if name == "apply":
            token = arguments.text("token")
            arguments.finish()
            return self._apply(token)
        is_dry_run, must_confirm = arguments.flag("dryRun"), arguments.flag("confirm")
        first_place = next((place for key in _PLACES if os.path.isabs(place := arguments.peek(key))), None)
        folder = arguments.text("folder") or self.session.folder_for(first_place)
        if name in QUERIES:
            return await self._query(arguments, folder)
        pending = await self._prepare(arguments, folder, line)
        if is_dry_run:
            return self._keep(self._preview(pending, folder))
        if must_confirm:
            preview = self._preview(pending, folder)
            if preview.plan.steps and not await self._confirmed(preview.plan, folder):
                return describe(preview.plan, folder, applied=False)
            self._announce(plan := self._commit(preview))
        else:
            plan = pending.commit()
        return describe(plan, folder, applied=bool(plan.steps))

    async def _query(self, arguments: Arguments, folder: str) -> object:
        """Stores beyond the workspace are loaded for the answer only, or their findings would be pushed too."""
        await self.publisher.settled()
        with self.session.workspace.excursion():
            return QUERIES[arguments.command](self.session.workspace, folder, arguments)

    async def _prepare(self, arguments: Arguments, folder: str, line: int) -> Pending:
        workspace, loop = self.session.workspace, asyncio.get_running_loop()
        with Progress(
            self.session, "Reading sources", shown=arguments.command == "ingest", cancellable=True
        ) as progress:

            def report(done: int, total: int, name: str) -> None:
                loop.call_soon_threadsafe(progress.report, done, total, mask_secrets(name))

            # A cancelled request stops here, before anything is planned or written.
            fetched = await asyncio.to_thread(fetch, arguments, folder, report)
        await self.publisher.settled()
        workspace.sync()
        for note in workspace.recover():
            self.session.tell(note)
        if arguments.command == "fix":
            entry, rule, title = (arguments.text(key) for key in ("entry", "rule", "title"))
            arguments.finish()
            return pending_fix(workspace, paths.join(folder, entry), rule, line, title)
        pending = prepare(workspace, folder, arguments, fetched)
        if pending.commission:
            makes_store = workspace.is_expected(pending.layout)
            with Progress(self.session, "Asking the writer", cancellable=True):
                await asyncio.to_thread(pending.commission)
            if makes_store and not workspace.is_expected(pending.layout):
                workspace.expect(pending.layout)
        return pending

    def _preview(self, pending: Pending, folder: str) -> _Preview:
        return _Preview(pending, pending.plan(), folder, self.session.workspace.is_expected(pending.layout))

    def _commit(self, preview: _Preview) -> Plan:
        if preview.makes_store:
            # A store that is only planned is forgotten when a command ends.
            self.session.workspace.expect(preview.pending.layout)
        return preview.pending.commit(preview.plan)

    def _keep(self, preview: _Preview) -> dict[str, object]:
        token = uuid.uuid4().hex
        self._previews = dict([*self._previews.items(), (token, preview)][-_KEPT_PREVIEWS:])
        return describe(preview.plan, preview.folder, applied=False, with_texts=True) | {"token": token}

    def _apply(self, token: str) -> dict[str, object]:
        if token not in self._previews:
            raise Refusal("That preview has expired or was already applied. Run the command again.")
        plan = self._commit(self._previews[token])
        return describe(plan, self._previews.pop(token).folder, applied=bool(plan.steps))

    async def _confirmed(self, plan: Plan, folder: str) -> bool:
        """For a client with none of our code. One that cannot ask has the user's choice of the action as consent."""
        session = self.session
        if not session.supports("window.show_message"):
            return True
        files = some([paths.relative(path, folder) for path in plan.paths], 6)
        question = " ".join([f"{plan.title}? This changes {files}.", *plan.notes])
        choices = ["Apply", *(["Show diff"] if session.supports("window.show_document.support") else []), "Cancel"]
        preview = paths.join(cache_folder(), f"preview-{uuid.uuid4().hex[:8]}.diff")
        try:
            while True:
                request = types.ShowMessageRequestParams(
                    types.MessageType.Info, question, [*map(types.MessageActionItem, choices)]
                )
                answer = await session.server.window_show_message_request_async(request)
                if answer is None or answer.title != "Show diff":
                    return answer is not None and answer.title == "Apply"
                os.makedirs(cache_folder(), 0o700, exist_ok=True)
                with open(preview, "w", encoding="utf-8", newline="") as file:
                    file.write(unified_diff(plan, folder))
                await session.server.window_show_document_async(types.ShowDocumentParams(session.uri(preview)))
        except JsonRpcException as error:
            return error.code == types.ErrorCodes.MethodNotFound.value
        finally:
            if os.path.exists(preview):
                os.remove(preview)

    def _announce(self, plan: Plan) -> None:
        session = self.session
        hint = " `memls undo` takes it back." if reversible(plan) else ""
        session.tell(" ".join([f"Done: {plan.title}.{hint}" if plan.steps else "Nothing to change.", *plan.notes]))
        if plan.steps and plan.focus and session.supports("window.show_document.support"):
            session.server.window_show_document(types.ShowDocumentParams(session.uri(plan.focus), take_focus=True))

"""The command table as `workspace/executeCommand`. docs/protocol.md is the contract."""

import asyncio
import os
import uuid
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memls.engine.api import signatures
from memls.engine.commands.outcome import describe
from memls.engine.commands.prepared import Prepared
from memls.engine.editor.offers import offers_beside
from memls.engine.slow_lane import in_slow_lane
from memls.engine.text import list_first_few, paths
from memls.frontends.lsp.errors import refusals_as_errors, wording
from memls.frontends.lsp.session import Session, path_of
from memls.model.answers import Outcome
from memls.model.arguments import PLACES
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Plan

_SIGNATURES = signatures("editor")
NAMES = [f"memls.{name}" for name in (*_SIGNATURES, "apply", "commands", "prompt")]
_KEPT_PREVIEWS = 8

ValueT = TypeVar("ValueT")


class _Preview(NamedTuple):
    prepared: Prepared
    plan: Plan
    request: "_Request"


class _Request(NamedTuple):
    name: str
    given: dict[str, object]
    folder: str

    def outcome(self, plan: Plan, applied: bool, with_texts: bool = False) -> Outcome:
        """An editor shows the items as a list of their own, so they are not among the notes."""
        outcome = describe(plan, self.folder, wording, applied, with_texts, with_items=False)
        return {**outcome, "offers": offers_beside(plan, self.name, {**self.given, "folder": self.folder}, applied)}


class Commands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._editor = session.editor
        self._previews: dict[str, _Preview] = {}

    async def execute(self, parameters: types.ExecuteCommandParams) -> object:
        given = parameters.arguments or [{}]
        if parameters.command not in NAMES or len(given) != 1 or not isinstance(given[0], dict):
            message = f"Call one of {', '.join(NAMES)} with one object as its argument."
            raise JsonRpcException(message, types.ErrorCodes.InvalidParams.value)
        name = parameters.command.removeprefix("memls.")
        asked = given[0].get("answers") if name == "prompt" else given[0]
        arguments = {key: value for key, value in asked.items() if key != "dryRun"} if isinstance(asked, dict) else {}
        try:
            with refusals_as_errors(self._session, str(given[0].get("name")) if name == "prompt" else name, arguments):
                return await self._execute(name, dict(given[0]))
        finally:
            self._editor.end_command(name == "apply" or (name in _SIGNATURES and _SIGNATURES[name].writes))

    async def _execute(self, name: str, given: dict[str, object]) -> object:
        if name == "commands":
            return self._editor.commands()
        if name == "prompt":
            return await self._prompt(given)
        if name == "apply":
            return self._apply(given)
        is_dry_run, must_confirm = _take(name, given, "dryRun", False), _take(name, given, "confirm", False)
        folder = self._take_folder(name, given)
        request = self._editor.parse(name, given)
        if fetch := self._editor.fetcher(request, folder):
            # A cancelled request stops here, before anything is planned or written.
            with self._session.progress("Reading sources", cancellable=True) as progress:
                soon = asyncio.get_running_loop().call_soon_threadsafe
                request = await in_slow_lane(partial(fetch, lambda *state: soon(progress.report, *state)))
        await self._editor.scheduler.finished()
        if not _SIGNATURES[name].writes:
            return await self._editor.answer(request, folder)
        for note in self._editor.recover():
            self._session.tell(note)
        prepared = self._editor.prepare(request, folder)
        if prepared.writer_task:
            with self._session.progress("Asking the writer", cancellable=True):
                await in_slow_lane(prepared.writer_task)
        asked = _Request(name, given, folder)
        if is_dry_run:
            return self._keep(_Preview(prepared, prepared.plan(), asked))
        return await self._confirm(prepared, asked) if must_confirm else self._written(prepared.commit(), asked)

    def _written(self, plan: Plan, request: _Request) -> Outcome:
        self._editor.typed.forget(request.name)
        return request.outcome(plan, applied=bool(plan.steps))

    def _take_folder(self, name: str, given: dict[str, object]) -> str:
        """Also turns each `file:` URI among the arguments into a path."""
        parameters = _SIGNATURES[name].parameters if name in _SIGNATURES else ()
        keys = [each.name for each in parameters if each.argument.kind in PLACES]
        for key in given.keys() & {*keys, "folder"}:
            given[key] = _without_uris(given[key])
        values = (each for value in map(given.get, keys) for each in (value if isinstance(value, list) else [value]))
        places = (place for place in values if isinstance(place, str) and os.path.isabs(place))
        return _take(name, given, "folder", "") or self._session.folder_for(next(places, None))

    async def _prompt(self, given: dict[str, object]) -> object:
        name, answers = _take("prompt", given, "name", ""), _take("prompt", given, "answers", dict[str, object]())
        open_file, takes_open_file = _take("prompt", given, "file", ""), _take("prompt", given, "takesFile", False)
        _refuse_others("prompt", given)
        open_file = (path_of(open_file) or "") if open_file.startswith("file:") else open_file
        folder = self._take_folder(name, answers)
        await self._editor.scheduler.finished()
        step = self._editor.prompt(name, answers, folder, open_file, takes_open_file)
        return {**step, "answers": {**step["answers"], "folder": folder}}

    def _keep(self, preview: _Preview) -> Outcome:
        token = uuid.uuid4().hex
        self._previews = dict([*self._previews.items(), (token, preview)][-_KEPT_PREVIEWS:])
        if not preview.plan.steps:
            self._editor.typed.forget(preview.request.name)
        return {**preview.request.outcome(preview.plan, applied=False, with_texts=True), "token": token}

    def _apply(self, given: dict[str, object]) -> Outcome:
        token = _take("apply", given, "token", "")
        _refuse_others("apply", given)
        if (preview := self._previews.get(token)) is None:
            raise StalePlan("That preview has expired or was already applied. Run the command again.")
        plan = preview.prepared.commit(preview.plan)
        del self._previews[token]
        return self._written(plan, preview.request)

    async def _confirm(self, prepared: Prepared, request: _Request) -> Outcome:
        """For a client with none of our code: ask, write, and say what happened."""
        session, plan = self._session, prepared.plan()
        if plan.steps and not await self._is_approved(preview := request.outcome(plan, applied=False), request.folder):
            return preview
        outcome = self._written(prepared.commit(plan), request)
        hint = " Undo takes it back." if outcome["reversible"] else ""
        done = f"Done: {outcome['title']}.{hint}" if outcome["applied"] else "Nothing to change."
        session.tell(" ".join([done, *outcome["notes"]]))
        if outcome["applied"] and outcome["focus"] and session.supports("window.show_document.support"):
            session.server.window_show_document(
                types.ShowDocumentParams(session.uri(outcome["focus"]), take_focus=True)
            )
        return outcome

    async def _is_approved(self, preview: Outcome, folder: str) -> bool:
        """The request is part of the base protocol, so a client is asked whether or not it announces it."""
        session = self._session
        files = list_first_few([paths.relative(file["path"], folder) for file in preview["files"]], 6)
        question = " ".join([f"{preview['title']}? This changes {files}.", *preview["notes"]])
        choices = ["Apply", *(["Show diff"] if session.supports("window.show_document.support") else []), "Cancel"]
        request = types.ShowMessageRequestParams(
            types.MessageType.Info, question, [*map(types.MessageActionItem, choices)]
        )
        try:
            with ExitStack() as shown:
                while (
                    answer := await session.server.window_show_message_request_async(request)
                ) and answer.title == "Show diff":
                    uri = session.uri(shown.enter_context(self._editor.diff_file(preview["diff"])))
                    await session.server.window_show_document_async(types.ShowDocumentParams(uri))
        except JsonRpcException as error:
            if error.code != types.ErrorCodes.MethodNotFound.value:
                return False
            message = "Nothing was written, because this editor cannot ask you first. Use `memls` in a terminal."
            raise Refusal("unsupported", message) from error
        return answer is not None and answer.title == "Apply"


def _without_uris(value: object) -> object:
    if isinstance(value, list):
        return list(map(_without_uris, value))
    return path_of(value) if isinstance(value, str) and value.startswith("file:") else value


def _take(command: str, given: dict[str, object], key: str, default: ValueT) -> ValueT:
    """Remove an argument that belongs to the protocol and not to the command."""
    value = given.pop(key, None)
    if value is None:
        return default
    if not isinstance(value, type(default)):
        wanted = {bool: "true or false", str: "a string"}.get(type(default), "an object")
        raise Refusal("invalid-argument", f"`{key}` of {command} must be {wanted}. Correct it, then retry.")
    return value


def _refuse_others(command: str, given: dict[str, object]) -> None:
    if given:
        raise Refusal("unknown-argument", f"{command} takes no `{next(iter(given))}`. Leave it out.")

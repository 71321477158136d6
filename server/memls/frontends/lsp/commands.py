"""The command table as `workspace/executeCommand`. docs/protocol.md is the contract."""

import asyncio
import atexit
import os
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memls.engine.api import signatures
from memls.engine.dialogue import Dialogue, Ending, Fetcher
from memls.engine.editor.offers import offer_to_undo, offers_beside, with_page_first, worded_for_buttons
from memls.frontends.lsp.errors import refusals_as_errors, remedy_as_menu_item
from memls.frontends.lsp.session import ClientSession, path_of
from memls.model.answers import Outcome
from memls.model.arguments import PLACES
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Plan
from memls.text import paths
from memls.text.prose import list_first_few

_SIGNATURES = signatures("editor")
COMMAND_NAMES = [f"memls.{name}" for name in (*_SIGNATURES, "apply", "commands", "prompt", "showCommit")]
_KEPT_PREVIEWS = 8

ValueT = TypeVar("ValueT")


class _EditorDialogue(Dialogue):
    lists_items = False  # An editor shows them as a list of their own.

    def __init__(self, session: ClientSession, name: str, given: dict[str, object], folder: str) -> None:
        super().__init__(folder, remedy_as_menu_item)
        self._session, self.name, self._given = session, name, given
        self.asks_user = False
        """Whether a preview is put to the user here. Otherwise it goes back to the client."""

    @property
    def arguments(self) -> dict[str, object]:
        return {**self._given, "folder": self.folder}

    async def fetch(self, fetcher: Fetcher) -> Any:
        with self._session.progress("Reading sources", cancellable=True) as progress:
            soon = asyncio.get_running_loop().call_soon_threadsafe
            return await asyncio.to_thread(fetcher, lambda *state: soon(progress.report, *state))

    async def stores_ready(self) -> None:
        await self._session.editor.scheduler.finished()

    def tell(self, note: str) -> None:
        self._session.tell(note)

    async def write_prose(self, ask_writer: Callable[[], None]) -> None:
        with self._session.progress("Asking the writer", cancellable=True):
            await asyncio.to_thread(ask_writer)

    async def approves(self, preview: Plan) -> bool:
        return self.asks_user and bool(preview.steps) and await self._is_approved(self.describe(preview, applied=False))

    def describe(self, plan: Plan, applied: bool, with_texts: bool = False) -> Outcome:
        offers = offers_beside(plan, self.name, self.arguments, applied)
        if self.previews and not self.asks_user:
            plan = worded_for_buttons(plan, self.name, self.arguments, applied)
        if self.arguments.get("into"):
            plan = with_page_first(plan)
        return {**super().describe(plan, applied, with_texts), "offers": offers}

    async def _is_approved(self, preview: Outcome) -> bool:
        """The request is part of the base protocol, so a client is asked whether or not it announces it."""
        session = self._session
        files = list_first_few([paths.relative(file["path"], self.folder) for file in preview["files"]], 6)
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
                    uri = session.uri(shown.enter_context(session.editor.diff_file(preview["diff"])))
                    await session.server.window_show_document_async(types.ShowDocumentParams(uri))
        except JsonRpcException as error:
            if error.code != types.ErrorCodes.MethodNotFound.value:
                return False
            message = "Nothing was written, because this editor cannot ask you first. Use `memls` in a terminal."
            raise Refusal("unsupported", message) from error
        return answer is not None and answer.title == "Apply"


class Commands:
    def __init__(self, session: ClientSession) -> None:
        self._session = session
        self._editor = session.editor
        self._previews: dict[str, tuple[Ending[Any], _EditorDialogue]] = {}
        self._shown_commit = ExitStack()
        """The file of the commit that was shown last. An editor marks a file that goes while it is open."""
        atexit.register(self._shown_commit.close)

    async def execute(self, parameters: types.ExecuteCommandParams) -> object:
        given = parameters.arguments or [{}]
        if parameters.command not in COMMAND_NAMES or len(given) != 1 or not isinstance(given[0], dict):
            message = f"Call one of {', '.join(COMMAND_NAMES)} with one object as its argument."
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
        if name == "showCommit":
            return await self._show_commit(given)
        is_dry_run, must_confirm = (_take(name, given, key, default=False) for key in ("dryRun", "confirm"))
        folder = self._take_folder(name, given)
        request = self._editor.parse(name, given)
        if not _SIGNATURES[name].writes:
            return await self._editor.answer(request, folder)
        dialogue = _EditorDialogue(self._session, name, given, folder)
        dialogue.previews, dialogue.asks_user = is_dry_run or must_confirm, not is_dry_run
        ending = await self._editor.run(request, dialogue)
        if is_dry_run:
            return self._keep(ending, dialogue)
        if ending.plan.steps and not ending.is_applied:
            return dialogue.describe(ending.plan, applied=False)
        outcome = self._written(ending.plan, dialogue)
        if must_confirm:
            self._announce(outcome)
        return outcome

    def _written(self, plan: Plan, dialogue: _EditorDialogue) -> Outcome:
        if not plan.result.get("quarantined"):  # What was typed for its page has not been written yet.
            self._editor.typed.forget(dialogue.name)
        outcome = dialogue.describe(plan, applied=bool(plan.steps))
        can_undo = outcome["applied"] and outcome["reversible"] and not plan.undoes
        return {**outcome, "undo": offer_to_undo(plan)} if can_undo else outcome

    def _take_folder(self, name: str, given: dict[str, object]) -> str:
        """Also turns each `file:` URI among the arguments into a path."""
        parameters = _SIGNATURES[name].parameters if name in _SIGNATURES else ()
        keys = [parameter.name for parameter in parameters if parameter.argument.kind in PLACES]
        for key in given.keys() & {*keys, "folder"}:
            given[key] = _without_uris(given[key])
        values = (item for value in map(given.get, keys) for item in (value if isinstance(value, list) else [value]))
        places = (place for place in values if isinstance(place, str) and os.path.isabs(place))
        return _take(name, given, "folder", "") or self._session.folder_for(next(places, None))

    async def _prompt(self, given: dict[str, object]) -> object:
        name, answers = _take("prompt", given, "name", ""), _take("prompt", given, "answers", dict[str, object]())
        open_file, takes_open_file = (
            _take("prompt", given, "file", ""),
            _take("prompt", given, "takesFile", default=False),
        )
        _refuse_others("prompt", given)
        open_file = (path_of(open_file) or "") if open_file.startswith("file:") else open_file
        folder = self._take_folder(name, answers)
        if reader := self._editor.source_reader(name, answers, folder):
            answers = await _EditorDialogue(self._session, name, answers, folder).fetch(reader)
        await self._editor.scheduler.finished()
        step = self._editor.prompt(name, answers, folder, open_file, takes_open_file)
        return {**step, "answers": {**step["answers"], "folder": folder}}

    async def _show_commit(self, given: dict[str, object]) -> object:
        entry, offset = _take("showCommit", given, "entry", ""), _take("showCommit", given, "offset", 0)
        _refuse_others("showCommit", given)
        await self._editor.scheduler.finished()
        diff = self._editor.commit_diff(path_of(entry) or entry, offset)
        if self._session.supports("window.show_document.support"):
            self._shown_commit.close()
            uri = self._session.uri(self._shown_commit.enter_context(self._editor.diff_file(diff, "commit")))
            await self._session.server.window_show_document_async(types.ShowDocumentParams(uri, take_focus=True))
        return {"diff": diff}

    def _keep(self, preview: Ending[Any], dialogue: _EditorDialogue) -> Outcome:
        token = uuid.uuid4().hex
        self._previews = dict([*self._previews.items(), (token, (preview, dialogue))][-_KEPT_PREVIEWS:])
        if not preview.plan.steps:
            self._editor.typed.forget(dialogue.name)
        outcome = dialogue.describe(preview.plan, applied=False, with_texts=True)
        return {**outcome, "token": token, "changes": dialogue.changed_lines(preview.plan)}

    def _apply(self, given: dict[str, object]) -> Outcome:
        token = _take("apply", given, "token", "")
        _refuse_others("apply", given)
        if token not in self._previews:
            raise StalePlan("That preview has expired or was already applied. Run the command again.")
        preview, dialogue = self._previews[token]
        with refusals_as_errors(self._session, dialogue.name, dialogue.arguments, is_previewed=True):
            plan = dialogue.commit(preview.change, preview.plan)
        del self._previews[token]
        return self._written(plan, dialogue)

    def _announce(self, outcome: Outcome) -> None:
        """For a client with none of our code, say what happened."""
        session = self._session
        hint = " Undo takes it back." if outcome["reversible"] else ""
        done = f"Done: {outcome['title']}.{hint}" if outcome["applied"] else "Nothing to change."
        session.tell(" ".join([done, *outcome["notes"]]))
        if outcome["applied"] and outcome["focus"] and session.supports("window.show_document.support"):
            session.server.window_show_document(
                types.ShowDocumentParams(session.uri(outcome["focus"]), take_focus=True)
            )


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
        wanted = {bool: "true or false", str: "a string", int: "a number"}.get(type(default), "an object")
        raise Refusal("invalid-argument", f"`{key}` of {command} must be {wanted}. Correct it, then retry.")
    return value


def _refuse_others(command: str, given: dict[str, object]) -> None:
    if given:
        raise Refusal("unknown-argument", f"{command} takes no `{next(iter(given))}`. Leave it out.")

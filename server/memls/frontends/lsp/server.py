"""Which handler takes which message."""

import gc
import logging
import os
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from memls import __version__
from memls.frontends.lsp import actions, assistance, navigation, source_files
from memls.frontends.lsp.commands import COMMAND_NAMES, Commands
from memls.frontends.lsp.errors import refusals_as_errors
from memls.frontends.lsp.lifecycle import Lifecycle
from memls.frontends.lsp.protocol import Protocol
from memls.frontends.lsp.renaming import ANY_FILE, Renaming
from memls.frontends.lsp.session import ClientSession


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("memls", __version__, protocol_cls=Protocol)
        self.session = ClientSession(self)
        self.lifecycle = lifecycle = Lifecycle(self.session)
        notifications: dict[str, Callable[[Any], None]] = {
            types.INITIALIZE: lifecycle.initialize,
            types.INITIALIZED: lifecycle.initialized,
            types.SHUTDOWN: lifecycle.shutdown,
            types.TEXT_DOCUMENT_DID_OPEN: lifecycle.did_open,
            types.TEXT_DOCUMENT_DID_CHANGE: lifecycle.did_change,
            types.TEXT_DOCUMENT_DID_CLOSE: lifecycle.did_close,
            types.TEXT_DOCUMENT_DID_SAVE: lifecycle.did_save,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.did_change_files,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.did_change_folders,
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.did_change_configuration,
        }
        for method, handler in notifications.items():
            self._handle(method, handler)
        self._answer(types.TEXT_DOCUMENT_CODE_ACTION, actions.code_actions, types.CodeActionOptions(actions.KINDS))
        self._answer(types.TEXT_DOCUMENT_REFERENCES, navigation.find_references)
        self._answer_later(types.TEXT_DOCUMENT_DEFINITION, navigation.definition)
        self._answer_later(types.TEXT_DOCUMENT_HOVER, navigation.hover_card)
        self._answer_later(types.TEXT_DOCUMENT_DOCUMENT_LINK, navigation.document_links)
        self._answer_later(source_files.LENSES, source_files.lenses)
        self._answer_later(source_files.SAVED, source_files.saved)
        self._answer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, navigation.document_symbols)
        self._answer(types.WORKSPACE_SYMBOL, navigation.workspace_symbols)
        self._answer_later(
            types.TEXT_DOCUMENT_COMPLETION, assistance.completion, types.CompletionOptions(assistance.TRIGGERS)
        )
        self._answer(types.TEXT_DOCUMENT_CODE_LENS, assistance.code_lenses)
        self._answer(types.TEXT_DOCUMENT_INLAY_HINT, assistance.inlay_hints)
        renaming = Renaming(self.session)
        self._handle(types.TEXT_DOCUMENT_PREPARE_RENAME, renaming.prepare)
        self._handle(types.TEXT_DOCUMENT_RENAME, renaming.rename)
        self._handle(types.WORKSPACE_WILL_RENAME_FILES, renaming.will_rename, ANY_FILE)
        self._handle(types.WORKSPACE_DID_RENAME_FILES, renaming.did_rename, ANY_FILE)
        self._offer(Commands(self.session))

    def _handle(self, method: str, handler: Callable[[Any], Any], options: Any = None) -> None:
        def handle(parameters: Any) -> Any:
            if method != types.TEXT_DOCUMENT_DID_CHANGE:
                self.lifecycle.pass_on_typing()
            with refusals_as_errors(self.session):
                return handler(parameters)

        self.feature(method, options)(handle)

    def _answer(self, method: str, handler: Callable[[ClientSession, Any], Any], options: Any = None) -> None:
        self._handle(method, lambda parameters: handler(self.session, parameters), options)

    def _answer_later(
        self, method: str, handler: Callable[[ClientSession, Any], Awaitable[Any]], options: Any = None
    ) -> None:
        """For a request that may wait for the code or for git. Other messages are served meanwhile."""

        async def handle(parameters: Any) -> Any:
            self.lifecycle.pass_on_typing()
            with refusals_as_errors(self.session):
                return await handler(self.session, parameters)

        self.feature(method, options)(handle)

    def _offer(self, commands: Commands) -> None:
        async def execute(parameters: types.ExecuteCommandParams) -> object:
            self.lifecycle.pass_on_typing()
            return await commands.execute(parameters)

        self.feature(types.WORKSPACE_EXECUTE_COMMAND)(execute)
        self.protocol.fm.commands.update(dict.fromkeys(COMMAND_NAMES, execute))

    def report_server_error(self, error: Exception, source: Any) -> None:
        """A failed request is already answered with its error, so there is no pop-up as well."""
        logging.getLogger(__name__).warning("%s: %s", getattr(source, "__name__", source), error)


def serve_lsp() -> None:
    logging.basicConfig(level=logging.WARNING, stream=sys.stderr, format="memls: %(message)s")
    # pygls logs whole messages, which hold the user's text, and a traceback for every refusal.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # The thread that reads messages otherwise waits 5 ms, three times a message, for background work to yield.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    gc.enable()
    server = Server()
    try:
        server.start_io()
    finally:
        server.lifecycle.shutdown()
    os._exit(0 if server.protocol._shutdown else 1)  # noqa: SLF001

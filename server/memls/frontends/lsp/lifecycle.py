"""Keeping the workspace in step with the client and the disk."""

import asyncio
import os

from lsprotocol import types

from memls.frontends.lsp.session import ClientSession, folder_of, path_of
from memls.text.lines import Encoding, LineIndex

_ENCODINGS: tuple[Encoding, ...] = ("utf-8", "utf-16", "utf-32")
_CLIENT_CHECK_SECONDS = 5
_TYPING_PAUSE_SECONDS = 0.2


class Lifecycle:
    def __init__(self, session: ClientSession) -> None:
        self.session = session
        self.editor = session.editor
        self._held: dict[str, tuple[str, int]] = {}
        """The text and version of a long index, until the typing in it pauses."""
        self._pause: asyncio.TimerHandle | None = None

    def initialize(self, parameters: types.InitializeParams) -> None:
        session = self.session
        session.capabilities = parameters.capabilities
        offered = session.supports("general.position_encodings") or ()
        session.encoding = next((known for encoding in offered for known in _ENCODINGS if known == encoding), "utf-16")
        uris = [folder.uri for folder in parameters.workspace_folders or ()] or [parameters.root_uri or ""]
        session.folders = [path for uri in uris if (path := session.remember_folder(uri))]
        self._configure(parameters.initialization_options)
        if parameters.process_id and _is_running(parameters.process_id):
            session.spawn(self._exit_with(parameters.process_id))

    def initialized(self, _: types.InitializedParams) -> None:
        self.editor.scheduler.start()
        self.editor.set_folders(self.session.folders)

    def shutdown(self, _: None = None) -> None:
        self.editor.scheduler.stop()

    def did_open(self, parameters: types.DidOpenTextDocumentParams) -> None:
        document = parameters.text_document
        if (path := self.session.remember(document.uri)) and self.editor.takes(path):
            self.session.versions[path] = document.version
            self.editor.set_text(path, document.text)

    def did_change(self, parameters: types.DidChangeTextDocumentParams) -> None:
        session, path = self.session, path_of(parameters.text_document.uri)
        if path is None or not self.editor.takes(path):
            return
        text = self._held[path][0] if path in self._held else self.editor.open_text(path)
        for change in parameters.content_changes:
            if not isinstance(change, types.TextDocumentContentChangePartial):
                text = change.text
            elif text is not None:
                lines = session.typed if session.typed.text is text else LineIndex(text)
                start, end = session.offset(lines, change.range.start), session.offset(lines, change.range.end)
                session.typed = lines.edited(start, max(start, end), change.text)
                text = session.typed.text
        if text is None:
            return
        self._held[path] = text, parameters.text_document.version
        if self._pause:
            self._pause.cancel()
        if self.editor.is_slow_to_check(path, text):
            self._pause = asyncio.get_running_loop().call_later(_TYPING_PAUSE_SECONDS, self.pass_on_typing)
        else:
            self.pass_on_typing()

    def pass_on_typing(self) -> None:
        """Give the engine the latest texts. This comes before every other message, which may ask about them."""
        while self._held:
            path, (text, version) = self._held.popitem()
            self.session.versions[path] = version
            self.editor.set_text(path, text)

    def did_close(self, parameters: types.DidCloseTextDocumentParams) -> None:
        path = path_of(parameters.text_document.uri)
        if path and self.session.versions.pop(path, None) is not None:
            self.editor.set_text(path, None)

    def did_save(self, parameters: types.DidSaveTextDocumentParams) -> None:
        self.editor.scheduler.disk_changed(filter(None, [path_of(parameters.text_document.uri)]))

    def did_change_files(self, parameters: types.DidChangeWatchedFilesParams) -> None:
        self.editor.scheduler.disk_changed(filter(None, (path_of(change.uri) for change in parameters.changes)))

    def did_change_folders(self, parameters: types.DidChangeWorkspaceFoldersParams) -> None:
        session = self.session
        removed = {folder_of(folder.uri) for folder in parameters.event.removed}
        added = [path for folder in parameters.event.added if (path := session.remember_folder(folder.uri))]
        session.folders = [folder for folder in session.folders if folder not in removed] + added
        # A relative baseline starts from the first folder, which may be another now.
        self._configure({})
        self.editor.set_folders(session.folders)

    def did_change_configuration(self, parameters: types.DidChangeConfigurationParams) -> None:
        if isinstance(parameters.settings, dict):
            self._configure(parameters.settings.get("memls", parameters.settings))
            self.editor.set_folders(self.session.folders)

    def _configure(self, options: object) -> None:
        session = self.session
        session.options |= options if isinstance(options, dict) else {}
        rules, baseline, reviewer = (session.options.get(key) for key in ("rules", "baseline", "reviewer"))
        self.editor.reviewer = reviewer if isinstance(reviewer, str) else ""
        levels, baseline = rules if isinstance(rules, dict) else {}, baseline if isinstance(baseline, str) else ""
        for problem in self.editor.configure(levels, baseline, session.folder_for(None)):
            session.tell(problem, types.MessageType.Warning)

    async def _exit_with(self, process: int) -> None:
        while _is_running(process):
            await asyncio.sleep(_CLIENT_CHECK_SECONDS)
        os._exit(1)


def _is_running(process: int) -> bool:
    """False on Windows, where signal 0 is not a probe; there the closing of stdin ends the server."""
    try:
        if os.name == "posix":
            os.kill(process, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        return True
    return os.name == "posix"

"""Keeping the workspace in step with the client and the disk."""

import asyncio
import gc
import os
import time
from collections.abc import Iterable
from typing import Any

from lsprotocol import types

from memls.disk.finding.baseline import read_baseline
from memls.disk.finding.discover import CONFIG_NAMES
from memls.disk.finding.watch import Watcher
from memls.disk.folders import located
from memls.lsp.diagnostics import Publisher
from memls.lsp.session import Session, path_of
from memls.model.errors import Refusal
from memls.model.finding import SEVERITIES
from memls.rules.catalogue import RULES
from memls.text import paths
from memls.text.lines import Encoding, LineIndex

_ENCODINGS: tuple[Encoding, ...] = ("utf-8", "utf-16", "utf-32")
_SAVE_SECONDS = 60
_CLIENT_CHECK_SECONDS = 5
_REWATCH_SECONDS = 0.2


class Lifecycle:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.publisher = Publisher(session, self._on_idle)
        self.watcher: Watcher | None = None
        self._rewatching: asyncio.TimerHandle | None = None
        self._replaced_folders = False
        self._saved_at: float | None = None
        self._is_indexed = False
        self._surveying: asyncio.Task[None] | None = None

    def initialize(self, parameters: types.InitializeParams) -> None:
        session = self.session
        session.capabilities = parameters.capabilities
        offered = session.supports("general.position_encodings") or ()
        session.encoding = next((known for encoding in offered for known in _ENCODINGS if known == encoding), "utf-16")
        uris = [folder.uri for folder in parameters.workspace_folders or ()] or [parameters.root_uri or ""]
        session.folders = [path for uri in uris if (path := session.remember(uri))]
        self._configure(parameters.initialization_options)
        if parameters.process_id and _is_running(parameters.process_id):
            session.spawn(self._exit_with(parameters.process_id))

    def initialized(self, _: types.InitializedParams) -> None:
        loop = asyncio.get_running_loop()

        def changed(hints: set[str] | None) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(self._sync, hints)

        self.watcher = Watcher(changed)
        self.session.workspace.targets += self.session.folders
        self._rediscover()

    def shutdown(self, _: None = None) -> None:
        if self.watcher:
            self.watcher.close()
            self._save()
        self.watcher = None

    def did_open(self, parameters: types.DidOpenTextDocumentParams) -> None:
        document = parameters.text_document
        if (path := self.session.remember(document.uri)) and _is_ours(path):
            self.session.versions[path] = document.version
            self.session.workspace.set_buffer(path, document.text)
            self.publisher.wake(path)

    def did_change(self, parameters: types.DidChangeTextDocumentParams) -> None:
        session, path = self.session, path_of(parameters.text_document.uri)
        if path is None or not _is_ours(path):
            return
        text = session.workspace.buffers.text(path)
        for change in parameters.content_changes:
            if not isinstance(change, types.TextDocumentContentChangePartial):
                text = change.text
            elif text is not None:
                lines = LineIndex(text)
                start, end = session.offset(lines, change.range.start), session.offset(lines, change.range.end)
                text = text[:start] + change.text + text[max(start, end) :]
        if text is not None:
            session.versions[path] = parameters.text_document.version
            session.workspace.set_buffer(path, text)
            self.publisher.wake(path)

    def did_close(self, parameters: types.DidCloseTextDocumentParams) -> None:
        path = path_of(parameters.text_document.uri)
        if path and self.session.versions.pop(path, None) is not None:
            self.session.workspace.set_buffer(path, None)
            self.publisher.wake()

    def did_save(self, parameters: types.DidSaveTextDocumentParams) -> None:
        self._sync(filter(None, [path_of(parameters.text_document.uri)]))

    def did_change_files(self, parameters: types.DidChangeWatchedFilesParams) -> None:
        self._sync(filter(None, (path_of(change.uri) for change in parameters.changes)))

    def did_change_folders(self, parameters: types.DidChangeWorkspaceFoldersParams) -> None:
        session = self.session
        removed = {path_of(folder.uri) for folder in parameters.event.removed}
        added = [path for folder in parameters.event.added if (path := session.remember(folder.uri))]
        session.folders = [folder for folder in session.folders if folder not in removed] + added
        for folder in filter(None, removed):
            session.workspace.leave(folder)
        session.workspace.targets += [folder for folder in session.folders if folder not in session.workspace.targets]
        self._rediscover()

    def did_change_configuration(self, parameters: types.DidChangeConfigurationParams) -> None:
        if isinstance(parameters.settings, dict):
            self._configure(parameters.settings.get("memls", parameters.settings))
            self._rediscover()

    def _configure(self, options: Any) -> None:
        """What is wrong is named and left out. An editor's settings can come from the repository, so like its
        `.memls.toml` they cannot lower a safety rule."""
        session = self.session
        session.options |= options if isinstance(options, dict) else {}
        self._take_baseline(session.options.get("baseline"))
        written = session.options.get("rules")
        session.workspace.levels = {}
        for name, level in written.items() if isinstance(written, dict) else ():
            if name in RULES and level in (("error",) if RULES[name].safety else (*SEVERITIES, "off")):
                session.workspace.levels[name] = level
            else:
                reason = (
                    "only your own config.toml can lower a safety rule"
                    if name in RULES and RULES[name].safety
                    else "see `memls rule`"
                )
                session.tell(f"memls ignores the setting {name!r}: {level!r}; {reason}.", types.MessageType.Warning)

    def _take_baseline(self, written: object) -> None:
        session = self.session
        session.workspace.baseline = None
        if written and isinstance(written, str):
            try:
                file = located(session.folder_for(None), written)
                session.workspace.baseline = read_baseline(session.workspace.host, file, is_users_own=False)
            except Refusal as refusal:
                session.tell(str(refusal), types.MessageType.Warning)

    def _rediscover(self) -> None:
        self.session.workspace.working_folders = list(self.session.folders)
        self.session.workspace.discover()
        self.publisher.wake()

    def _sync(self, hints: Iterable[str] | None) -> None:
        changes = self.session.workspace.sync(hints)
        # A folder that was swapped for another of the same name has lost its watch.
        self._replaced_folders |= bool(changes.folders)
        if changes.files or changes.folders:
            self.publisher.wake()

    def _on_idle(self) -> None:
        """Any edit may link a folder that is not watched yet, but looking at every link is too much per keystroke."""
        if not self._is_indexed and self.session.workspace.checkers:
            self._is_indexed = True
            # The first pass is the costly one: keep it, and spare later collections from walking it.
            self.session.workspace.save_caches()
            gc.freeze()
        if self._rewatching:
            self._rewatching.cancel()
        self._rewatching = asyncio.get_running_loop().call_later(_REWATCH_SECONDS, self._rewatch)

    def _rewatch(self) -> None:
        self._rewatching = None
        if self.watcher:
            self.watcher.watch(self.session.workspace.watched_folders(), renew=self._replaced_folders)
            self._replaced_folders = False
            self.publisher.gather_crowds()
            self._refresh_client()
            self._surveying = self.session.spawn(self._survey(after=self._surveying))

    async def _survey(self, after: asyncio.Task[None] | None) -> None:
        if after:
            await asyncio.wait([after])
        await self.publisher.survey()
        self._save(unless_within=_SAVE_SECONDS)

    def _save(self, unless_within: float = 0) -> None:
        if self._saved_at is None or time.monotonic() - self._saved_at >= unless_within:
            self.session.workspace.save_caches()
            self._saved_at = time.monotonic()

    def _refresh_client(self) -> None:
        """What one file shows depends on the others."""
        session, server = self.session, self.session.server
        if session.supports("workspace.code_lens.refresh_support"):
            server.workspace_code_lens_refresh(None)
        if session.supports("workspace.inlay_hint.refresh_support"):
            server.workspace_inlay_hint_refresh(None)
        if session.options.get("clientCommands"):
            server.protocol.notify("memls/changed", {})

    async def _exit_with(self, process: int) -> None:
        while _is_running(process):
            await asyncio.sleep(_CLIENT_CHECK_SECONDS)
        os._exit(1)


def _is_ours(path: str) -> bool:
    return paths.is_markdown(path) or paths.name(path) in CONFIG_NAMES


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

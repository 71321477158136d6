"""The real server in its own process, driven as an editor would drive it. Every wait is on a condition."""

import asyncio
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import default_converter
from pygls.uris import to_fs_path
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, LanguageClient, register_lsp_features

PATIENCE = 30
"""Seconds after which a wait counts as a hang."""

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def capabilities(encoding="utf-16"):
    return types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        workspace=types.WorkspaceClientCapabilities(
            workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True), workspace_folders=True
        ),
        window=types.WindowClientCapabilities(
            work_done_progress=True,
            show_message=types.ShowMessageRequestClientCapabilities(),
            show_document=types.ShowDocumentClientCapabilities(support=True),
        ),
    )


def _converter():
    """lsprotocol reads any code action that carries a command as a bare Command."""
    converter = default_converter()
    converter.register_structure_hook(
        types.CodeActionResponse,
        lambda data, _: types.CodeActionResponse(
            data["id"], converter.structure(data["result"], list[types.CodeAction])
        ),
    )
    return converter


def corners(range):
    return range.start.line, range.start.character, range.end.line, range.end.character


class Editor:
    """Files are named relative to `root`. The position arithmetic is independent of the server's on purpose."""

    def __init__(self, home, root=None, encoding="utf-16", abilities=None, options=None):
        self.root, self.encoding = root, encoding
        self.buffers, self.versions, self.published = {}, {}, {}
        self.answers, self.questions, self.shown = [], [], []
        self.faults_when_changed = []
        """The faults at the time of the last `memls/changed`."""
        self.notices = []
        """The method and the parameters of each `memls/save` and `memls/codeRenamed`."""
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._news = asyncio.Event()
        self.started = self._run(self._start(home, abilities or capabilities(encoding), options))

    async def _start(self, home, abilities, options):
        def publish(parameters):
            self.published[parameters.uri] = parameters
            self._news.set()

        def tell(parameters):
            self.client.messages.append(parameters)
            self._news.set()

        def ask(parameters):
            self.questions.append(parameters)
            answer = self.answers.pop(0)
            answer = answer() if callable(answer) else answer
            return answer and types.MessageActionItem(answer)

        def show(parameters):
            path = Path(to_fs_path(parameters.uri))
            self.shown.append((path, path.read_text("utf-8") if path.exists() else None))
            self._news.set()
            return types.ShowDocumentResult(success=True)

        def changed(_):
            self.faults_when_changed = self.faults()
            self._news.set()

        def notice(method):
            def receive(parameters):
                self.notices.append((method, parameters))
                self._news.set()

            return receive

        self.client = LanguageClient(converter_factory=_converter)
        ours = {
            **{method: notice(method) for method in ("memls/save", "memls/codeRenamed")},
            "memls/changed": changed,
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: publish,
            types.WINDOW_SHOW_MESSAGE: tell,
            types.WINDOW_SHOW_MESSAGE_REQUEST: ask,
            types.WINDOW_SHOW_DOCUMENT: show,
        }
        register_lsp_features(self.client, DEFAULT_CLIENT_FEATURES | ours)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        environment |= {"HOME": str(home), "USERPROFILE": str(home), "NO_PROXY": "127.0.0.1"}
        await self.client.start_io(sys.executable, "-m", "memls", "server", env=environment, cwd=home)
        folders = [self._folder()] if self.root else None
        return await self.client.initialize_session(
            types.InitializeParams(abilities, workspace_folders=folders, initialization_options=options)
        )

    def _run(self, work):
        return self._runner.run(asyncio.wait_for(work, PATIENCE))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self._run(self.client.shutdown_session())
            assert self._run(self.client._server.wait()) == 0
        finally:
            self._run(self.client.stop())
            self._runner.close()

    @contextmanager
    def working_in(self, root):
        """Lend a running server to one test, with `root` as its only workspace folder."""
        self.root = root
        self._change_folders([self._folder()], [])
        try:
            yield self
        finally:
            for name in list(self.buffers):
                self.close(name)
            self._change_folders([], [self._folder()])
            self.until(lambda: not any(last.diagnostics for last in self.published.values()))
            for record in (self.published, self.answers, self.questions, self.shown, self.client.messages):
                record.clear()

    def _folder(self):
        return types.WorkspaceFolder(self.root.as_uri(), self.root.name)

    def _change_folders(self, added, removed):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        self.notify(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, types.DidChangeWorkspaceFoldersParams(event))

    # Messages

    def notify(self, method, parameters):
        async def send():
            self.client.protocol.notify(method, parameters)

        self._run(send())

    def request(self, method, parameters):
        async def send():
            return await self.client.protocol.send_request_async(method, parameters)

        return self._run(send())

    def until(self, condition):
        async def wait():
            while not (result := condition()):
                self._news.clear()
                await self._news.wait()
            return result

        try:
            return self._run(wait())
        except TimeoutError:
            pytest.fail(f"The server never got there. Its last word was {self.faults()}")

    # Files

    def path(self, name):
        return Path(os.path.normpath(self.root / name))

    def uri(self, name):
        return self.path(name).as_uri()

    def name(self, uri):
        return Path(os.path.relpath(to_fs_path(uri), self.root)).as_posix()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def text(self, name):
        return self.buffers[name] if name in self.buffers else self.path(name).read_bytes().decode("utf-8-sig")

    def open(self, name, text=None):
        self.buffers[name], self.versions[name] = self.text(name) if text is None else text, 1
        item = types.TextDocumentItem(self.uri(name), "markdown", 1, self.buffers[name])
        self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))

    def close(self, name):
        del self.buffers[name], self.versions[name]
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(self.document(name)))

    def save(self, name):
        self.path(name).write_bytes(self.buffers[name].encode())
        self.notify(types.TEXT_DOCUMENT_DID_SAVE, types.DidSaveTextDocumentParams(self.document(name)))

    def replace(self, name, old, new):
        self.edit(name, self.find(name, old), new)

    def edit(self, name, range, new):
        text = self.buffers[name]
        self.buffers[name] = text[: self._offset(text, range.start)] + new + text[self._offset(text, range.end) :]
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(version=self.versions[name], uri=self.uri(name))
        change = types.TextDocumentContentChangePartial(range=range, text=new)
        self.notify(types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, [change]))

    # Positions

    def find(self, name, words):
        text = self.text(name)
        start = text.index(words)
        return types.Range(self._position(text[:start]), self._position(text[: start + len(words)]))

    def covered(self, name, range):
        text = self.text(name)
        return text[self._offset(text, range.start) : self._offset(text, range.end)]

    def _position(self, before):
        codec, size = _UNITS[self.encoding]
        lines = re.split(r"\r\n|\r|\n", before)
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // size)

    def _offset(self, text, position):
        codec, size = _UNITS[self.encoding]
        start = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))][position.line]
        return start + len(text[start:].encode(codec)[: position.character * size].decode(codec))

    # Diagnostics

    def faults(self):
        """The errors and warnings, as `rule path`."""
        found = ((uri, fault) for uri, last in self.published.items() for fault in last.diagnostics)
        return sorted(f"{fault.code} {self.name(uri)}" for uri, fault in found if fault.severity <= 2)

    def expect(self, *faults):
        """Wait until these are all the errors and warnings there are, and every edit has been answered."""
        self.until(lambda: self._is_current() and self.faults() == sorted(faults))

    def _is_current(self):
        answered = ((self.published.get(self.uri(name)), version) for name, version in self.versions.items())
        return all(last is None or last.version == version or not last.diagnostics for last, version in answered)

    def diagnostic(self, name, rule):
        """Wait for a finding of `rule` in the current version of a file."""

        def find():
            last = self.published.get(self.uri(name))
            is_current = last and last.version == self.versions.get(name)
            return is_current and next((found for found in last.diagnostics if found.code == rule), None)

        return self.until(find)

    # Actions

    def actions(self, name, range=None, only=None):
        range = range or types.Range(types.Position(0, 0), types.Position(0, 0))
        parameters = types.CodeActionParams(self.document(name), range, types.CodeActionContext([], only))
        return list(self.request(types.TEXT_DOCUMENT_CODE_ACTION, parameters))

    def fixes(self, name, rule):
        offered = self.actions(name, self.diagnostic(name, rule).range, ["quickfix"])
        return [action for action in offered if action.diagnostics and action.diagnostics[0].code == rule]

    def apply(self, action):
        """As editors do, this opens each file that it edits and saves none."""
        changes = action.edit.document_changes if action.edit else ()
        for change in changes:
            name = self.name(change.text_document.uri)
            assert change.text_document.version == self.versions.get(name)
            if name not in self.buffers:
                self.open(name)
            for edit in sorted(change.edits, key=lambda edit: corners(edit.range))[::-1]:
                self.edit(name, edit.range, edit.new_text)
        return action.command and self.execute(action.command.command, action.command.arguments)

    def execute(self, command, arguments):
        return self.request(types.WORKSPACE_EXECUTE_COMMAND, types.ExecuteCommandParams(command, arguments))

    def do(self, command, **arguments):
        return self.execute(f"memls.{command}", [arguments])

    def refused(self, command, **arguments):
        """Run a command that must be refused, as opposed to crashing. Returns the error."""
        with pytest.raises(JsonRpcException) as caught:
            self.do(command, **arguments)
        assert caught.value.code == types.LSPErrorCodes.RequestFailed, caught.value.message
        return caught.value

"""One client's state, and the translation between its URIs and positions and our paths and offsets."""

import asyncio
import logging
from collections.abc import Coroutine, Iterable
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from memls.engine.editor.api import Editor
from memls.engine.editor.navigation import FileSpan
from memls.frontends.lsp.progress import Progress
from memls.model.finding import Finding
from memls.model.plan import Plan, Rewrite
from memls.system.folders import absolute, as_on_disk
from memls.text import paths
from memls.text.lines import Encoding, LineIndex

logger = logging.getLogger(__name__)

_QUIET_SECONDS = 0.5
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


def path_of(uri: str) -> str | None:
    """None for anything but a file, such as an `untitled:` buffer."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    if not path or "\0" in path:
        return None
    # An editor keeps a folder as it was typed. The last name stays, since a rename may change only its case.
    path = absolute(path)
    return paths.join(as_on_disk(paths.parent(path)), paths.name(path))


def folder_of(uri: str) -> str | None:
    return as_on_disk(path) if (path := path_of(uri)) else None


class ClientSession:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.editor = Editor(self)
        self.folders: list[str] = []
        self.encoding: Encoding = "utf-16"
        self.capabilities = types.ClientCapabilities()
        self.options: dict[str, Any] = {}
        self.versions: dict[str, int] = {}
        """Of the open files."""
        self.typed = LineIndex("")
        """The lines of the text that was edited last, so that a keystroke need not scan a long file."""
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._announcement: asyncio.TimerHandle | None = None
        self._spellings: dict[str, str] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    def supports(self, dotted: str) -> Any:
        value: Any = self.capabilities
        for name in dotted.split("."):
            value = getattr(value, name, None)
        return value

    def lacks(self, dotted: str, member: object = None) -> bool:
        """Whether the client lists what it can do with documents, and leaves out this feature or `member` of it."""
        if self.capabilities.text_document is None:
            return False
        offered = self.supports(f"text_document.{dotted}")
        return not offered or (member is not None and member not in offered)

    @property
    def serves_sources(self) -> bool:
        return self.options.get("sourceFiles") is not False

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            logger.error("a background task failed", exc_info=task.exception())

    def progress(self, title: str, shown: bool = True, cancellable: bool = False) -> Progress:
        is_wanted = shown and bool(self.supports("window.work_done_progress"))
        return Progress(self.server, self.spawn, title, is_wanted, cancellable)

    def publish(self, path: str, findings: list[Finding], is_answer: bool) -> None:
        lines = self.editor.lines(path) if findings else LineIndex("")
        lines = self.typed if lines.text is self.typed.text else lines
        diagnostics = [self.diagnostic(lines, finding) for finding in findings]
        if is_answer or diagnostics != self._published.get(path, []):
            parameters = types.PublishDiagnosticsParams(self.uri(path), diagnostics, self.versions.get(path))
            self.server.text_document_publish_diagnostics(parameters)
        if not is_answer and len(diagnostics) != len(self._published.get(path, [])):
            self._announce_change(after=_QUIET_SECONDS)
        if diagnostics:
            self._published[path] = diagnostics
        else:
            self._published.pop(path, None)

    def settled(self) -> None:
        """What one file shows depends on the others."""
        self.editor.code_reader.start(with_notes=self.serves_sources and bool(self.options.get("clientCommands")))
        if self.supports("workspace.code_lens.refresh_support"):
            self.server.workspace_code_lens_refresh(None)
        if self.supports("workspace.inlay_hint.refresh_support"):
            self.server.workspace_inlay_hint_refresh(None)
        self._announce_change(after=0)

    def _announce_change(self, after: float) -> None:
        """Findings such as drift come after the store has settled, and a status item must count them too."""
        if self._announcement:
            self._announcement.cancel()
        if self.options.get("clientCommands"):
            notify = self.server.protocol.notify
            self._announcement = asyncio.get_running_loop().call_later(after, notify, "memls/changed", {})

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(kind, message))

    def remember(self, uri: str) -> str | None:
        """The path of `uri`, which from now on is answered in the client's spelling."""
        if path := path_of(uri):
            self._spellings[path] = uri
        return path

    def remember_folder(self, uri: str) -> str | None:
        if folder := folder_of(uri):
            self._spellings[folder] = uri
        return folder

    def uri(self, path: str) -> str:
        if known := self._spellings.get(path):
            return known
        for folder in self.folders:
            if paths.within(path, folder):
                below = quote(paths.relative(path, folder), errors="surrogateescape")
                return f"{self._spellings[folder].rstrip('/')}/{below}"
        return from_fs_path(path) or PurePosixPath(path).as_uri()

    def folder_for(self, path: str | None) -> str:
        holders = [folder for folder in self.folders if path and paths.within(path, folder)]
        fallback = self.folders[0] if self.folders else paths.parent(path) if path else absolute(".")
        return max(holders, key=len, default=fallback)

    def note(self, uri: str) -> tuple[str, LineIndex] | None:
        """The path and the lines of a file that memls checks."""
        path = path_of(uri)
        lines = self.editor.note_lines(path) if path else None
        return (path, lines) if path and lines else None

    def offset(self, lines: LineIndex, position: types.Position) -> int:
        return lines.offset(position.line, position.character, self.encoding)

    def position(self, lines: LineIndex, offset: int) -> types.Position:
        return types.Position(*lines.position(offset, self.encoding))

    def range(self, lines: LineIndex, start: int, end: int) -> types.Range:
        return types.Range(self.position(lines, start), self.position(lines, end))

    def location(self, place: FileSpan) -> types.Location:
        lines = self.editor.lines(place.path) if place.end else LineIndex("")
        return types.Location(self.uri(place.path), self.range(lines, place.start, place.end))

    def diagnostic(self, lines: LineIndex, finding: Finding) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(self.location(self.editor.related_place(other)), other.message)
            for other in (() if self.lacks("publish_diagnostics.related_information") else finding.related)
        ]
        tag = types.DiagnosticTag.Deprecated
        is_retired = finding.rule == "link-to-retired"
        is_tagged = is_retired and not self.lacks("publish_diagnostics.tag_support.value_set", tag)
        return types.Diagnostic(
            range=self.range(lines, finding.start, finding.end),
            message=finding.full_message,
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            source="memls",
            related_information=related or None,
            tags=[tag] if is_tagged else None,
        )

    def workspace_edit(self, plan: Plan, renames: Iterable[tuple[str, str]] = ()) -> types.WorkspaceEdit:
        """The Plan's rewrites, addressed to files by the names they have now, and then `renames`."""
        edits = {}
        for step in plan.steps:
            if isinstance(step, Rewrite):
                lines = LineIndex(step.before)
                path = plan.origin_of(step.path)
                edits[path] = [types.TextEdit(self.range(lines, start, end), text) for start, end, text in step.edits]
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={self.uri(path): changes for path, changes in edits.items()})
        documents = (
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(self.uri(path), self.versions.get(path)), changes
            )
            for path, changes in edits.items()
        )
        moves = (types.RenameFile(self.uri(old), self.uri(new)) for old, new in renames)
        return types.WorkspaceEdit(document_changes=[*documents, *moves])

"""Renaming a file, a heading or a name, and repairing links when the editor renames files itself."""

from lsprotocol import types

from memls.frontends.lsp.session import ClientSession, path_of
from memls.frontends.lsp.source_files import offer_after_moves
from memls.model.errors import Refusal
from memls.model.plan import Move, Plan, Rewrite
from memls.model.remedy import Remedy
from memls.text import paths

ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)


class Renaming:
    def __init__(self, session: ClientSession) -> None:
        self.session = session
        self._own: list[tuple[str, str]] = []
        """The renames in our last edit. An editor announces those too, when their links are already repaired."""
        self._to_save: list[str] = []
        """The files in which the editor is repairing links, and which held no other unsaved edit."""

    def prepare(self, parameters: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        session = self.session
        if (note := session.note(parameters.text_document.uri)) is None:
            return None
        path, lines = note
        subject = session.editor.edits.rename_subject(path, session.offset(lines, parameters.position))
        return subject and types.PrepareRenamePlaceholder(session.range(lines, *subject.span), subject.current)

    def rename(self, parameters: types.RenameParams) -> types.WorkspaceEdit:
        session, edits = self.session, self.session.editor.edits
        note = session.note(parameters.text_document.uri)
        subject = note and edits.rename_subject(note[0], session.offset(note[1], parameters.position))
        if not note or not subject:
            raise Refusal("invalid-argument", "Put the cursor on a link, a heading, or the value of `name` or `id`.")
        # An edit can carry a file's rename only among its `documentChanges`.
        can_rename = session.supports("workspace.workspace_edit.document_changes") and "rename" in (
            session.supports("workspace.workspace_edit.resource_operations") or ()
        )
        if subject.kind == "file" and not can_rename:
            message = "This editor cannot rename files for a language server."
            raise Refusal("unsupported", message, Remedy("move the file", command="move"))
        plan = edits.rename(note[0], subject, parameters.new_name)
        self._announce(plan)
        self._own = [(step.path, step.to) for step in plan.steps if isinstance(step, Move)]
        return session.workspace_edit(plan, self._own)

    def will_rename(self, parameters: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        renames = [rename for rename in _renames(parameters) if rename not in self._own]
        self._own = []
        plan = self.session.editor.edits.repair_links(renames)
        self._announce(plan)
        self._to_save = [path for path in plan.paths if not self.session.editor.is_unsaved(path)]
        return self.session.workspace_edit(plan) if any(isinstance(step, Rewrite) for step in plan.steps) else None

    def did_rename(self, parameters: types.RenameFilesParams) -> None:
        """Editors leave the repairs unsaved, and an agent would read a dead link."""
        session, renames = self.session, _renames(parameters)
        to_save, self._to_save = [paths.moved(path, dict(renames)) for path in self._to_save], []
        session.editor.scheduler.disk_changed(path for rename in renames for path in rename)
        if to_save and session.options.get("clientCommands"):
            session.server.protocol.notify("memls/save", {"uris": list(map(session.uri, to_save))})
        session.spawn(offer_after_moves(session, renames))

    def _announce(self, plan: Plan) -> None:
        if plan.notes:
            self.session.tell(" ".join(plan.notes), types.MessageType.Warning)


def _renames(parameters: types.RenameFilesParams) -> list[tuple[str, str]]:
    pairs = ((path_of(file.old_uri), path_of(file.new_uri)) for file in parameters.files)
    return [(old, new) for old, new in pairs if old and new]

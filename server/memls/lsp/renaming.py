"""Renaming a file, a heading or a name, and repairing links when the editor renames files itself."""

from lsprotocol import types

from memls.changes.draft import Draft
from memls.disk.writing.gate import check_plan
from memls.lsp.session import Session, path_of
from memls.model.errors import Refusal
from memls.model.plan import Move, Plan, Rewrite
from memls.queries.renaming import plan_link_repairs, plan_rename, subject_at

ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)


class Renaming:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._own: list[tuple[str, str]] = []
        """The renames in our last edit. An editor announces those too, when their links are already repaired."""

    def prepare(self, parameters: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        session = self.session
        if (found := session.entry(parameters.text_document.uri)) is None:
            return None
        lines = found[1].document.lines
        subject = subject_at(*found, session.offset(lines, parameters.position))
        return subject and types.PrepareRenamePlaceholder(session.range(lines, *subject.span), subject.current)

    def rename(self, parameters: types.RenameParams) -> types.WorkspaceEdit:
        session, workspace = self.session, self.session.workspace
        found = session.entry(parameters.text_document.uri)
        subject = found and subject_at(*found, session.offset(found[1].document.lines, parameters.position))
        if not found or not subject:
            raise Refusal("Put the cursor on a link, a heading, or the value of `name` or `id`.")
        # An edit can carry a file's rename only among its `documentChanges`.
        can_rename = session.supports("workspace.workspace_edit.document_changes") and "rename" in (
            session.supports("workspace.workspace_edit.resource_operations") or ()
        )
        if subject.kind == "file" and not can_rename:
            raise Refusal("This editor cannot rename files for a language server. Use `memls move`.")
        neighbours = [
            other for other in workspace.stores if other is not found[0] and other.repository == found[0].repository
        ]
        plan = plan_rename(Draft(found[0], workspace.now, neighbours), subject, parameters.new_name)
        check_plan(plan)
        self._announce(plan)
        self._own = [(step.path, step.to) for step in plan.steps if isinstance(step, Move)]
        return session.workspace_edit(plan, self._own)

    def will_rename(self, parameters: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        workspace = self.session.workspace
        pairs = ((path_of(file.old_uri), path_of(file.new_uri)) for file in parameters.files)
        renames = [(old, new) for old, new in pairs if old and new and (old, new) not in self._own]
        self._own = []
        plans = [plan_link_repairs(store, workspace.now, renames) for store in workspace.stores if renames]
        plan = Plan(
            "Repair links", (), tuple(step for p in plans for step in p.steps), tuple(n for p in plans for n in p.notes)
        )
        self._announce(plan)
        return self.session.workspace_edit(plan) if any(isinstance(step, Rewrite) for step in plan.steps) else None

    def _announce(self, plan: Plan) -> None:
        behind = self.session.workspace.buffers.behind
        if stale := next((path for path in plan.paths if plan.origin_of(path) in behind), None):
            raise Refusal(f"{stale} has changed on disk. Reload it in the editor, then retry.")
        if plan.notes:
            self.session.tell(" ".join(plan.notes), types.MessageType.Warning)

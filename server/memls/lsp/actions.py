"""Code actions: quick fixes, fix-all, and the operations that apply to the file at hand."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from memls.lsp.diagnostics import diagnostic
from memls.lsp.session import Session, path_of
from memls.model.entry import Entry
from memls.model.plan import Plan
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import LineIndex
from memls.workspace.quick_fixes import fix_file, quick_fixes

FIX_ALL = "source.fixAll"
OPERATION = "refactor.rewrite"
KINDS = ["quickfix", FIX_ALL, f"{FIX_ALL}.memls", OPERATION]

_SHORTEST_SELECTION = 20
_LITERALS = "code_action.code_action_literal_support"


def code_actions(session: Session, parameters: types.CodeActionParams) -> Sequence[types.CodeAction | types.Command]:
    actions = _code_actions(session, parameters)
    if session.lacks(_LITERALS):
        return [action.command for action in actions if action.command and not action.edit]
    return actions


def _code_actions(session: Session, parameters: types.CodeActionParams) -> list[types.CodeAction]:
    found = session.entry(parameters.text_document.uri)
    only = [str(getattr(kind, "value", kind)) for kind in parameters.context.only or ()]

    def is_wanted(kind: str) -> bool:
        return not only or any(kind == wanted or kind.startswith(wanted + ".") for wanted in only)

    selecting = list(_ingest_selection(session, parameters)) if is_wanted(OPERATION) else []
    if found is None:
        return selecting
    store, entry = found
    lines = entry.document.lines
    start, end = session.offset(lines, parameters.range.start), session.offset(lines, parameters.range.end)
    actions = list(_quick_fixes(session, entry, start, end)) if is_wanted("quickfix") else []
    # Fixing a whole file is too much work to do each time the cursor moves.
    if (only or actions) and is_wanted(f"{FIX_ALL}.memls") and (plan := fix_file(session.workspace, entry.path)):
        kind = FIX_ALL if is_wanted(FIX_ALL) else f"{FIX_ALL}.memls"
        actions.append(_editing(session, entry, plan, types.CodeAction("Apply all safe memls fixes", kind)))
    if is_wanted(OPERATION):
        actions += (*_operations(session, store, entry), *selecting)
    return actions


def _quick_fixes(session: Session, entry: Entry, start: int, end: int) -> Iterator[types.CodeAction]:
    lines = entry.document.lines
    for finding, plan, is_first, only_edits in quick_fixes(session.workspace, entry.path, start, end):
        action = types.CodeAction(plan.title, "quickfix", [diagnostic(session, lines, finding)], is_first)
        if only_edits and not session.lacks(_LITERALS):
            yield _editing(session, entry, plan, action)
        else:
            where = {"entry": session.uri(entry.path), "rule": finding.rule, "line": lines.line(finding.start)}
            action.command = types.Command(plan.title, "memls.fix", arguments=[{**where, "title": plan.title}])
            yield action


def _editing(session: Session, entry: Entry, plan: Plan, action: types.CodeAction) -> types.CodeAction:
    """Editors leave an edit to another file unsaved. Ours are told which files to save."""
    action.edit = session.workspace_edit(plan)
    others = [
        session.uri(path)
        for path in plan.paths
        if path != entry.path and not session.workspace.buffers.is_unsaved(path)
    ]
    if others and session.options.get("clientCommands"):
        action.command = types.Command("Save", "memls.client.save", arguments=[others])
    return action


def _operation(title: str, name: str, **arguments: object) -> types.CodeAction:
    command = types.Command(title, f"memls.{name}", arguments=[{**arguments, "confirm": True}])
    return types.CodeAction(title, OPERATION, command=command)


def _operations(session: Session, store: Store, entry: Entry) -> Iterator[types.CodeAction]:
    uri, trust = session.uri(entry.path), entry.facts.trust
    has_trust = store.layout.has_trust and (entry.is_live or entry.role == "source")
    if entry.is_live and trust != "quarantined":
        yield _operation("Supersede this entry…", "supersede", old=uri)
    if entry.is_live:
        yield _operation("Archive this entry", "archive", entry=uri)
    if has_trust and trust == "quarantined":
        yield _operation("Release from quarantine", "review", entry=uri, release=True)
        return
    if trust == "unverified" and (has_trust or entry.is_live):
        yield _operation("Review: mark as verified", "review", entry=uri)
    elif entry.is_live and not trust:
        yield _operation("Review: confirm that this still holds", "review", entry=uri)
    if has_trust:
        yield _operation("Quarantine this file", "quarantine", entry=uri)


def _ingest_selection(session: Session, parameters: types.CodeActionParams) -> Iterator[types.CodeAction]:
    """From any open Markdown file, in a store or not. A few characters are a cursor, as in Helix, not a source."""
    path = path_of(parameters.text_document.uri)
    text = session.workspace.buffers.text(path) if path and parameters.range.start != parameters.range.end else None
    if not path or not text:
        return
    lines = LineIndex(text)
    selection = text[session.offset(lines, parameters.range.start) : session.offset(lines, parameters.range.end)]
    if len(selection.split(maxsplit=2)) >= 3 or len(selection.strip()) >= _SHORTEST_SELECTION:
        folder = session.folder_for(path)
        origin = paths.relative(path, folder) if paths.within(path, folder) else paths.name(path)
        yield _operation("Ingest the selection", "ingest", text=selection, origin=origin, folder=folder)

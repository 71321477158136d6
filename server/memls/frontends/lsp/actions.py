"""Code actions: quick fixes, fix-all, and the operations that apply to the file at hand."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from memls.engine.editor.edits import QuickFix
from memls.frontends.lsp.session import ClientSession, path_of
from memls.model.plan import Plan
from memls.text import paths
from memls.text.lines import LineIndex

FIX_ALL = "source.fixAll"
OPERATION = "refactor.rewrite"
KINDS = ["quickfix", FIX_ALL, f"{FIX_ALL}.memls", OPERATION]

_SHORTEST_SELECTION = 20
_SHOWS_FILES = "window.show_document.support"
_LITERALS = "code_action.code_action_literal_support"


def code_actions(
    session: ClientSession, parameters: types.CodeActionParams
) -> Sequence[types.CodeAction | types.Command]:
    actions = _code_actions(session, parameters)
    if session.lacks(_LITERALS):
        return [action.command for action in actions if action.command and not action.edit]
    return actions


def _code_actions(session: ClientSession, parameters: types.CodeActionParams) -> list[types.CodeAction]:
    only = [str(getattr(kind, "value", kind)) for kind in parameters.context.only or ()]

    def is_wanted(kind: str) -> bool:
        return not only or any(kind == wanted or kind.startswith(wanted + ".") for wanted in only)

    selecting = list(_ingest_selection(session, parameters)) if is_wanted(OPERATION) else []
    if (note := session.note(parameters.text_document.uri)) is None:
        return selecting
    (path, lines), edits = note, session.editor.edits
    actions = list(_quick_fixes(session, path, lines, parameters)) if is_wanted("quickfix") else []
    source_kind = next(filter(is_wanted, (FIX_ALL, f"{FIX_ALL}.memls")), None)
    # Fixing a whole file is too much work to do each time the cursor moves.
    if (actions or (only and source_kind)) and (plan := edits.fix_all(path)):
        # A light bulb hides source actions, so where it saves a step it is offered as a quick fix.
        is_in_bulb = actions and plan.result["fixed"] > 1 and not (only and source_kind)
        if kind := "quickfix" if is_in_bulb else source_kind:
            actions.append(_editing(session, path, plan, types.CodeAction("Apply all safe memls fixes", kind)))
    if is_wanted(OPERATION):
        for name, title, arguments in edits.operations(path):
            with_uris = {key: session.uri(path) if value == path else value for key, value in arguments.items()}
            actions.append(_operation(title, name, **with_uris))
    return actions + selecting


def _quick_fixes(
    session: ClientSession, path: str, lines: LineIndex, parameters: types.CodeActionParams
) -> Iterator[types.CodeAction]:
    start, end = session.offset(lines, parameters.range.start), session.offset(lines, parameters.range.end)
    is_asked = parameters.context.trigger_kind == types.CodeActionTriggerKind.Invoked
    for fix in session.editor.edits.quick_fixes(path, start, end, is_asked):
        action = types.CodeAction(fix.title, "quickfix", [session.diagnostic(lines, fix.finding)], fix.is_preferred)
        if fix.edits and not session.lacks(_LITERALS):
            yield _editing(session, path, fix.edits, action)
        else:
            action.command = fix_command(session, lines, fix)
            yield action
    for finding in session.editor.edits.drift_at(path, start, end) if session.supports(_SHOWS_FILES) else ():
        place = {"entry": session.uri(path), "offset": finding.start}
        command = types.Command("Show the commit", "memls.showCommit", arguments=[place])
        yield types.CodeAction(command.title, "quickfix", [session.diagnostic(lines, finding)], command=command)


def fix_command(session: ClientSession, lines: LineIndex, fix: QuickFix) -> types.Command:
    """The command by which the server makes a fix itself."""
    finding = fix.finding
    line, column = lines.position(finding.start)
    place = {"entry": session.uri(finding.path), "rule": finding.rule, "line": line, "column": column}
    asking = {"confirm": True} if fix.is_large else {}
    return types.Command(fix.title, "memls.fix", arguments=[{**place, "title": fix.title, **asking}])


def _editing(session: ClientSession, path: str, plan: Plan, action: types.CodeAction) -> types.CodeAction:
    """Editors leave an edit to another file unsaved. Ours are told which files to save.

    The note goes first, or its new row would lead to an empty file. A fix on saving is followed by that anyway.
    """
    action.edit = session.workspace_edit(plan)
    others = [session.uri(other) for other in plan.paths if other != path and not session.editor.is_unsaved(other)]
    if others and session.options.get("clientCommands"):
        own = [session.uri(path)] if action.kind == "quickfix" else []
        action.command = types.Command("Save", "memls.client.save", arguments=[[*own, *others]])
    return action


def _operation(title: str, name: str, /, **arguments: object) -> types.CodeAction:
    command = types.Command(title, f"memls.{name}", arguments=[{**arguments, "confirm": True}])
    return types.CodeAction(title, OPERATION, command=command)


def _ingest_selection(session: ClientSession, parameters: types.CodeActionParams) -> Iterator[types.CodeAction]:
    """From any open Markdown file, in a store or not. A few characters are a cursor, as in Helix, not a source."""
    path = path_of(parameters.text_document.uri)
    text = session.editor.open_text(path) if path and parameters.range.start != parameters.range.end else None
    if not path or not text:
        return
    lines = LineIndex(text)
    selection = text[session.offset(lines, parameters.range.start) : session.offset(lines, parameters.range.end)]
    if len(selection.split(maxsplit=2)) >= 3 or len(selection.strip()) >= _SHORTEST_SELECTION:
        folder = session.folder_for(path)
        origin = paths.relative(path, folder) if paths.within(path, folder) else paths.name(path)
        yield _operation("Ingest the selection", "ingest", text=selection, origin=origin, folder=folder)

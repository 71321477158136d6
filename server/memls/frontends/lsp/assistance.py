"""Help while writing: completion, code lenses and inlay hints."""

from lsprotocol import types

from memls.frontends.lsp.actions import fix_command
from memls.frontends.lsp.session import ClientSession

TRIGGERS = ["@", "[", "(", "#", "/", " ", "`"]

_KINDS = {
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
    "heading": types.CompletionItemKind.Reference,
    "field": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "note": types.CompletionItemKind.Snippet,
    "name": types.CompletionItemKind.Variable,
}


async def completion(session: ClientSession, parameters: types.CompletionParams) -> types.CompletionList | None:
    if (note := session.note(parameters.text_document.uri)) is None:
        return None
    path, lines = note
    offset = session.offset(lines, parameters.position)
    takes_snippets = bool(session.supports("text_document.completion.completion_item.snippet_support"))
    answer = session.editor.complete(path, offset, takes_snippets)
    if (answer := answer or await session.editor.cited_code.complete(path, offset)) is None:
        return None
    replaced, typed = session.range(lines, answer.start, offset + answer.rest), lines.text[answer.start : offset]
    has_tags = not session.lacks("completion.completion_item.tag_support")
    items = [
        types.CompletionItem(
            label=candidate.label or candidate.text.removesuffix(": "),
            kind=_KINDS[candidate.kind],
            detail=candidate.detail or None,
            tags=[types.CompletionItemTag.Deprecated] if candidate.is_retired and has_tags else None,
            deprecated=(candidate.is_retired and not has_tags) or None,
            sort_text=f"{position:03}",
            # Files are matched here, also by title, so the client must not filter them out again.
            filter_text=f"{typed} {candidate.text} {candidate.detail}"
            if candidate.kind == "file" and typed.lower() not in candidate.text.lower()
            else (typed or None)
            if candidate.kind == "note"
            else None,
            documentation=candidate.text if candidate.kind == "note" else None,
            text_edit=types.TextEdit(replaced, candidate.snippet or candidate.text + answer.closing),
            insert_text_format=types.InsertTextFormat.Snippet if candidate.snippet else None,
        )
        for position, candidate in enumerate(answer.candidates)
    ]
    has_paths = any(candidate.kind in ("file", "folder") for candidate in answer.candidates)
    is_incomplete = answer.is_partial or has_paths or len(items) >= session.editor.most_completions
    return types.CompletionList(is_incomplete=is_incomplete, items=items)


def code_lenses(session: ClientSession, parameters: types.CodeLensParams) -> list[types.CodeLens]:
    if (note := session.note(parameters.text_document.uri)) is None or session.options.get("codeLens") is False:
        return []
    path, lines = note
    shown = []
    for offset, text, shows_references in session.editor.lenses(path):
        where = session.range(lines, offset, offset)
        command = types.Command(text, "")
        if shows_references and session.options.get("clientCommands"):
            position = {"line": where.start.line, "character": where.start.character}
            command = types.Command(text, "memls.client.references", arguments=[session.uri(path), position])
        shown.append(types.CodeLens(where, command))
    for fix in session.editor.edits.budget_fixes(path):
        command = fix_command(session, lines, fix)
        shown += [
            types.CodeLens(session.range(lines, offset, offset), command) for offset in sorted({0, fix.finding.start})
        ]
    return shown


def inlay_hints(session: ClientSession, parameters: types.InlayHintParams) -> list[types.InlayHint]:
    if (note := session.note(parameters.text_document.uri)) is None or session.options.get("inlayHints") is False:
        return []
    path, lines = note
    start, end = session.offset(lines, parameters.range.start), session.offset(lines, parameters.range.end)
    return [
        types.InlayHint(session.position(lines, hint.offset), hint.text, padding_left=True)
        for hint in session.editor.hints(path, start, end)
    ]

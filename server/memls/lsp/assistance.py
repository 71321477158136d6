"""Help while writing: completion, code lenses and inlay hints."""

from lsprotocol import types

from memls.lsp.session import Session
from memls.queries.annotations import hints, lenses
from memls.queries.completion import MOST, complete

TRIGGERS = ["[", "(", "#", "/", " ", "`"]

_KINDS = {
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
    "heading": types.CompletionItemKind.Reference,
    "field": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
}


def completion(session: Session, parameters: types.CompletionParams) -> types.CompletionList | None:
    found = session.entry(parameters.text_document.uri)
    if found is None:
        return None
    store, entry = found
    offset = session.offset(entry.document.lines, parameters.position)
    answer = complete(store, entry, offset, session.workspace.now)
    if answer is None:
        return None
    replaced, typed = session.range(entry.document.lines, answer.start, offset), entry.text[answer.start : offset]
    has_tags = not session.lacks("completion.completion_item.tag_support")
    items = [
        types.CompletionItem(
            label=candidate.text.removesuffix(": "),
            kind=_KINDS[candidate.kind],
            detail=candidate.detail or None,
            tags=[types.CompletionItemTag.Deprecated] if candidate.is_retired and has_tags else None,
            deprecated=(candidate.is_retired and not has_tags) or None,
            sort_text=f"{position:03}",
            # Files are matched here, also by title, so the client must not filter them out again.
            filter_text=f"{typed} {candidate.text} {candidate.detail}"
            if candidate.kind == "file" and typed.lower() not in candidate.text.lower()
            else None,
            text_edit=types.TextEdit(replaced, candidate.text + answer.closing),
        )
        for position, candidate in enumerate(answer.candidates)
    ]
    return types.CompletionList(
        is_incomplete=len(items) >= MOST or any(c.kind in ("file", "folder") for c in answer.candidates), items=items
    )


def code_lenses(session: Session, parameters: types.CodeLensParams) -> list[types.CodeLens]:
    found = session.entry(parameters.text_document.uri)
    if found is None or session.options.get("codeLens") is False:
        return []
    store, entry = found
    shown = []
    for offset, text, shows_references in lenses(list(session.workspace.checkers.values()), store, entry):
        where = session.range(entry.document.lines, offset, offset)
        command = types.Command(text, "")
        if shows_references and session.options.get("clientCommands"):
            position = {"line": where.start.line, "character": where.start.character}
            command = types.Command(text, "memls.client.references", arguments=[session.uri(entry.path), position])
        shown.append(types.CodeLens(where, command))
    return shown


def inlay_hints(session: Session, parameters: types.InlayHintParams) -> list[types.InlayHint]:
    found = session.entry(parameters.text_document.uri)
    if found is None or session.options.get("inlayHints") is False:
        return []
    store, entry = found
    lines = entry.document.lines
    start, end = session.offset(lines, parameters.range.start), session.offset(lines, parameters.range.end)
    return [
        types.InlayHint(session.position(lines, hint.offset), hint.text, padding_left=True)
        for hint in hints(store, entry, start, end)
    ]

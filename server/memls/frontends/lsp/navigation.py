"""Finding one's way between notes."""

from lsprotocol import types

from memls.engine.editor.navigation import Symbol
from memls.frontends.lsp.session import ClientSession
from memls.text.lines import LineIndex
from memls.text.prose import plain


def find_references(session: ClientSession, parameters: types.ReferenceParams) -> list[types.Location]:
    if (note := session.note(parameters.text_document.uri)) is None:
        return []
    path, offset = note[0], session.offset(note[1], parameters.position)
    places = session.editor.navigation.references(path, offset, parameters.context.include_declaration)
    return list(map(session.location, places))


async def definition(session: ClientSession, parameters: types.DefinitionParams) -> list[types.Location]:
    if (note := session.note(parameters.text_document.uri)) is None:
        return []
    path, offset = note[0], session.offset(note[1], parameters.position)
    if places := session.editor.navigation.definitions(path, offset):
        return list(map(session.location, places))
    locations = []
    for place in await session.editor.cited_code.definitions(path, offset):
        line = LineIndex(place.before + place.name)
        within = session.range(line, len(place.before), len(line.text))
        within.start.line = within.end.line = place.line
        locations.append(types.Location(session.uri(place.path), within))
    return locations


async def document_links(session: ClientSession, parameters: types.DocumentLinkParams) -> list[types.DocumentLink]:
    if (note := session.note(parameters.text_document.uri)) is None:
        return []
    links = []
    for start, end, target in session.editor.navigation.links(note[0]):
        location = session.location(target)
        links.append(_link(session.range(note[1], start, end), location.uri, location.range.start.line))
    for span, place in await session.editor.cited_code.links(note[0]):
        links.append(_link(session.range(note[1], *span), session.uri(place.path), place.line))
    return links


def _link(written: types.Range, uri: str, line: int) -> types.DocumentLink:
    return types.DocumentLink(written, f"{uri}#L{line + 1}" if line else uri)


async def hover_card(session: ClientSession, parameters: types.HoverParams) -> types.Hover | None:
    if (note := session.note(parameters.text_document.uri)) is None:
        return None
    (path, lines), editor = note, session.editor
    asked = path, session.offset(lines, parameters.position), session.uri
    if (answer := editor.navigation.hover(*asked) or await editor.cited_code.hover(*asked)) is None:
        return None
    span, markdown = answer
    content = types.MarkupContent(types.MarkupKind.Markdown, markdown)
    if session.lacks("hover.content_format", types.MarkupKind.Markdown):
        content = types.MarkupContent(types.MarkupKind.PlainText, _as_plain_text(markdown))
    return types.Hover(content, session.range(lines, *span))


def _as_plain_text(markdown: str) -> str:
    """Code keeps its indentation and its signs."""
    lines, fence = [], ""
    for line in markdown.split("\n"):
        if line.startswith(fence or "```"):
            fence = "" if fence else "`" * line.count("`")
        else:
            lines.append(line if fence else plain(line))
    return "\n".join(lines)


def document_symbols(
    session: ClientSession, parameters: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    if (note := session.note(parameters.text_document.uri)) is None:
        return list[types.DocumentSymbol]()
    path, lines = note
    headings = session.editor.navigation.headings(path)
    if not session.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_information(session, symbol) for symbol in headings]
    top: list[types.DocumentSymbol] = []
    open_sections: list[tuple[int, types.DocumentSymbol, list[types.DocumentSymbol]]] = []
    for heading in headings:
        while open_sections and open_sections[-1][0] >= heading.level:
            open_sections.pop()[1].range.end = session.position(lines, heading.section_start)
        children: list[types.DocumentSymbol] = []
        symbol = types.DocumentSymbol(
            name=heading.name,
            kind=types.SymbolKind.String,
            range=session.range(lines, heading.section_start, len(lines.text)),
            selection_range=session.range(lines, heading.place.start, heading.place.end),
            children=children,
        )
        (open_sections[-1][2] if open_sections else top).append(symbol)
        open_sections.append((heading.level, symbol, children))
    return top


def workspace_symbols(session: ClientSession, parameters: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    return [_information(session, symbol) for symbol in session.editor.navigation.symbols(parameters.query)]


def _information(session: ClientSession, symbol: Symbol) -> types.SymbolInformation:
    is_struck_out = symbol.is_retired and session.supports("workspace.symbol.tag_support")
    return types.SymbolInformation(
        name=symbol.name,
        kind=types.SymbolKind.File if symbol.kind == "note" else types.SymbolKind.String,
        location=session.location(symbol.place),
        container_name=symbol.container,
        tags=[types.SymbolTag.Deprecated] if is_struck_out else None,
    )

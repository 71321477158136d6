"""Finding one's way between notes."""

import re
from itertools import chain, islice

from lsprotocol import types

from memls.lsp.session import Session
from memls.model.entry import Entry
from memls.queries.completion import matching
from memls.queries.hover import hover as describe
from memls.queries.references import link_at, references
from memls.safety.secrets import mask_secrets
from memls.store.resolve import anchor_span, resolve, resolved_links
from memls.store.store import Store
from memls.syntax.document import Heading, Link
from memls.text import paths
from memls.text.prose import plain

_MOST_SYMBOLS = 200
_SYMBOL_TAGS = "workspace.symbol.tag_support"


def find_references(session: Session, parameters: types.ReferenceParams) -> list[types.Location]:
    found = session.entry(parameters.text_document.uri)
    if found is None:
        return []
    store, entry = found
    offset = session.offset(entry.document.lines, parameters.position)
    path, links = references(list(session.workspace.checkers.values()), store, entry, offset)
    locations = [
        types.Location(
            session.uri(each.entry.path), session.range(each.entry.document.lines, each.link.start, each.link.end)
        )
        for each in links
    ]
    if parameters.context.include_declaration and store.facts(path):
        locations.insert(0, session.location(path, *store.entry(path).span()))
    return locations


def definition(session: Session, parameters: types.DefinitionParams) -> list[types.Location]:
    found = session.entry(parameters.text_document.uri)
    if found is None:
        return []
    store, entry = found
    link = link_at(entry, session.offset(entry.document.lines, parameters.position))
    targets = resolve(store, entry.path, link).targets if link else ()
    files = [path for path in targets if session.workspace.host.kind(path) == "file"]
    return [types.Location(session.uri(path), _landing(session, store, path, link)) for path in files if link]


def _landing(session: Session, store: Store, path: str, link: Link) -> types.Range:
    if span := anchor_span(store, path, link):
        return session.range(store.entry(path).document.lines, *span)
    numbered = re.match(r"L(\d{1,9})", link.fragment)
    start = types.Position(max(0, int(numbered[1]) - 1) if numbered else 0, 0)
    return types.Range(start, start)


def document_links(session: Session, parameters: types.DocumentLinkParams) -> list[types.DocumentLink]:
    found = session.entry(parameters.text_document.uri)
    if found is None:
        return []
    store, entry = found
    links = []
    for link, resolution in resolved_links(store, entry):
        if path := resolution.path:
            line = _landing(session, store, path, link).start.line
            where = session.range(entry.document.lines, link.target_start, link.destination_end)
            links.append(types.DocumentLink(where, session.uri(path) + (f"#L{line + 1}" if line else "")))
    return links


def hover(session: Session, parameters: types.HoverParams) -> types.Hover | None:
    found = session.entry(parameters.text_document.uri)
    if found is None:
        return None
    store, entry = found
    lines = entry.document.lines
    answer = describe(
        store, entry, session.offset(lines, parameters.position), session.workspace.now.date(), session.uri
    )
    if answer is None:
        return None
    content = types.MarkupContent(types.MarkupKind.Markdown, answer[1])
    if session.lacks("hover.content_format", types.MarkupKind.Markdown):
        content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(map(plain, answer[1].split("\n"))))
    return types.Hover(content, session.range(lines, *answer[0]))


def document_symbols(
    session: Session, parameters: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    found = session.entry(parameters.text_document.uri)
    if found is None:
        return list[types.DocumentSymbol]()
    document = found[1].document
    if not session.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_heading_symbol(session, found[1], heading) for heading in document.headings]
    top: list[types.DocumentSymbol] = []
    open_sections: list[tuple[int, types.DocumentSymbol, list[types.DocumentSymbol]]] = []
    for heading in document.headings:
        while open_sections and open_sections[-1][0] >= heading.level:
            open_sections.pop()[1].range.end = session.position(document.lines, heading.start)
        children: list[types.DocumentSymbol] = []
        symbol = types.DocumentSymbol(
            name=_name(heading.text),
            kind=types.SymbolKind.String,
            range=session.range(document.lines, heading.start, len(document.text)),
            selection_range=session.range(document.lines, heading.text_start, heading.text_end),
            children=children,
        )
        (open_sections[-1][2] if open_sections else top).append(symbol)
        open_sections.append((heading.level, symbol, children))
    return top


def workspace_symbols(session: Session, parameters: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    """Notes by path, title or name; then headings."""
    words = parameters.query.lower().split()
    stores = session.workspace.stores
    notes = (
        _note_symbol(session, store, store.entry(path))
        for store in stores
        for path in matching(store, parameters.query)
        if paths.is_markdown(path)
    )
    headings = (
        _heading_symbol(session, entry, heading)
        for store in (stores if words else ())
        for entry in store.loaded_entries()
        for heading in entry.document.headings
        if heading.level > 1 and entry.role != "source" and all(word in heading.text.lower() for word in words)
    )
    return list(islice(chain(notes, headings), _MOST_SYMBOLS))


def _name(words: str) -> str:
    """A symbol's name may not be empty."""
    return mask_secrets(words).strip() or "(untitled)"


def _note_symbol(session: Session, store: Store, entry: Entry) -> types.SymbolInformation:
    return types.SymbolInformation(
        name=_name(entry.title),
        kind=types.SymbolKind.File,
        location=session.location(entry.path, *entry.span()),
        container_name=store.display(entry.path),
        tags=[types.SymbolTag.Deprecated] if entry.facts.retired and session.supports(_SYMBOL_TAGS) else None,
    )


def _heading_symbol(session: Session, entry: Entry, heading: Heading) -> types.SymbolInformation:
    location = session.location(entry.path, heading.text_start, heading.text_end)
    return types.SymbolInformation(
        name=_name(heading.text), kind=types.SymbolKind.String, location=location, container_name=_name(entry.title)
    )

"""Finding one's way between notes."""

from lsprotocol import types

from memls.lsp.session import Session
from memls.queries.references import references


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

"""Finding one's way between notes."""

import re
from collections.abc import Callable
from itertools import chain, islice
from typing import Literal, NamedTuple

from memls.engine.origins.serving import outside_texts
from memls.engine.workspace.workspace import Workspace
from memls.model.entry import Entry
from memls.origins.ledger import Ledger
from memls.queries.completion import matching
from memls.queries.hover import hover, with_origin
from memls.queries.references import link_at, references
from memls.safety.secrets import mask_secrets
from memls.store.links.resolve import anchor_span, resolve, resolved_links
from memls.store.store import Store
from memls.syntax.document import Heading, Link
from memls.text import paths
from memls.text.edits import Span

_MOST_SYMBOLS = 200


class FileSpan(NamedTuple):
    path: str
    start: int
    end: int


class LinkTarget(NamedTuple):
    """A link's destination as written, and where it leads."""

    start: int
    end: int
    target: FileSpan


class Symbol(NamedTuple):
    kind: Literal["note", "heading"]
    name: str
    container: str
    place: FileSpan
    is_retired: bool = False
    level: int = 0
    section_start: int = 0


class Navigation:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def definitions(self, path: str, offset: int) -> list[FileSpan]:
        store, entry = self._workspace.note(path)
        if (link := link_at(entry, offset)) is None:
            return []
        targets = resolve(store, path, link).targets
        return [self._landing(store, target, link) for target in targets if self._workspace.host.kind(target) == "file"]

    def links(self, path: str) -> list[LinkTarget]:
        store, entry = self._workspace.note(path)
        return [
            LinkTarget(link.target_start, link.destination_end, self._landing(store, resolution.path, link))
            for link, resolution in resolved_links(store, entry)
            if resolution.path
        ]

    def _landing(self, store: Store, path: str, link: Link) -> FileSpan:
        if span := anchor_span(store, path, link):
            return FileSpan(path, *span)
        numbered = re.match(r"L(\d{1,9})", link.fragment)
        start = self._workspace.lines(path).offset(max(0, int(numbered[1]) - 1), 0) if numbered else 0
        return FileSpan(path, start, start)

    def references(self, path: str, offset: int, with_declaration: bool) -> list[FileSpan]:
        store, entry = self._workspace.note(path)
        target, links = references(list(self._workspace.checkers.values()), store, entry, offset)
        declared = [FileSpan(target, *store.entry(target).span())] if with_declaration and store.facts(target) else []
        return declared + [FileSpan(found.entry.path, found.link.start, found.link.end) for found in links]

    def hover(self, path: str, offset: int, uri: Callable[[str], str]) -> tuple[Span, str] | None:
        """Markdown, and the text that it is about."""
        store, entry = self._workspace.note(path)
        card = hover(store, entry, offset, self._workspace.now.date(), uri)
        return with_origin(card, outside_texts(Ledger.open(), entry), offset)

    def headings(self, path: str) -> list[Symbol]:
        entry = self._workspace.note(path)[1]
        return [_heading_symbol(entry, heading) for heading in entry.document.headings]

    def symbols(self, query: str) -> list[Symbol]:
        """Notes by path, title or name, and then headings."""
        words, stores = query.lower().split(), self._workspace.stores
        notes = (
            _note_symbol(store, store.entry(path))
            for store in stores
            for path in matching(store, query)
            if paths.is_markdown(path)
        )
        headings = (
            _heading_symbol(entry, heading)
            for store in (stores if words else ())
            for entry in store.loaded_entries()
            for heading in entry.document.headings
            if heading.level > 1 and entry.role != "source" and all(word in heading.text.lower() for word in words)
        )
        return list(islice(chain(notes, headings), _MOST_SYMBOLS))


def _name(words: str) -> str:
    """A symbol's name may not be empty."""
    return mask_secrets(words).strip() or "(untitled)"


def _note_symbol(store: Store, entry: Entry) -> Symbol:
    place = FileSpan(entry.path, *entry.span())
    return Symbol("note", _name(entry.title), store.display(entry.path), place, bool(entry.facts.retired))


def _heading_symbol(entry: Entry, heading: Heading) -> Symbol:
    place = FileSpan(entry.path, heading.text_start, heading.text_end)
    name, container = _name(heading.text), _name(entry.title)
    return Symbol("heading", name, container, place, level=heading.level, section_start=heading.start)

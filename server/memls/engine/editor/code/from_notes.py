"""From a note to the code: definition, links, hover and completion."""

import asyncio
from collections.abc import Callable

from memls.drift.claims import Cited
from memls.engine.editor.code.card import card
from memls.engine.editor.code.citing import CitingNote
from memls.engine.editor.code.completion import complete_code, typed_in_span
from memls.engine.editor.code.places import Citation, CodePlace, citation, places_of
from memls.engine.editor.code.reading import CodeReader
from memls.engine.workspace.workspace import Workspace
from memls.queries.completion import Completions
from memls.text.edits import Span

_PATIENCE_SECONDS = 3
"""How long a request waits for the code to be read. It is then answered from the part that is."""
_MOST_LINKS = 500


class CitedCode:
    def __init__(self, workspace: Workspace, reader: CodeReader) -> None:
        self._workspace, self._reader = workspace, reader

    async def definitions(self, path: str, offset: int) -> list[CodePlace]:
        found = await self._citation_at(path, offset)
        return await asyncio.to_thread(places_of, found, may_search=True) if found else []

    async def hover(self, path: str, offset: int, uri: Callable[[str], str]) -> tuple[Span, str] | None:
        found = await self._citation_at(path, offset)
        if not (found and (places := await asyncio.to_thread(places_of, found, may_search=True))):
            return None
        return Span(found.cited.start, found.cited.end), await asyncio.to_thread(card, found, places, uri)

    async def links(self, path: str) -> list[tuple[Span, CodePlace]]:
        """The citations that can mean only one file. A code block would be underlined all over."""
        note = CitingNote(*self._workspace.note(path))
        spans: dict[Span, Cited] = {}
        for cited in (cited for cited in note.citations if cited.setting != "block" and not cited.value):
            spans.setdefault(Span(cited.start, cited.end), cited)
        found = [each for each in await self._located(note, list(spans.values())[:_MOST_LINKS]) if len(each.files) == 1]

        def link() -> list[tuple[Span, CodePlace]]:
            by_file = sorted(found, key=lambda each: each.files)
            places = ((each.cited, places_of(each, may_search=False)) for each in by_file)
            return sorted((Span(cited.start, cited.end), first[0]) for cited, first in places if first)

        return await asyncio.to_thread(link) if found else []

    async def complete(self, path: str, offset: int) -> Completions | None:
        store, entry = self._workspace.note(path)
        if (typed := typed_in_span(entry, offset)) is None or (code := self._reader.code_of(store)) is None:
            return None
        if not code.is_read:
            await self._reader.wait_for(code, _PATIENCE_SECONDS / 3)
        return complete_code(code, entry.text, offset, typed)

    async def _citation_at(self, path: str, offset: int) -> Citation | None:
        note = CitingNote(*self._workspace.note(path))
        cited = note.cited_at(offset)
        return next(iter(await self._located(note, [cited] if cited else [])), None)

    async def _located(self, note: CitingNote, citations: list[Cited]) -> list[Citation]:
        if not citations or (code := self._reader.code_of(note.store)) is None:
            return []
        await self._reader.wait_for(code, _PATIENCE_SECONDS)
        return [citation(note, cited, code) for cited in citations]

"""From a source file to its notes: which notes cite it, and what to offer when cited code is renamed."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict

from memls.drift.code_names import MAX_CODE_BYTES, is_code
from memls.drift.kinds.names import successor
from memls.engine.editor.code.citing import CitingNote
from memls.engine.editor.code.following import Follow, Moves, name_edits
from memls.engine.editor.code.places import code_version
from memls.engine.editor.code.project import FileNames, ProjectCode, file_names
from memls.engine.editor.code.reading import CodeReader
from memls.model.answers import Offer
from memls.safety.screen import visible_text
from memls.search.excerpts import excerpt_at
from memls.text import paths
from memls.text.prose import count_with_noun, list_first_few, one_line

_MOST_PASSAGES = 50


class Passage(TypedDict):
    path: str
    line: int
    title: str
    excerpt: str


class SourceLens(TypedDict):
    line: int
    name: str | None
    title: str
    passages: list[Passage]


class RenameOffer(TypedDict):
    message: str
    offer: Offer


class _LostName(NamedTuple):
    """A cited name that has left its file. A rename by hand can take several saves."""

    last_text: str
    notes: frozenset[str]
    offered: str = ""


class CitingNotes:
    def __init__(self, reader: CodeReader) -> None:
        self._reader = reader
        self._lost: dict[str, dict[str, _LostName]] = {}

    async def lenses(self, path: str, text: str) -> list[SourceLens]:
        """`text` is what the editor holds, saved or not. Until the code is read, a name may seem to have no rival."""
        if (found := await self._source(path, needs_all=False)) is None:
            return []
        code, file, notes = found
        lenses = []
        if passages := _passages((note, _mentions_of_file(note, code, file)) for note in notes):
            lenses.append(_lens(0, None, passages))
        text = _as_code(file, text)
        citing = _citing(notes, code, file, await asyncio.to_thread(file_names, text))
        heads = await asyncio.to_thread(lambda: {name: code_version(text).heads(name) for name in citing})
        for name in filter(heads.get, citing):
            places = ((note, [each.start for each in note.citations if each.name == name]) for note in citing[name])
            lenses.append(_lens(heads[name][0], name, _passages(places)))
        return sorted(lenses, key=lambda lens: lens["line"])

    async def saved(self, path: str, before: str) -> RenameOffer | None:
        """`before` is what the file held until it was saved."""
        if (found := await self._source(path, needs_all=True)) is None:
            return None
        code, file, notes = found
        before, after = _as_code(file, before), _as_code(file, code.text(file))
        old, new = await asyncio.to_thread(lambda: (file_names(before), file_names(after)))
        lost = self._lost.pop(path, {})
        for name, citing in _citing(notes, code, file, old).items():
            lost[name] = _LostName(before, frozenset(note.entry.path for note in citing))
        defined = new.outer | new.members
        code.learn(file, new)
        lost = self._lost[path] = {name: known for name, known in lost.items() if name not in defined}
        successors = await asyncio.to_thread(_successors, dict(lost), after)
        renames = {name: to for name, to in successors.items() if to in defined}
        if all(lost[name].offered == to for name, to in renames.items()):
            return None
        lost |= {name: lost[name]._replace(offered=to) for name, to in renames.items()}
        meant = [note for note in notes if any(note.entry.path in lost[name].notes for name in renames)]
        meant = [note for note in meant if any(name_edits(note, renames))]
        cited = {name: to for name, to in renames.items() if any(name in note.names for note in meant)}
        return _offer(meant, cited, code, file)

    async def moved(self, moves: Sequence[tuple[str, str]]) -> RenameOffer | None:
        """For files and folders that the editor has renamed."""
        if not moves or (code := self._reader.code_around(moves[0][0])) is None:
            return None
        await self._reader.wait_for(code)
        inside = (move for move in moves if all(paths.within(path, code.root) for path in move))
        renames = {paths.relative(old, code.root): paths.relative(new, code.root) for old, new in inside}
        change = await asyncio.to_thread(Moves, code.files, renames)
        notes = [note for note in await self._reader.notes_on(code) if any(change.edits(note)) and note.counts]
        return _offer(notes, renames, code)

    async def _source(self, path: str, needs_all: bool) -> tuple[ProjectCode, str, list[CitingNote]] | None:
        if paths.is_markdown(path) or (code := self._reader.code_around(path)) is None:
            return None
        file = paths.relative(path, code.root)
        await code.listed.wait()
        if (needs_all and not code.is_read) or (code.is_read and file not in code.files):
            await self._reader.wait_for(code)
        return (code, file, await self._reader.notes_on(code)) if file in code.files else None


def _as_code(file: str, text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n") if is_code(file) and len(text) <= MAX_CODE_BYTES else ""


def _mentions_of_file(note: CitingNote, code: ProjectCode, file: str) -> list[int]:
    if (name := paths.name(file)) not in note.file_names or not note.counts:
        return []
    cited = (each for each in note.paths if each.name.endswith(name) and note.paths_meant(each, code.table) == [file])
    return [*(each.start for each in cited), *note.links_to(paths.join(code.root, file))]


def _citing(notes: list[CitingNote], code: ProjectCode, file: str, own: FileNames) -> dict[str, list[CitingNote]]:
    """For each name of this version of the file, the notes that can mean no other file by it."""
    defined, citing = own.outer | own.members, dict[str, list[CitingNote]]()
    with code.supposing(file, own):
        for note in (note for note in notes if not note.names.isdisjoint(defined) and note.counts):
            for name in sorted(note.names & defined):
                if note.definers(name, code) == [file]:
                    citing.setdefault(name, []).append(note)
    return citing


def _successors(lost: Mapping[str, _LostName], after: str) -> dict[str, str]:
    """A name whose definition has only been cut out, or moved to another file, has none."""
    return {name: successor(name, known.last_text, after) for name, known in lost.items()}


def _passages(mentions: Iterable[tuple[CitingNote, list[int]]]) -> list[tuple[CitingNote, int]]:
    """The first mention of each note, in its text if it has one there."""
    found = (
        (note, min(offsets, key=lambda offset: (offset < note.entry.body_start, offset)))
        for note, offsets in mentions
        if offsets
    )
    return sorted(found, key=lambda each: (each[0].entry.role == "index", each[0].entry.path))


def _lens(line: int, name: str | None, mentions: list[tuple[CitingNote, int]]) -> SourceLens:
    passages = []
    for note, offset in mentions[:_MOST_PASSAGES]:
        number, excerpt = excerpt_at(note.entry, offset)
        title = one_line(visible_text(note.entry.title))
        passages.append(Passage(path=note.entry.path, line=number, title=title, excerpt=excerpt))
    title = count_with_noun(len(mentions), "note") + ("" if name else " on this file")
    return SourceLens(line=line, name=name, title=title, passages=passages)


def _offer(
    notes: list[CitingNote], renames: Mapping[str, str], code: ProjectCode, file: str = ""
) -> RenameOffer | None:
    if not notes:
        return None
    old, new = (list_first_few([f"`{name}`" for name in names]) for names in (renames, renames.values()))
    cites, verb = "cite" if notes[1:] else "cites", "are" if len(renames) > 1 else "is"
    message = f"{count_with_noun(len(notes), 'note')} {cites} {old}, which {verb} now {new}."
    named = {"old": list(renames), "new": list(renames.values()), **({"file": file} if file else {})}
    arguments: dict[str, object] = {"notes": [note.entry.path for note in notes], **named, "folder": code.root}
    return RenameOffer(message=message, offer=Offer(title="Update the notes", command=Follow.name, arguments=arguments))

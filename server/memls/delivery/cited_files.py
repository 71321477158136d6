"""Which files of the code the notes cite, and which notes are the best to bring for each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memls.delivery.catalogue import MOST_NOTES
from memls.delivery.records import NoteRecord
from memls.drift.citations import cited_code
from memls.drift.code_names import is_compound
from memls.model.entry import Entry
from memls.safety.screen import may_be_repeated
from memls.search.excerpts import excerpt_at
from memls.store.links.resolve import resolved_links
from memls.store.store import Store
from memls.system.folders import resolved
from memls.system.git.commands import output
from memls.text import paths
from memls.text.prose import plain, shorten
from memls.trust.view import own_text

_LONGEST_WHOLE = 320
_LONGEST_DESCRIPTION = 140


class Mention(NamedTuple):
    """A place where a note cites a file, or a name that only one file may define."""

    project: str
    is_path: bool
    cited: str
    line: int
    passage: str
    note: int = 0
    """Its number in the catalogue."""


def mentions_in(store: Store, entry: Entry) -> Iterator[Mention]:
    """The first mention of each thing, in the text if there is one. A link to another note cites no code."""
    if not (project := store.project):
        return
    places = [
        (cited.start, cited.kind == "path", cited.name)
        for cited in cited_code(entry)
        if cited.kind == "path" or (cited.kind == "name" and is_compound(cited.name))
    ]
    places += [
        (link.start, True, paths.relative(found.path, project))
        for link, found in resolved_links(store, entry)
        if found.path and paths.within(found.path, project) and not store.owns(found.path)
    ]
    first: dict[tuple[bool, str], int] = {}
    for start, is_path, name in sorted(places, key=lambda place: (place[0] < entry.body_start, place[0])):
        first.setdefault((is_path, name), start)
    for (is_path, name), start in first.items():
        line, sentence = excerpt_at(entry, start)
        yield Mention(project, is_path, name, line, _with_its_point(entry, start, sentence))


def _with_its_point(entry: Entry, offset: int, sentence: str) -> str:
    """A citing sentence often says only where. What was decided stands before it, or in the note's description."""
    block = entry.document.block_at(offset)
    is_short = block is not None and block.kind != "code" and block.end - block.content_start <= _LONGEST_WHOLE
    passage = plain(own_text(entry)[block.content_start : block.end]) if block and is_short else sentence
    description = shorten(plain(entry.value("description") or entry.value("summary")), _LONGEST_DESCRIPTION)
    if not description or offset < entry.body_start or description.rstrip(".…") in passage:
        return passage
    return f"{description} … {passage}"


class ProjectFiles:
    def __init__(self, project: str) -> None:
        self.project = project
        listed = output(project, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        self.files = list(dict.fromkeys(filter(None, listed.split("\0"))))
        self._by_name: dict[str, list[str]] = {}
        for file in self.files:
            self._by_name.setdefault(paths.name(file), []).append(file)

    def named_by(self, cited: str) -> str | None:
        """The file whose whole path is `cited`, or the only one whose path ends so. Git may not know of it."""
        fitting = [file for file in self._by_name.get(paths.name(cited), ()) if f"/{file}".endswith(f"/{cited}")]
        return cited if cited in fitting or not fitting else None if fitting[1:] else fitting[0]


def best_for_each_file(
    mentions: Mapping[Mention, str], notes: Sequence[NoteRecord]
) -> Iterator[tuple[str, list[tuple[int, int, str, str]]]]:
    """Each cited file with its best notes. `mentions` gives the file of each, from its project's root.

    Decisions and corrections come first, then notes with more evidence, and then those that cite fewer other files.
    """
    by_file: dict[str, dict[int, list[Mention]]] = {}
    for mention, file in mentions.items():
        by_file.setdefault(paths.join(mention.project, file), {}).setdefault(mention.note, []).append(mention)
    breadth = [0] * len(notes)
    for number in (number for citing in by_file.values() for number in citing):
        breadth[number] += 1

    def rank(own: list[Mention]) -> tuple[bool, float, int]:
        note = notes[own[0].note]
        return not note.is_guidance, -sum(map(_weight, own)) / breadth[own[0].note] ** 0.5, -(note.written or 0)

    for file, citing in by_file.items():
        best = (max(own, key=_weight) for own in sorted(citing.values(), key=rank)[:MOST_NOTES])
        yield resolved(file), [(m.note, m.line, m.passage, m.cited) for m in best if may_be_repeated(m.passage)]


def _weight(mention: Mention) -> int:
    return 1 if not mention.is_path else 4 if "/" in mention.cited else 2

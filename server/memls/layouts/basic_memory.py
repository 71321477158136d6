"""Basic Memory: notes with a `permalink` that repeats their path. The app keeps its own index, in a database."""

import re
from itertools import islice
from typing import Self

from memls.model.host import Host, subfolders
from memls.model.layout import Layout
from memls.model.records import Note
from memls.syntax.fields import Value
from memls.text import paths
from memls.text.patterns import regex

_PERMALINK = regex(r"""\A\ufeff?---\s(?=(?:.*\n){0,20}?type:)(?:.*\n){0,20}?permalink: *["']?([^/\s"'][^\s"']*)""")
_SAMPLED_FOLDERS = 4


class BasicMemory(Layout):
    name = "basic-memory"
    links_only = True

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        """The root is the folder that the permalinks start from."""
        folders = (folder, *islice(subfolders(host, folder), _SAMPLED_FOLDERS))
        firsts = (_first_note(host, place) for place in folders)
        is_root = any(path and _has_permalink_from(host, path, folder) for path in firsts)
        return cls.at(host, folder) if is_root else None

    @property
    def is_main(self) -> bool:
        return False

    def fields_for_new_entry(self, path: str, note: Note) -> dict[str, Value]:
        permalink = paths.without_markdown_suffix(paths.relative(path, self.root))
        fields: dict[str, Value] = {"title": note.title, "type": note.type or "note", "permalink": permalink}
        return fields | ({"tags": list(note.tags)} if note.tags else {}) | super().fields_for_new_entry(path, note)


def _first_note(host: Host, folder: str) -> str | None:
    """It goes by names, since `own_files` would build a path for each file of a folder that has no note."""
    names = (name for name, kind in host.listing(folder).items() if kind == "file" and paths.is_markdown(name))
    return next((paths.join(folder, name) for name in names if paths.stem(name).lower() != "readme"), None)


def _has_permalink_from(host: Host, path: str, root: str) -> bool:
    """Whether the note's permalink is its path from `root`. Newer versions put the project's name in front."""
    found = _PERMALINK.match(host.head(path))
    if found is None:
        return False
    own = _words(paths.without_markdown_suffix(paths.relative(path, root)))
    is_in_subfolder = paths.parent(path) != root
    return _words(found[1]) == own or (is_in_subfolder and _words(found[1].partition("/")[2]) == own)


def _words(path: str) -> str:
    return re.sub(r"[^\w/]|_", "", path.lower())

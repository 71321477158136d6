"""A project's files and the names that they define, read between keystrokes."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from stat import S_ISREG
from typing import NamedTuple

from memls.delivery.cited_files import ProjectFiles
from memls.drift.code_names import is_code
from memls.drift.path_table import PathTable
from memls.drift.recording import code_text
from memls.drift.tracing import distance_from_the_root, is_aside
from memls.search.own_names import MOST_READ, names_in
from memls.system.folders import FileSignature, is_recent

GiveWay = Callable[[], Awaitable[None]]
"""Awaited after each small step, so that the work never holds up an edit."""

_LONG_FILE = 20_000
"""In characters. A longer file is more than a small step, and is read on another thread."""


class FileNames(NamedTuple):
    signature: FileSignature | None
    size: int = 0
    outer: frozenset[str] = frozenset()
    """What it defines at the margin."""
    members: frozenset[str] = frozenset()
    declared: frozenset[str] = frozenset()
    """The members that are methods, types or constants, and not keys or variables."""


class ProjectCode:
    """Paths are from the project's root. A file that git ignores is unknown here, and so is a symlink."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.files: frozenset[str] = frozenset()
        self.table = PathTable(())
        self.listed = asyncio.Event()
        """It is set once the files are known, long before their names are."""
        self.is_read = False
        """Whether the names have been read once."""
        self.is_partial = False
        """Whether there is too much code to read all of it."""
        self._names: dict[str, FileNames] = {}
        self._definers: dict[str, dict[str, tuple[str, ...]]] = {}
        """The files that define each name, under the name's first two letters, by which completion finds it."""

    def text(self, path: str) -> str:
        return code_text(self.root, path)

    def definers(self, name: str) -> list[str]:
        """Those that define it at the margin, or else those that define it further in."""
        files = self._definers.get(name[:2].lower(), {}).get(name, ())
        return [file for file in files if self.is_outer(name, file)] or list(files)

    def is_outer(self, name: str, file: str) -> bool:
        return file in self._names and name in self._names[file].outer

    def is_declared(self, name: str, file: str) -> bool:
        """In a test, only the tests count, since it also fills in the constants and fields of other code."""
        return name in self._names[file].declared and (not is_aside(file) or name.lower().startswith("test"))

    def names_starting(self, typed: str) -> list[str]:
        start = typed.lower()
        return [name for name in self._definers.get(start[:2], ()) if name.lower().startswith(start)]

    async def catch_up(self, give_way: GiveWay) -> bool:
        """Returns whether anything has changed."""
        before = self.files, dict(self._names)
        self.files, self.table, code = await asyncio.to_thread(self._list)
        self.listed.set()
        for path in self._names.keys() - self.files:
            self.learn(path, FileNames(None))
            del self._names[path]
        room = MOST_READ
        for path, now in code:
            known = self._names.get(path)
            if known is None or known.signature is None or known.signature != now:
                text = self.text(path)
                is_long = len(text) > _LONG_FILE
                self.learn(path, await asyncio.to_thread(file_names, text, now) if is_long else file_names(text, now))
                await give_way()
            if (room := room - self._names[path].size) < 0:
                break
        self.is_read, self.is_partial = True, room < 0
        return before != (self.files, self._names)

    def _list(self) -> tuple[frozenset[str], PathTable, list[tuple[str, FileSignature | None]]]:
        """Git also lists a symlink, a submodule and a file that has just been deleted."""
        present: dict[str, FileSignature] = {}
        for path in ProjectFiles(self.root).files:
            with suppress(OSError):
                if S_ISREG((status := os.lstat(f"{self.root}/{path}")).st_mode):
                    present[path] = status.st_mtime_ns, status.st_ctime_ns, status.st_size
        code = sorted(filter(is_code, present), key=distance_from_the_root)
        files = frozenset(present)
        table = self.table if files == self.files else PathTable(files)
        # A file that was written a moment ago can change again, and keep its signature.
        return files, table, [(path, None if is_recent(present[path]) else present[path]) for path in code]

    @contextmanager
    def supposing(self, path: str, names: FileNames) -> Iterator[None]:
        """Inside the block, a file defines what another version of it does."""
        known = self._names.get(path, FileNames(None))
        self.learn(path, names)
        try:
            yield
        finally:
            self.learn(path, known)

    def learn(self, path: str, new: FileNames) -> None:
        old = self._names.get(path, FileNames(None))
        before, after = old.outer | old.members, new.outer | new.members
        self._names[path] = new
        for name in before ^ after:
            definers = self._definers.setdefault(name[:2].lower(), {})
            others = definers.pop(name, ())
            if files := (*others, path) if name in after else tuple(file for file in others if file != path):
                definers[name] = files


def file_names(text: str, known: FileSignature | None = None) -> FileNames:
    outer, members = names_in(text)
    members -= outer
    declared = (name for name in members if name[0].isupper() or f"{name}(" in text or f"def {name}" in text)
    return FileNames(known, len(text), frozenset(outer), frozenset(members), frozenset(declared))

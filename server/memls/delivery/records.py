"""The catalogue's file: plain values by kind and key, so that a hook reads only the few that it needs."""

import marshal
import os
import sqlite3
import sys
import zlib
from _blake2 import blake2b  # `hashlib` would also load OpenSSL.
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any, Literal, NamedTuple

import memls
from memls.system.folders import FileSignature, cache_folder, resolved, signature
from memls.system.held_files import patiently

Kind = Literal["overview", "basis", "watched", "reading", "note", "term", "citing", "outdated"]

_KEPT_RELEASES = 2
"""A plugin and an installed memls may serve one project."""


class Watched(NamedTuple):
    """Some files and folders as they were when the catalogue was built."""

    files: dict[str, FileSignature | None]
    folders: dict[str, tuple[FileSignature | None, list[str]]]
    """Each with those of its names that may be notes or hold some."""

    def has_changed(self) -> bool:
        return any(signature(path) != known for path, known in self.files.items()) or any(
            signature(folder) != known and names_in(folder) != names for folder, (known, names) in self.folders.items()
        )


class Overview(NamedTuple):
    is_on: bool
    has_history: bool
    loaded: list[str]
    note_count: int
    store_count: int
    settings: dict[str, FileSignature | None]
    """The configuration files, which decide what may be brought."""
    histories: dict[str, str]
    """The state of each repository that the notes were held against."""


class NoteRecord(NamedTuple):
    path: str
    signature: FileSignature | None
    store: int | None
    """The number of its store, if a change to another file there can withhold it."""
    type: str
    is_guidance: bool
    """Whether it is a decision or a user's correction."""
    state: str
    written: int | None
    """The ordinal of the day of its last change."""
    heading: str
    """The terms of its name and description, with spaces between them."""
    pieces: list[tuple[int, str, str]]
    """The line, the plain words and the terms of each piece of its text."""


def names_in(folder: str) -> list[str]:
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return []
    return sorted(name for name in names if "." not in name[1:] or name.lower().endswith((".md", ".markdown", ".mdc")))


def catalogue_file(folder: str, agent: str) -> str:
    """Its name changes with each installation of memls, which may withhold more or keep other records."""
    release = _digest(repr((memls.__version__, sys.version, signature(__file__))))
    return f"{cache_folder()}/stores/catalogue-{_digest(f'{agent} {resolved(folder)}')}/{release}.sqlite"


def _digest(text: str) -> str:
    return blake2b(_encoded(text), digest_size=8).hexdigest()


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


class Records:
    def __init__(self, file: str) -> None:
        self._file = file
        self._database: sqlite3.Connection | None = None
        if os.path.isfile(file):
            with suppress(sqlite3.Error, OSError):
                self._database = _copy_in_memory(file) if os.name == "nt" else sqlite3.connect(file)

    def get(self, kind: Kind, key: object = "") -> Any:
        """None if there is no such record. A damaged file is removed, so that the next hook has it built again."""
        if self._database is None:
            return None
        try:
            query = "SELECT value, checksum FROM records WHERE key = ?"
            row = self._database.execute(query, (_encoded(f"{kind} {key}"),)).fetchone()
            if row is None or zlib.crc32(row[0]) == row[1]:
                return row and marshal.loads(row[0])
        except (sqlite3.Error, TypeError):
            pass
        self.close()
        with suppress(OSError):
            os.remove(self._file)
        return None

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None


def _copy_in_memory(file: str) -> sqlite3.Connection:
    """On Windows, no build could replace a file that a hook keeps open while it waits for that build."""
    database = sqlite3.connect(":memory:")
    with open(file, "rb") as source:
        if data := source.read():
            database.deserialize(data)
    return database


def write_records(file: str, records: Iterable[tuple[Kind, object, Any]]) -> None:
    """Replace the file at one stroke. If it cannot be written, the old one stays."""
    folder, temporary = os.path.dirname(file), f"{file}.{os.getpid()}.tmp"
    values = ((_encoded(f"{kind} {key}"), marshal.dumps(value)) for kind, key, value in records)
    with suppress(OSError, sqlite3.Error):
        try:
            os.makedirs(folder, 0o700, exist_ok=True)
            with closing(sqlite3.connect(temporary)) as database, database:
                database.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    "CREATE TABLE records (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER)"
                )
                rows = ((key, value, zlib.crc32(value)) for key, value in values)
                database.executemany("INSERT INTO records VALUES (?, ?, ?)", rows)
            patiently(lambda: os.replace(temporary, file))
        finally:
            if os.path.exists(temporary):
                os.remove(temporary)
        for old in sorted(os.scandir(folder), key=lambda other: other.stat().st_mtime)[:-_KEPT_RELEASES]:
            os.remove(old.path)

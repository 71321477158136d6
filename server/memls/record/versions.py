"""The versions of notes in the record: their tables, and reading and adding one."""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memls.model.past import Change
from memls.record.database import Database, Table
from memls.text.lines import split_lines

SECOND = 1_000_000_000
"""Times are in nanoseconds."""
UNTOLD, TOLD = 1, 2

TABLES = (
    # `file` is the name that the note had then. A column `path` would follow it when it moves.
    Table(
        "versions",
        "id INTEGER PRIMARY KEY AUTOINCREMENT, note INTEGER, previous INTEGER, store TEXT, file TEXT, old_file TEXT, "
        "change TEXT, time INTEGER, seen INTEGER, author TEXT, session TEXT, operation TEXT, digest TEXT, "
        "size INTEGER, is_first_seen INTEGER, is_in_git INTEGER, loss INTEGER",
        ("note", "store, loss", "seen", "is_first_seen"),
    ),
    Table("texts", "version INTEGER PRIMARY KEY, is_masked INTEGER, text BLOB, writers BLOB"),
    Table("files", "path TEXT PRIMARY KEY, store TEXT, version INTEGER, signature TEXT", ("store",)),
    Table("stores", "root TEXT PRIMARY KEY, layout TEXT, first_seen INTEGER, fingerprint TEXT"),
)


class Version(NamedTuple):
    id: int
    note: int
    """The id of the note's first version. It stays through moves, and when a deleted note comes back."""
    previous: int
    store: str
    file: str
    old_file: str
    change: Change
    time: int
    """When it was written, as near as is known."""
    seen: int
    """When it was recorded. Changes that were found together have the same."""
    author: str
    session: str
    operation: str
    digest: str
    """Of the masked text, so it tells nothing of a secret. Empty for a deletion."""
    size: int
    is_first_seen: bool
    """Whether the note was already there when memls first looked. Its lines may then be of any age."""
    is_in_git: bool
    """Whether git holds the file, so that the version is kept only for the sake of a session's write."""
    loss: int
    """UNTOLD or TOLD, if the note vanished or shrank much. Only the latest notice's losses stay TOLD."""


class KeptText(NamedTuple):
    text: str
    is_masked: bool
    """Whether secrets or erased lines are blanked out of it."""
    writers: list[int]
    """For each line, the version that wrote it. Keeping this makes `blame` cost the same for any history."""


def versions_where(database: Database, condition: str, *values: object) -> list[Version]:
    """The oldest first."""
    return list(map(Version._make, database.execute(f"SELECT * FROM versions WHERE {condition} ORDER BY id", values)))


def version_with(database: Database, number: int) -> Version | None:
    return next(iter(versions_where(database, "id = ?", number)), None)


def latest_at(database: Database, path: str) -> Version | None:
    """The last version of the note that has this path, or had it when it was deleted."""
    return next(iter(versions_where(database, "id = (SELECT version FROM files WHERE path = ?)", path)), None)


def kept_text(database: Database, number: int) -> KeptText | None:
    """None for a deletion, and for a text that was pruned, too large or not UTF-8."""
    row = database.execute("SELECT text, is_masked, writers FROM texts WHERE version = ?", (number,)).fetchone()
    if row is None:
        return None
    return KeptText(zlib.decompress(row[0]).decode(), bool(row[1]), unpacked_writers(row[2]))


def unpacked_writers(packed: bytes) -> list[int]:
    return list(map(int, zlib.decompress(packed).split()))


def last_text(database: Database, version: Version) -> KeptText | None:
    """The text of a version, or what a deletion removed."""
    return kept_text(database, version.previous if version.change == "deleted" else version.id)


def add_version(database: Database, version: Version) -> Version:
    """Give it an id. Without a `note`, it starts one."""
    places = ", ".join("?" * len(version))
    number = database.execute(f"INSERT INTO versions VALUES ({places})", (None, *version[1:])).lastrowid or 0
    if not version.note:
        database.execute("UPDATE versions SET note = id WHERE id = ?", (number,))
    return version._replace(id=number, note=version.note or number)


def keep_text(database: Database, number: int, kept: KeptText) -> None:
    packed = zlib.compress(kept.text.encode()), zlib.compress(" ".join(map(str, kept.writers)).encode())
    database.execute("INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?)", (number, kept.is_masked, *packed))


def drop_versions(database: Database, numbers: Iterable[int]) -> None:
    rows = [(number,) for number in numbers]
    database.executemany("DELETE FROM texts WHERE version = ?", rows)
    database.executemany("DELETE FROM versions WHERE id = ?", rows)


def bare_lines(text: str) -> list[str]:
    """Without their ends, so that saving a file with other line ends changes no line."""
    return [line.rstrip("\r\n").removeprefix("\ufeff") for line in split_lines(text)]


def same_lines(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each line of `old` that `new` still has in its place, the number that it has there."""
    if old == new:
        return {number: number for number in range(len(old))}
    # Most runs never get here, and the import is slow.
    from rapidfuzz.distance import Indel

    blocks = Indel.opcodes(old, new).as_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}


def writers_of(text: str, earlier: KeptText | None, new: int) -> list[int]:
    """The version that wrote each line of `text`. A line that `earlier` lacks is that of the version `new`."""
    lines = bare_lines(text)
    if earlier is None:
        return [new] * len(lines)
    old = bare_lines(earlier.text)
    kept = {now: then for then, now in same_lines(old, lines).items()}
    taken = set(kept.values())
    moved = {line: then for then, line in enumerate(old) if then not in taken and line.strip()}
    places = (kept.get(now, moved.get(line)) for now, line in enumerate(lines))
    return [new if then is None else earlier.writers[then] for then in places]

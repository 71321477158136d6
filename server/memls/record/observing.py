"""Taking what has changed on disk into the record."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from memls.model.past import Change
from memls.record.database import Database, move_rows, reading, writing
from memls.record.looking import GONE, Place, Sighting, differing, fingerprint, sightings
from memls.record.losses import is_loss
from memls.record.pruning import prune
from memls.record.versions import (
    TABLES,
    UNTOLD,
    KeptText,
    Version,
    add_version,
    keep_text,
    kept_text,
    last_text,
    latest_at,
    versions_where,
    writers_of,
)
from memls.system.folders import signature

_CLOCK_TICK = 20_000_000
"""How far the times of files lag behind the clock."""
_MOST_PAIRS = 2500
_LEAST_ALIKE = 0.6
"""The share of its lines that a note must keep to count as moved."""


class Author(NamedTuple):
    """Who made the changes that are found."""

    name: str = ""
    session: str = ""
    operation: str = ""
    since: int = 0
    """When its work began, right after a look at the same files. What another process recorded since is its too."""
    runs_memls: bool = False
    """Whether the operations since then are its as well."""


NOBODY = Author()


def take_in(
    places: Sequence[Place],
    author: Author = NOBODY,
    moves: Mapping[str, str] = MappingProxyType({}),
    may_read: Callable[[str], bool] = lambda path: True,
    with_git_files: bool = False,
) -> None:
    """Record each change to these files. `moves` has the known ones, by new path. Raises RecordError."""
    with reading(*TABLES) as database:
        known = dict(database.execute("SELECT root, fingerprint FROM stores"))
        marks = [(place, fingerprint(place)) for place in places]
        marks = [(place, mark) for place, mark in marks if not mark or mark != known.get(place.root)]
        changed = [(place, differing(database, place)) for place, _ in marks]
    # Files are read and scanned before the lock is taken, so that no other writer waits for that.
    found = {seen.path: seen for place, files in changed for seen in sightings(place, files, may_read, with_git_files)}
    has_new_mark = any(place.is_whole and mark != known.get(place.root) for place, mark in marks)
    if not (found or has_new_mark or author.since):
        return
    with writing(*TABLES) as database:
        # A file that has changed again may be recorded already, or erased.
        current = [seen for seen in found.values() if signature(seen.path) == seen.signature]
        _Recording(database, author).add(current, moves)
        for place, mark in marks:
            _keep_mark(database, place, mark if len(current) == len(found) else "")
        if author.since:
            _claim(database, places, author)
        prune(database)


def _keep_mark(database: Database, place: Place, mark: str) -> None:
    database.execute("INSERT OR IGNORE INTO stores VALUES (?, ?, 0, '')", (place.root, place.layout))
    database.execute("UPDATE stores SET fingerprint = ? WHERE root = ?", (mark, place.root))
    if place.is_whole:
        query = "UPDATE stores SET first_seen = ? WHERE root = ? AND NOT first_seen"
        database.execute(query, (time.time_ns(), place.root))


def _claim(database: Database, places: Iterable[Place], author: Author) -> None:
    """An editor's server often sees a write before the hook hears of it."""
    recent = versions_where(database, "seen > ?", author.since)
    latest = {version.file: version for version in recent}
    for place in places:
        if place.is_whole:
            own = [version for version in recent if version.store == place.root and not version.session]
        else:
            # Whoever names the file knows better than one whose command only ran meanwhile.
            own = [latest[path] for path in place.files if path in latest]
        for version in own:
            if author.runs_memls or not version.operation:
                operation = version.operation or author.operation
                database.execute(
                    "UPDATE versions SET author = ?, session = ?, operation = ?, loss = ?, is_first_seen = ? "
                    "WHERE id = ?",
                    (
                        author.name,
                        author.session,
                        operation,
                        0 if operation else version.loss,
                        version.is_first_seen and place.is_whole,
                        version.id,
                    ),
                )


class _Recording:
    def __init__(self, database: Database, author: Author) -> None:
        self._database = database
        self._author = author
        self._now = time.time_ns()
        self._first_looks: dict[str, int] = dict(database.execute("SELECT root, first_seen FROM stores"))

    def add(self, found: list[Sighting], moves: Mapping[str, str]) -> None:
        last = {seen.path: latest_at(self._database, seen.path) for seen in found}
        live = {path: version for path, version in last.items() if version and version.change != "deleted"}
        gone = {seen.path: live[seen.path] for seen in found if not seen.signature and seen.path in live}
        origins = self._origins([seen for seen in found if seen.signature and seen.path not in live], gone, moves)
        moved = set(origins.values())
        for seen in found:
            before = last[seen.path]
            if old := origins.get(seen.path):
                move_rows(self._database, old, seen.path)
                before = self._add(seen, "moved", gone[old])
            elif seen.path in moved:
                continue
            elif seen.digest != (before.digest if before else ""):
                change: Change = "deleted" if not seen.signature else "changed" if seen.path in live else "created"
                before = self._add(seen, change, before)
            if before:
                mark = GONE if not seen.signature else repr(seen.signature) if seen.is_settled else ""
                row = seen.path, seen.place.root, before.id, mark
                self._database.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", row)

    def _origins(self, new: list[Sighting], gone: dict[str, Version], moves: Mapping[str, str]) -> dict[str, str]:
        """The earlier path of each new file that is a moved one."""
        origins = {seen.path: moves[seen.path] for seen in new if moves.get(seen.path) in gone}
        left = {path: version for path, version in gone.items() if path not in moves.values()}
        by_digest = {version.digest: path for path, version in left.items() if version.size}
        for seen in new:
            if seen.path not in origins and (old := by_digest.pop(seen.digest, None)):
                origins[seen.path] = left.pop(old).file
        new = [seen for seen in new if seen.path not in origins]
        if len(new) * len(left) <= _MOST_PAIRS:
            texts = {path: kept.text for path, last in left.items() if (kept := kept_text(self._database, last.id))}
            for seen in new:
                shares = ((_share_kept(text, seen.text or ""), path) for path, text in texts.items())
                share, old = max(shares, default=(0, ""))
                if share >= _LEAST_ALIKE:
                    origins[seen.path] = old
                    del texts[old]
        return origins

    def _add(self, seen: Sighting, change: Change, before: Version | None) -> Version:
        written = seen.signature[0] if seen.signature and change != "moved" else self._now
        first_look = self._first_looks.get(seen.place.root)
        is_own_work = bool(self._author.since) and not seen.place.is_whole
        # A file from before the first look may have been copied here, or may only now count as memory.
        is_first_seen = not (before or is_own_work or (first_look and written >= first_look - _CLOCK_TICK))
        if is_own_work or written > self._now or (before and written < before.time):
            written = max(self._now, before.time if before else 0)
        author = NOBODY if is_first_seen else self._author
        size = len(seen.text) if seen.text is not None else seen.signature[2] if seen.signature else 0
        is_lost = before and not (author.operation or seen.is_in_git) and is_loss(before, size, change)
        version = Version(
            0,
            before.note if before else 0,
            before.id if before else 0,
            seen.place.root,
            seen.path,
            before.file if before and change == "moved" else "",
            change,
            written,
            self._now,
            *author[:3],
            seen.digest,
            size,
            is_first_seen,
            seen.is_in_git,
            UNTOLD if is_lost else 0,
        )
        earlier = self._earlier_text(seen, before) if before else None
        version = add_version(self._database, version)
        if seen.text is not None:
            kept = KeptText(seen.text, seen.is_masked, writers_of(seen.text, earlier, version.id))
            keep_text(self._database, version.id, kept)
        return version

    def _earlier_text(self, seen: Sighting, before: Version) -> KeptText | None:
        """A text that an operation brings back keeps the writers that it had."""
        if self._author.operation:
            for same in versions_where(self._database, "note = ? AND digest = ?", before.note, seen.digest)[-1:]:
                if kept := kept_text(self._database, same.id):
                    return kept
        return last_text(self._database, before)


def _share_kept(old: str, new: str) -> float:
    """By their length, so that the frontmatter's short lines do not make two notes alike."""
    common = set(old.splitlines()) & set(new.splitlines())
    return sum(map(len, common)) / max(len(old), len(new), 1)

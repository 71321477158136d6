"""Counting the reads that transcripts have gained. The background process runs this module."""

import json
import math
import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from datetime import datetime
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from memls.agents import AGENTS
from memls.agents.transcripts import Event, Place, Transcript, size_of
from memls.record.database import Database, RecordError, Table, reading, writing
from memls.system.folders import state_folder
from memls.text import paths
from memls.usage.counts import READS, Tally, add_read, counted_as, tallies

TABLES = (
    READS,
    # A resumed or forked session repeats the calls of the first in another file.
    Table("counted_calls", "digest INTEGER PRIMARY KEY"),
    Table("counted_transcripts", "file TEXT PRIMARY KEY, project TEXT, size INTEGER, place TEXT"),
)
_SECONDS_PER_WRITE = 1.0
_BYTES_AT_ONCE = 500_000
_MOST_MOVES = 20
_RANDOM_ID = 20
"""An id of this many characters is never given twice."""


class Source(NamedTuple):
    agent: str
    file: str


class _Progress(NamedTuple):
    project: str = ""
    """Where the session started, as `counted_as` names it."""
    size: int = 0
    """The file's, when it was last read to its end."""
    place: str = "[]"


class _Read(NamedTuple):
    digest: int
    path: str
    moment: float


def all_sources() -> list[Source]:
    readers = ((agent, agent.transcripts()) for agent in AGENTS.values() if agent.transcripts)
    return [Source(agent.name, file) for agent, reader in readers for file in reader.all_in(agent.native_home())]


def take_in(sources: Iterable[Source], projects: Collection[str] = (), seconds: float = math.inf) -> bool:
    """With `projects`, only the sessions that started in or above one. The result is whether there was time for all."""
    with reading(*TABLES) as database:
        known = {row[0]: _Progress(*row[1:]) for row in database.execute("SELECT * FROM counted_transcripts")}
    return _Counting(lambda: writing(*TABLES), known, seconds).run(sources, list(map(counted_as, projects)))


def take_in_soon(sources: Iterable[Source], projects: Collection[str], seconds: float) -> None:
    """What there is no time for goes on in the background, since a transcript may expire before anyone asks."""
    with suppress(RecordError, OSError):
        if os.environ.get("MEMLS_BACKGROUND") == "off":
            take_in(sources, projects)
        elif not take_in(sources, projects, seconds):
            from memls.system.background import run_detached

            run_detached("memls.usage.taking_in", [])


def counted_afresh(files: Iterable[str]) -> dict[str, Tally]:
    """The reads in the transcripts that exist today, where the record cannot be used."""
    with closing(sqlite3.connect(":memory:")) as database:
        for table in TABLES:
            database.execute(f"CREATE TABLE {table.name} ({table.columns})")
        _Counting(lambda: nullcontext(database), {}, math.inf).run(all_sources(), [])
        return tallies(database, files)


def forget_expired() -> None:
    """Only the place in such a transcript goes. Its counts stay."""
    with reading(*TABLES) as database:
        gone = [row for row in database.execute("SELECT file FROM counted_transcripts") if not os.path.exists(row[0])]
    if gone:
        with writing(*TABLES) as database:
            database.executemany("DELETE FROM counted_transcripts WHERE file = ?", gone)


class _Counting:
    """A transcript's reads and its place are written together, so a kill or a second process counts nothing twice."""

    def __init__(
        self, opened: Callable[[], AbstractContextManager[Database]], known: dict[str, _Progress], seconds: float
    ) -> None:
        self._opened, self._known = opened, known
        self._written = time.monotonic()
        self._deadline = self._written + seconds
        self._counted_as = cache(counted_as)
        self._reads: list[_Read] = []
        self._progress: dict[str, _Progress] = {}

    def run(self, sources: Iterable[Source], projects: list[str]) -> bool:
        is_done = all(self._take(source, projects) for source in sources if paths.is_unicode(source.file))
        self._write()
        return is_done

    def _take(self, source: Source, projects: list[str]) -> bool:
        known, size, reader = self._known.get(source.file, _Progress()), size_of(source.file), AGENTS[source.agent]
        if size == known.size or not reader.transcripts or not _concerns(known.project, projects):
            return True
        if time.monotonic() > self._deadline:
            return False
        transcript = reader.transcripts()(source.file, Place(*json.loads(known.place)))
        if not known.project and os.path.isabs(transcript.folder) and _is_storable(transcript.folder):
            known = self._progress[source.file] = known._replace(project=self._counted_as(transcript.folder))
        if not _concerns(known.project, projects):
            return True
        is_done = self._read(transcript)
        self._progress[source.file] = _Progress(known.project, size if is_done else 0, json.dumps(transcript.place))
        if time.monotonic() > self._written + _SECONDS_PER_WRITE:
            self._write()
        return is_done

    def _read(self, transcript: Transcript) -> bool:
        while True:
            start = transcript.offset
            for event in transcript.events(_BYTES_AT_ONCE):
                self._reads += self._reads_in(event, transcript)
            if transcript.offset == start or transcript.offset >= size_of(transcript.path):
                return True
            if time.monotonic() > self._deadline:
                return False

    def _reads_in(self, event: Event, transcript: Transcript) -> Iterator[_Read]:
        for file in filter(_is_storable, filter(paths.is_markdown, event.read)):
            digest = sha256(ascii((_call_of(event, transcript), file)).encode()).digest()
            yield _Read(int.from_bytes(digest[:8], signed=True), self._counted_as(file), _moment(event, transcript))

    def _write(self) -> None:
        if self._progress:
            with self._opened() as database:
                for digest, path, moment in self._reads:
                    is_new = database.execute("INSERT OR IGNORE INTO counted_calls VALUES (?)", (digest,)).rowcount
                    if is_new and (now := _path_today(database, path)):
                        add_read(database, now, "opened", moment)
                rows = [(file, *progress) for file, progress in self._progress.items()]
                database.executemany("INSERT OR REPLACE INTO counted_transcripts VALUES (?, ?, ?, ?)", rows)
        self._reads, self._progress, self._written = [], {}, time.monotonic()


def _concerns(start: str, projects: list[str]) -> bool:
    is_near = (paths.within(start, project) or paths.within(project, start) for project in projects)
    return not (start and projects) or any(is_near)


def _call_of(event: Event, transcript: Transcript) -> object:
    """What the copies of one call share. Some models number their calls anew in each session."""
    if len(event.call) >= _RANDOM_ID:
        return event.call
    return (event.call, event.time) if event.call and event.time else (transcript.path, event.call or event.row)


def _is_storable(path: str) -> bool:
    return paths.is_unicode(path) and "\0" not in path


def _moment(event: Event, transcript: Transcript) -> float:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(event.time).timestamp()
    with suppress(OSError):
        return os.path.getmtime(transcript.path)
    return time.time()


def _path_today(database: Database, path: str) -> str:
    """A note may have moved since it was read. One that is gone without a trace was erased, and its name with it."""
    query = "SELECT file FROM versions WHERE change = 'moved' AND old_file = ? ORDER BY id DESC"
    with suppress(sqlite3.OperationalError):  # No version was recorded yet.
        for _ in range(_MOST_MOVES):
            if os.path.lexists(path) or not (row := database.execute(query, (path,)).fetchone()):
                break
            path = row[0]
        if database.execute("SELECT 1 FROM files WHERE path = ?", (path,)).fetchone():
            return path
    return path if os.path.lexists(path) else ""


def _in_background() -> None:
    from filelock import FileLock, Timeout

    with suppress(Timeout, RecordError), FileLock(f"{state_folder()}/usage.lock", timeout=0):
        take_in(all_sources())
        forget_expired()


if __name__ == "__main__":
    _in_background()

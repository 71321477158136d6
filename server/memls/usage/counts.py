"""The counts of reads in the record. The hook imports this module, so it imports little."""

import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

from memls.record.database import Database, RecordError, Table, writing
from memls.system.folders import as_on_disk, resolved
from memls.text import paths

Way = Literal["opened", "brought", "served"]
"""The agent read the file itself, the hook brought it, or an MCP tool gave it."""

# No key, so that a note which takes another's place keeps the rows of both.
READS = Table("reads", "path TEXT, way TEXT, count INTEGER, last REAL", ("path",))
_CLAUDES_WORKTREES = "/.claude/worktrees/"


class Tally(NamedTuple):
    opened: int = 0
    brought: int = 0
    served: int = 0
    last: float = 0

    @property
    def reads(self) -> int:
        return self.opened + self.brought + self.served


def count_given(files: Iterable[str], way: Way) -> None:
    """Count that memls gives these notes to an agent now. A failure costs only the count."""
    if counted := set(map(counted_as, files)):
        with suppress(RecordError), writing(READS) as database:
            for path in counted:
                add_read(database, path, way, time.time())


def move_counts(moves: Mapping[str, str]) -> None:
    """The record does this by itself only for a note that it knows, and under the name that it knows."""
    with writing(READS) as database:
        rows = [(resolved(new), resolved(old)) for old, new in moves.items()]
        database.executemany("UPDATE reads SET path = ? WHERE path = ?", rows)


def add_read(database: Database, path: str, way: Way, moment: float) -> None:
    row = "SELECT rowid FROM reads WHERE path = ? AND way = ? LIMIT 1"
    update = f"UPDATE reads SET count = count + 1, last = max(last, ?) WHERE rowid = ({row})"
    if not database.execute(update, (moment, path, way)).rowcount:
        database.execute("INSERT INTO reads VALUES (?, ?, 1, ?)", (path, way, moment))


def tallies(database: Database, files: Iterable[str]) -> dict[str, Tally]:
    found: dict[str, Tally] = {}
    for path, way, count, last in database.execute("SELECT path, way, sum(count), max(last) FROM reads GROUP BY 1, 2"):
        known = found.get(path, Tally())
        found[path] = known._replace(**{way: count}, last=max(known.last, last))
    names = set(map(paths.name, found))
    may_be_read = {path for path in files if paths.name(path) in names or os.path.islink(path)}
    return {path: found[counted] for path in may_be_read if (counted := counted_as(path)) in found}


def counted_as(file: str) -> str:
    """One name for a note or a folder, through whichever symlink and in whichever worktree it was reached."""
    path = as_on_disk(resolved(file))
    top = next((above for above in paths.ancestors(path) if os.path.lexists(f"{above}/.git")), "")
    if top and os.path.isfile(f"{top}/.git"):
        from memls.agents.claude_memory import main_checkout
        from memls.system.disk import DiskHost

        if (main := main_checkout(DiskHost(), top)) != top:
            return main + path[len(top) :]
    # These are deleted when their session ends.
    project, mark, below = path.partition(_CLAUDES_WORKTREES)
    return paths.join(project, below.partition("/")[2]) if mark else path

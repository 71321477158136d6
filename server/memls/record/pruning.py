"""Keeping the record within its size."""

from memls.record.database import Database
from memls.record.versions import drop_versions, unpacked_writers

MOST_BYTES = 200_000_000
_KEPT_SHARE = 0.9
"""Pruning goes further than it must, so that it is seldom needed."""

_LAST = "SELECT max(id) FROM versions GROUP BY note"
_BEFORE_DELETION = f"SELECT previous FROM versions WHERE change = 'deleted' AND id IN ({_LAST})"


def prune(database: Database) -> None:
    """Earlier versions go first, then the copies of notes that are still on disk, and deleted notes last of all."""
    if _used(database) <= MOST_BYTES:
        return
    last, deleted = ({number for (number,) in database.execute(query)} for query in (_LAST, _BEFORE_DELETION))
    # `blame` names these, so they lose only their texts.
    named = last | deleted
    for (writers,) in database.execute(f"SELECT writers FROM texts WHERE version IN ({_LAST})"):
        named.update(unpacked_writers(writers))
    numbers = [number for (number,) in database.execute("SELECT id FROM versions")]
    numbers.sort(key=lambda number: (number in deleted, number in last, number))
    for number in numbers:
        if number in named:
            database.execute("DELETE FROM texts WHERE version = ?", (number,))
        else:
            drop_versions(database, [number])
        if _used(database) <= _KEPT_SHARE * MOST_BYTES:
            return


def _used(database: Database) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)

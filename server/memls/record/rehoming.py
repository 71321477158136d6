"""Giving the history of one store to another that has taken over its notes."""

from collections.abc import Mapping

from memls.record.database import writing
from memls.record.versions import TABLES, drop_versions, latest_at, versions_where


def rehome(old: str, new: str, moved: Mapping[str, str], same: Mapping[str, str]) -> None:
    """Call it once the moves are recorded. `same` has the files that gave way to their twins. Raises RecordError."""
    names = {**moved, **same}

    def renamed(path: str) -> str:
        return names.get(path) or (new + path[len(old) :] if path.startswith(f"{old}/") else path)

    with writing(*TABLES) as database:
        for path, twin in same.items():
            if (gone := latest_at(database, path)) and (kept := latest_at(database, twin)):
                # Nothing was lost, so the history must not say that it was.
                drop_versions(database, [gone.id] if gone.change == "deleted" else [])
                database.execute("UPDATE versions SET note = ? WHERE note = ?", (kept.note, gone.note))
        rows = [
            (new, renamed(version.file), renamed(version.old_file), version.id)
            for version in versions_where(database, "store = ?", old)
        ]
        database.executemany("UPDATE versions SET store = ?, file = ?, old_file = ? WHERE id = ?", rows)
        # Notes that were deleted there can then be restored here.
        for (path,) in database.execute("SELECT path FROM files WHERE store = ?", (old,)).fetchall():
            if (last := latest_at(database, path)) and last.change == "deleted":
                database.execute(
                    "UPDATE OR IGNORE files SET path = ?, store = ? WHERE path = ?", (renamed(path), new, path)
                )
        database.execute("DELETE FROM files WHERE store = ?", (old,))
        database.execute("DELETE FROM stores WHERE root = ?", (old,))

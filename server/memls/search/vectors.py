"""The vectors of a store's passages: sqlite-vec in the cache folder, updated from the Markdown file by file."""

import logging
import os
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any, NamedTuple

from memls.model.entry import Entry, digest
from memls.search.embedding import DIMENSIONS, embed, model_name
from memls.search.index_files import changed_versions, remove_other_forms
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Span

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, version TEXT);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, path BLOB, number INTEGER, start INTEGER, end INTEGER, digest TEXT, is_embedded INTEGER
);
CREATE INDEX IF NOT EXISTS passages_of_path ON passages (path);
CREATE VIRTUAL TABLE IF NOT EXISTS vectors USING vec0(embedding float[{DIMENSIONS}] distance_metric=cosine);
"""
_FORM = "vectors-2-"
_MOST_NEIGHBOURS = 4096
_AROUND_A_MATCH = 2000

_Passages = Callable[[str], Mapping[str, tuple[str, Span]]]
"""Gives the texts of a file with their places, by their digests."""


class Near(NamedTuple):
    cosine: float
    passage: Span


class Wanted(NamedTuple):
    """What a database of vectors should hold."""

    files: Collection[str]
    passages_of: Callable[[Entry], Mapping[str, Span]]
    """The texts to embed of an entry, with their places."""
    most: int
    """How many texts may be embedded now. The rest wait for the next time."""
    urgent: Mapping[str, Span]
    """The places whose surroundings are embedded first."""


class Vectors:
    """It uses APSW, because many builds of Python's own sqlite3 cannot load extensions."""

    def __init__(self, file: str, store: Store, wanted: Wanted) -> None:
        import apsw
        import sqlite_vec

        self._database: Any = apsw.Connection(file)
        self._database.enable_load_extension(enable=True)
        self._database.load_extension(sqlite_vec.loadable_path())
        self._database.set_busy_timeout(30_000)
        self._database.execute(_SCHEMA)

        @cache
        def passages_of(path: str) -> dict[str, tuple[str, Span]]:
            return {digest(text)[:24]: (text, span) for text, span in wanted.passages_of(store.entry(path)).items()}

        self._list_passages(store, wanted.files, passages_of)
        self._embed(wanted, passages_of)

    def nearest(self, vector: bytes, most: int) -> dict[str, Near]:
        """The nearest entries with the best passage of each, the best first."""
        best: dict[str, Near] = {}
        for path, cosine, start, end in self._database.execute(
            "SELECT path, 1 - distance, start, end FROM vectors JOIN passages ON passages.id = vectors.rowid"
            " WHERE embedding MATCH ? AND k = ? ORDER BY distance",
            (vector, min(most * 10, _MOST_NEIGHBOURS)),
        ):
            best.setdefault(os.fsdecode(path), Near(cosine, Span(start, end)))
        return dict(list(best.items())[:most])

    def nearest_in(self, path: str, vector: bytes) -> Near | None:
        rows = self._database.execute(
            "SELECT 1 - vec_distance_cosine(embedding, ?), start, end"
            " FROM passages CROSS JOIN vectors ON vectors.rowid = passages.id WHERE path = ? AND is_embedded",
            (vector, os.fsencode(path)),
        )
        return max((Near(cosine, Span(start, end)) for cosine, start, end in rows), default=None)

    def by_path(self) -> dict[str, bytes]:
        """One vector for each entry."""
        rows = self._database.execute("SELECT path, embedding FROM passages JOIN vectors ON id = vectors.rowid")
        return {os.fsdecode(path): vector for path, vector in rows}

    def _list_passages(self, store: Store, files: Collection[str], passages_of: _Passages) -> None:
        """Follow the changes to the files. A passage that has only moved keeps its vector."""
        known = {os.fsdecode(path): version for path, version in self._database.execute("SELECT * FROM files")}
        changed = [(path, version, passages_of(path)) for path, version in changed_versions(store, files, known)]
        with self._database:
            for path in known.keys() - set(files):
                self._database.execute("DELETE FROM files WHERE path = ?", (os.fsencode(path),))
                self._replace(os.fsencode(path), {})
            for path, version, passages in changed:
                self._database.execute("REPLACE INTO files VALUES (?, ?)", (os.fsencode(path), version))
                self._replace(os.fsencode(path), passages)

    def _replace(self, path: bytes, passages: Mapping[str, tuple[str, Span]]) -> None:
        execute = self._database.execute
        rows = dict(execute("SELECT digest, id FROM passages WHERE path = ?", (path,)))
        for row in (row for key, row in rows.items() if key not in passages):
            execute("DELETE FROM passages WHERE id = ?; DELETE FROM vectors WHERE rowid = ?", (row, row))
        for number, (key, (_, span)) in enumerate(passages.items()):
            if key in rows:
                execute("UPDATE passages SET number = ?, start = ?, end = ? WHERE id = ?", (number, *span, rows[key]))
            else:
                execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, 0)", (path, number, *span, key))

    def _embed(self, wanted: Wanted, passages_of: _Passages) -> None:
        """Embed the urgent places. After that, each entry gets its first passage before any gets its second."""
        execute = self._database.execute
        rows = execute("SELECT id, path, start, digest FROM passages WHERE NOT is_embedded ORDER BY number, path")
        waiting = [(row, os.fsdecode(path), start, key) for row, path, start, key in rows]

        def distance(path: str, start: int) -> int:
            return (
                min(abs(start - wanted.urgent[path].start), _AROUND_A_MATCH)
                if path in wanted.urgent
                else _AROUND_A_MATCH
            )

        waiting.sort(key=lambda passage: distance(*passage[1:3]))
        # Another process may have listed a newer text of the file, or may embed the same passages meanwhile.
        texts = {
            (row, key): passages_of(path)[key][0]
            for row, path, _, key in waiting[: wanted.most]
            if key in passages_of(path)
        }
        vectors = embed(list(texts.values())) if texts else ()
        with self._database:
            for (row, key), vector in zip(texts, vectors, strict=True):
                execute(
                    "UPDATE passages SET is_embedded = 1 WHERE id = ? AND digest = ? AND NOT is_embedded", (row, key)
                )
                if self._database.changes():
                    execute("INSERT INTO vectors(rowid, embedding) VALUES (?, ?)", (row, vector.tobytes()))
        if left := len(waiting[wanted.most :]):
            notice = "%d passages are found only by their words so far. Each query embeds %d more."
            logging.getLogger(__name__).warning(notice, left, wanted.most)


def open_vectors(folder: str, store: Store, wanted: Wanted) -> Vectors:
    """A damaged database is rebuilt, and an unwritable one is replaced by one in memory."""
    import apsw

    path = paths.join(folder, f"{_FORM}{digest(model_name())[:8]}.sqlite")
    for attempt in ("as it is", "afresh"):
        try:
            if attempt == "afresh":
                os.remove(path)
            os.makedirs(folder, 0o700, exist_ok=True)
            remove_other_forms(folder, "vectors-", _FORM)
            return Vectors(path, store, wanted)
        except (apsw.Error, OSError):
            continue
    return Vectors(":memory:", store, wanted)

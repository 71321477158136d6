"""The keyword index: SQLite FTS5 in the cache folder, updated from the Markdown file by file.

A row is a part of an entry. Most entries are one part. A long one is several, or its length would bury its middle.
"""

import json
import os
import sqlite3
from datetime import date
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memls.model.entry import Entry
from memls.search.index_files import changed_versions, remove_other_forms, search_cache
from memls.search.rows import FileRows, rows_of_files
from memls.search.words import SearchQuery, Word
from memls.store.store import Store
from memls.text import paths

HEADING_WEIGHT = 3

# The columns hold finished terms, which the ascii tokenizer leaves as they are. The body has a line for each piece.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, version TEXT, updated TEXT);
CREATE TABLE IF NOT EXISTS parts (
    id INTEGER PRIMARY KEY, file INTEGER, length INTEGER, weight REAL, type TEXT, trust TEXT, tags TEXT
);
CREATE INDEX IF NOT EXISTS parts_of_file ON parts (file, length);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    heading, body, offsets UNINDEXED, tokenize = "ascii tokenchars '.+#'"
);
"""
_FILE = "recall-4.sqlite"
_SHORTEST_PREFIX = 3
_PARTS_OF_ONE_ENTRY = 3
_indexed: WeakKeyDictionary[Store, tuple[int, int]] = WeakKeyDictionary()
"""The revision of each store, and of its database, when the two were last in step."""


class Filters(NamedTuple):
    types: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    trust: tuple[str, ...] = ()

    def admit(self, entry: Entry) -> bool:
        tags = {tag.lower() for tag in entry.values("tags")}
        is_type = not self.types or entry.facts.type in self.types
        is_trust = not self.trust or (entry.facts.trust or "unverified") in self.trust
        return is_type and is_trust and tags.issuperset(self.tags)


class IndexedPart(NamedTuple):
    path: str
    weight: float
    updated: date | None
    heading: list[str]
    pieces: list[list[str]]
    """The terms of each piece of the text."""
    offsets: list[int]
    """Where each piece starts in the file, and where the last one ends."""


class Found(NamedTuple):
    """The parts that match a query, and the counts of the whole index that scoring needs."""

    parts: list[IndexedPart]
    holders: dict[Word, int]
    """How many parts hold each word."""
    part_count: int
    term_count: int
    cache_problem: str = ""
    """Why the index on disk could not be used, if it could not."""


def find_parts(store: Store, question: SearchQuery, filters: Filters, most: int) -> Found:
    """The best parts of at most `most` entries.

    A damaged cache is rebuilt, and an unwritable one is replaced by an index in memory.
    """
    path = paths.join(search_cache(store), _FILE)
    problem = ""
    for attempt in ("as it is", "afresh"):
        try:
            if attempt == "afresh":
                os.remove(path)
            os.makedirs(paths.parent(path), 0o700, exist_ok=True)
            remove_other_forms(paths.parent(path), "recall-", _FILE)
            return _search(path, store, question, filters, most)
        except (sqlite3.Error, OSError, ValueError) as error:
            problem = problem or f"{paths.parent(path)} ({getattr(error, 'strerror', None) or error})"
    return _search(":memory:", store, question, filters, most)._replace(cache_problem=problem)


def _search(file: str, store: Store, question: SearchQuery, filters: Filters, most: int) -> Found:
    database = sqlite3.connect(file, timeout=30)
    try:
        # Replaced text must not linger in free pages.
        database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = OFF;" + _SCHEMA)
        _bring_up_to_date(database, store)
        # Another process must not change the rows between these reads.
        database.execute("BEGIN")
        holders = _holders(database, question)
        parts, terms = database.execute("SELECT count(*), total(length) FROM parts").fetchone()
        # FTS5 gives no weight to a word that half of the rows hold, and scoring all those rows is most of its time.
        best = _best_rows(database, [word for word, count in holders.items() if 2 * count < parts], filters, most)
        if len(best) < most:
            best = _best_rows(database, list(holders), filters, most)
        return Found([_part(database, store, row) for rows in best for row in rows], holders, parts, int(terms))
    finally:
        database.close()


def _expression(word: Word) -> str:
    """Every term is quoted, so that nothing is syntax."""
    return " OR ".join(f'"{term}"*' if word.is_prefix else f'"{term}"' for term in word.terms)


def _holders(database: sqlite3.Connection, question: SearchQuery) -> dict[Word, int]:
    """How many parts hold each word. A last word that matches nothing may be half typed, and is taken as a prefix."""

    def count(word: Word) -> int:
        return int(database.execute("SELECT count(*) FROM words(?)", (_expression(word),)).fetchone()[0])

    holders = {word: count(word) for word in (*question.words, question.days) if word}
    for last in question.words[-1:]:
        if not holders[last] and len(last.terms[0]) >= _SHORTEST_PREFIX:
            prefix = Word(last.terms[:1], is_prefix=True)
            holders[prefix] = count(prefix)
    return {word: number for word, number in holders.items() if number}


def _best_rows(database: sqlite3.Connection, words: list[Word], filters: Filters, most: int) -> list[list[int]]:
    """The best few rows of each of the best entries."""
    if not words:
        return []
    conditions = ["words MATCH ?"]
    values: list[object] = [" OR ".join(map(_expression, words))]
    for column, wanted in (("type", filters.types), ("trust", filters.trust)):
        if wanted:
            conditions.append(f"({column} IN ({', '.join('?' * len(wanted))}) OR weight < 0)")
            values += wanted
    for tag in filters.tags:
        conditions.append("(instr(tags, ?) OR weight < 0)")
        values.append(f"\n{tag}\n")
    best: dict[bytes, list[int]] = {}
    for row, name in database.execute(
        "SELECT parts.id, path FROM words JOIN parts ON parts.id = words.rowid JOIN files ON files.id = file"
        f" WHERE {' AND '.join(conditions)} ORDER BY bm25(words, {HEADING_WEIGHT}, 1) * abs(weight), path, parts.id",
        values,
    ):
        if len(best) == most and name not in best:
            break
        best.setdefault(name, []).append(row)
    return [rows[:_PARTS_OF_ONE_ENTRY] for rows in best.values()]


def _part(database: sqlite3.Connection, store: Store, row: int) -> IndexedPart:
    name, weight, updated, heading, body, offsets = database.execute(
        "SELECT path, abs(weight), updated, heading, body, offsets FROM parts"
        " JOIN files ON files.id = file JOIN words ON words.rowid = parts.id WHERE parts.id = ?",
        (row,),
    ).fetchone()
    return IndexedPart(
        paths.join(store.root, os.fsdecode(name)),
        weight,
        date.fromisoformat(updated) if updated else None,
        heading.split(),
        [piece.split() for piece in body.split("\n")],
        json.loads(offsets),
    )


def _bring_up_to_date(database: sqlite3.Connection, store: Store) -> None:
    # A server's store knows whether anything has changed, which spares it a look at every file.
    state = (store.revision, database.execute("PRAGMA user_version").fetchone()[0])
    if _indexed.get(store) == state and state[1]:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        listed = database.execute("SELECT id, path, version FROM files")
        rows = {paths.join(store.root, os.fsdecode(name)): (row, version) for row, name, version in listed}
        changed = dict(changed_versions(store, store.files, {path: version for path, (_, version) in rows.items()}))
        gone = [(row,) for path, (row, _) in rows.items() if path in changed or path not in store.files]
        database.executemany("DELETE FROM files WHERE id = ?", gone)
        database.executemany("DELETE FROM words WHERE rowid IN (SELECT id FROM parts WHERE file = ?)", gone)
        database.executemany("DELETE FROM parts WHERE file = ?", gone)
        has_added = False
        for path, own in rows_of_files(store, list(changed)):
            _add(database, store.display(path), changed[path], own)
            has_added = True
        if has_added or gone or not state[1]:
            database.execute(f"PRAGMA user_version = {int.from_bytes(os.urandom(3)) + 1}")
        if gone and len(rows) < 2000:
            database.execute("INSERT INTO words(words) VALUES ('optimize')")
    _indexed[store] = (store.revision, database.execute("PRAGMA user_version").fetchone()[0])


def _add(database: sqlite3.Connection, name: str, version: str, rows: FileRows) -> None:
    values = (os.fsencode(name), version, rows.updated)
    file = database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?)", values).lastrowid
    for facts, words in rows.parts:
        row = database.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?, ?)", (file, *facts)).lastrowid
        database.execute("INSERT INTO words(rowid, heading, body, offsets) VALUES (?, ?, ?, ?)", (row, *words))

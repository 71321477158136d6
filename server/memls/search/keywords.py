"""The keyword index: SQLite FTS5 in the cache folder, updated from the Markdown file by file."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memls.cache.location import search_cache, version_of
from memls.model.entry import Entry
from memls.search.passages import searchable
from memls.store.similarity import search_terms
from memls.store.store import Store
from memls.text import paths
from memls.text.patterns import regex
from memls.trust.withholding import without_secret_values

_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE, version TEXT, weight REAL, type TEXT, trust TEXT, tags TEXT
);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    title, keywords, body, tokenize = "unicode61 remove_diacritics 2 tokenchars '.'"
);
"""
_FILE = "recall-2.sqlite"
_KEYWORDS = regex(r"<!--\s*keywords?:(.{0,2000}?)-->", re.IGNORECASE | re.DOTALL)
_SHORTEST_PREFIX = 3
_MOST_TERMS = 64
_SOURCE_WEIGHT = 0.6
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


def keyword_hits(store: Store, query: str, filters: Filters, most: int) -> list[tuple[str, float]]:
    """The matching paths with their scores, the best first.

    A damaged cache is rebuilt, and an unwritable one is replaced by an index in memory.
    """
    path = paths.join(search_cache(store), _FILE)
    for attempt in ("as it is", "afresh"):
        with suppress(sqlite3.Error, OSError):
            if attempt == "afresh":
                os.remove(path)
            os.makedirs(paths.parent(path), 0o700, exist_ok=True)
            return _search(path, store, query, filters, most)
    return _search(":memory:", store, query, filters, most)


def _search(file: str, store: Store, query: str, filters: Filters, most: int) -> list[tuple[str, float]]:
    database = sqlite3.connect(file, timeout=30)
    try:
        # Replaced text must not linger in free pages.
        database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = OFF;" + _SCHEMA)
        _bring_up_to_date(database, store)
        expression = _expression(database, query)
        if not expression:
            return []
        conditions = ["words MATCH ?"]
        values: list[object] = [expression]
        for column, wanted in (("type", filters.types), ("trust", filters.trust)):
            if wanted:
                conditions.append(f"({column} IN ({', '.join('?' * len(wanted))}) OR weight < 0)")
                values += wanted
        for tag in filters.tags:
            conditions.append("(instr(tags, ?) OR weight < 0)")
            values.append(f"\n{tag}\n")
        rows = database.execute(
            "SELECT path, -bm25(words, 3, 3, 1) * abs(weight) AS score FROM words JOIN files ON files.id = words.rowid"
            f" WHERE {' AND '.join(conditions)} ORDER BY score DESC, path LIMIT ?",
            (*values, most),
        )
        return [(paths.join(store.root, os.fsdecode(name)), score) for name, score in rows]
    finally:
        database.close()


def _expression(database: sqlite3.Connection, query: str) -> str:
    """The FTS5 expression for a query.

    Every word is quoted, so that nothing is syntax. A last word that matches nothing may be half typed, and is searched
    as a prefix.
    """
    wanted = list(dict.fromkeys(search_terms(query, keep_stop_words=False) or search_terms(query)))[:_MOST_TERMS]
    quoted = [f'"{term}"' + "*" * (len(term) == 1 and not term.isascii()) for term in wanted]
    if wanted and len(wanted[-1]) >= _SHORTEST_PREFIX:
        if not database.execute("SELECT 1 FROM words WHERE words MATCH ? LIMIT 1", quoted[-1:]).fetchone():
            quoted[-1] += "*"
    return " OR ".join(quoted)


def _bring_up_to_date(database: sqlite3.Connection, store: Store) -> None:
    # A server's store knows whether anything has changed, which spares it a look at every file.
    state = (store.revision, database.execute("PRAGMA user_version").fetchone()[0])
    if _indexed.get(store) == state and state[1]:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        known = {
            os.fsdecode(name): (row, version)
            for row, name, version in database.execute("SELECT id, path, version FROM files")
        }
        outdated = list(_outdated(store, known))
        gone = [known[name][:1] for name, _, _ in outdated if name in known]
        gone += [(row,) for name, (row, _) in known.items() if f"{store.root}/{name}" not in store.files]
        database.executemany("DELETE FROM files WHERE id = ?", gone)
        database.executemany("DELETE FROM words WHERE rowid = ?", gone)
        for name, path, version in outdated:
            _add(database, name, version, store.entry(path))
        if outdated or gone or not state[1]:
            database.execute(f"PRAGMA user_version = {int.from_bytes(os.urandom(3)) + 1}")
        if gone and len(known) < 2000:
            database.execute("INSERT INTO words(words) VALUES ('optimize')")
    _indexed[store] = (store.revision, database.execute("PRAGMA user_version").fetchone()[0])


def _outdated(store: Store, known: dict[str, tuple[int, str]]) -> Iterator[tuple[str, str, str]]:
    for path in store.files:
        if paths.is_markdown(path):
            name, version = store.display(path), version_of(store.host, path)
            if not version or name not in known or known[name][1] != version:
                yield name, path, version


def _add(database: sqlite3.Connection, name: str, version: str, entry: Entry) -> None:
    """Index one file.

    A negative weight marks a retired entry, which stands in for its successor and so is filtered only later.
    """
    weight = _SOURCE_WEIGHT if entry.role == "source" else -0.9 if entry.facts.retired else 1.0
    tags = "\n".join(["", *(tag.lower() for tag in without_secret_values(entry, entry.values("tags"))), ""])
    title, body = searchable(entry)
    values = (
        os.fsencode(name),
        version,
        weight,
        "".join(without_secret_values(entry, [entry.facts.type])),
        entry.facts.trust or "unverified",
        tags if title else "",
    )
    row = database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)", values).lastrowid
    if title:
        keywords = " ".join((*_KEYWORDS.findall(body), tags, *without_secret_values(entry, entry.facts.aliases)))
        columns = (" ".join(search_terms(text)) for text in (title, keywords, body))
        database.execute("INSERT INTO words(rowid, title, keywords, body) VALUES (?, ?, ?, ?)", (row, *columns))

"""Search by meaning, through the optional `semantic` extra. sqlite-vec keeps a vector for each passage."""

import logging
import os
from collections.abc import Collection, Mapping
from importlib.util import find_spec
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from memls.cache.location import search_cache
from memls.model.entry import Entry, digest
from memls.search.embedding import DIMENSIONS, Unavailable, embed, model_name
from memls.search.passages import Searchable, joined, pieces, searchable
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Span
from memls.text.prose import plain

MOST_EMBEDDED_AT_ONCE = 500
"""How many passages of a store one query embeds. A large store would otherwise hold up its first query for minutes."""

_PASSAGE_LENGTH = 450
_OPENING_LENGTH = 900
_URGENT_PASSAGES = 10
_MOST_NEIGHBOURS = 4096
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, path BLOB, number INTEGER, digest TEXT);
CREATE INDEX IF NOT EXISTS passages_of_path ON passages (path);
CREATE VIRTUAL TABLE IF NOT EXISTS vectors USING vec0(embedding float[{DIMENSIONS}] distance_metric=cosine);
"""


class Near(NamedTuple):
    cosine: float
    passage: Span


class _Passage(NamedTuple):
    span: Span
    text: str
    digest: str


_known_passages: WeakKeyDictionary[Entry, list[_Passage]] = WeakKeyDictionary()


def is_enabled() -> bool:
    needed = ("onnxruntime", "tokenizers", "huggingface_hub", "sqlite_vec", "apsw")
    return os.environ.get("MEMLS_MODEL") != "off" and all(map(find_spec, needed))


def nearest_passages(store: Store, text: str, most: int, likely: Mapping[str, Span]) -> dict[str, Near]:
    """The entries nearest in meaning to `text`, each with its best passage. There are none without the model.

    The `likely` entries are always among them. Their passages around the given span are embedded before all others.
    """
    try:
        return _nearest(store, text, most, likely) if is_enabled() and text.strip() else {}
    except Unavailable as reason:
        logging.getLogger(__name__).warning("%s Going by words only.", reason)
        return {}


def nearest_entries(store: Store, text: str, most: int = 5) -> list[tuple[str, float]]:
    """The paths of the entries nearest in meaning to `text`, with their cosines."""
    return [(path, near.cosine) for path, near in nearest_passages(store, text, most, {}).items()]


def openings(store: Store, wanted: Collection[str]) -> dict[str, bytes]:
    """The vector of the opening of each of these entries. Only those are embedded, and cached on their own."""
    first = {}
    for entry in store.entries():
        if entry.path in wanted and (found := searchable(entry)):
            words = plain(found.text[entry.prose_start :][: 8 * _OPENING_LENGTH])[:_OPENING_LENGTH]
            first[entry.path] = [_passage(entry, found, Span(entry.prose_start, entry.prose_start), words)]
    database = _database(paths.join(search_cache(store), "openings"), first, {}, len(first))
    rows = database.execute("SELECT path, embedding FROM passages JOIN vectors ON passages.id = vectors.rowid")
    return {os.fsdecode(path): vector for path, vector in rows}


def _nearest(store: Store, text: str, most: int, likely: Mapping[str, Span]) -> dict[str, Near]:
    passages = {entry.path: _passages(entry) for entry in store.entries()}
    database = _database(search_cache(store), passages, likely, MOST_EMBEDDED_AT_ONCE)
    vector = embed([text])[0].tobytes()
    best: dict[str, Near] = {}

    def consider(rows: Any, room: int) -> None:
        for name, number, cosine in rows:
            # Another process may have seen a newer file.
            if (path := os.fsdecode(name)) not in best and len(best) < room and number < len(passages.get(path, ())):
                best[path] = Near(cosine, passages[path][number].span)

    nearest = """SELECT path, number, 1 - distance FROM vectors JOIN passages ON passages.id = vectors.rowid
        WHERE embedding MATCH ? AND k = ? ORDER BY distance"""
    consider(database.execute(nearest, (vector, min(most * 10, _MOST_NEIGHBOURS))), most)
    within = """SELECT path, number, 1 - vec_distance_cosine(embedding, ?) AS cosine
        FROM passages CROSS JOIN vectors ON vectors.rowid = passages.id WHERE path = ? ORDER BY cosine DESC LIMIT 1"""
    for path in [path for path in likely if path not in best]:
        consider(database.execute(within, (vector, os.fsencode(path))), most + len(likely))
    return best


def _passages(entry: Entry) -> list[_Passage]:
    if entry not in _known_passages:
        passages = []
        if found := searchable(entry):
            runs = joined(found.text, pieces(entry, found.text), _PASSAGE_LENGTH)
            spans = [Span(run[0].start, run[-1].end) for run in runs] or [Span(entry.prose_start, entry.prose_start)]
            passages = [_passage(entry, found, span, plain(found.text[slice(*span)])) for span in spans]
        _known_passages[entry] = passages
    return _known_passages[entry]


def _passage(entry: Entry, found: Searchable, span: Span, words: str) -> _Passage:
    """The title leads each passage, which may not say what it is about."""
    title = found.heading.removeprefix(entry.stem).strip() or entry.stem.replace("-", " ")
    text = f"{title}. {words}"
    return _Passage(span, text, digest(text))


def _database(folder: str, passages: Mapping[str, list[_Passage]], likely: Mapping[str, Span], most: int) -> Any:
    """Open the vector database, and update it with at most `most` new vectors.

    It uses APSW, because many builds of Python's own sqlite3 cannot load extensions.
    """
    import apsw

    path = paths.join(folder, f"vectors-{digest(model_name())[:8]}.sqlite")
    for attempt in ("as it is", "afresh"):
        try:
            if attempt == "afresh":
                os.remove(path)
            os.makedirs(folder, 0o700, exist_ok=True)
            return _brought_up_to_date(apsw.Connection(path), passages, likely, most)
        except (apsw.Error, OSError):
            continue
    return _brought_up_to_date(apsw.Connection(":memory:"), passages, likely, most)


def _brought_up_to_date(
    database: Any, passages: Mapping[str, list[_Passage]], likely: Mapping[str, Span], most: int
) -> Any:
    import sqlite_vec

    database.enable_load_extension(True)
    database.load_extension(sqlite_vec.loadable_path())
    database.set_busy_timeout(30_000)
    database.execute(_SCHEMA)
    wanted = {(path, passage.digest): (n, passage) for path, each in passages.items() for n, passage in enumerate(each)}
    rows = list(database.execute("SELECT id, path, number, digest FROM passages"))
    known = {(os.fsdecode(path), digest_) for _, path, _, digest_ in rows}

    def urgency(key: tuple[str, str]) -> tuple[int, int]:
        """What the keywords found comes first. Then each entry gets its first passage before any gets its second."""
        (number, passage), found = wanted[key], likely.get(key[0])
        distance = abs(passage.span.start - found.start) // _PASSAGE_LENGTH if found else _URGENT_PASSAGES
        return min(distance, _URGENT_PASSAGES), number

    missing = sorted((key for key in wanted if key not in known), key=urgency)
    vectors = embed([wanted[key][1].text for key in missing[:most]]) if missing else ()
    with database:
        for row, name, number, digest_ in rows:
            if (current := wanted.get((os.fsdecode(name), digest_))) is None:
                database.execute("DELETE FROM passages WHERE id = ?; DELETE FROM vectors WHERE rowid = ?", (row, row))
            elif current[0] != number:
                database.execute("UPDATE passages SET number = ? WHERE id = ?", (current[0], row))
        for key, vector in zip(missing[:most], vectors, strict=True):
            values = (os.fsencode(key[0]), wanted[key][0], key[1])
            database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", values)
            database.execute(
                "INSERT INTO vectors(rowid, embedding) VALUES (?, ?)", (database.last_insert_rowid(), vector.tobytes())
            )
    if waiting := len(missing[most:]):
        notice = "%d of %d passages are found only by their words so far. Each query embeds %d more."
        logging.getLogger(__name__).warning(notice, waiting, len(wanted), most)
    return database

"""Search by meaning, through the optional `semantic` extra.

A small ONNX model from Hugging Face embeds each entry on this machine, and sqlite-vec keeps the vectors.
"""

import logging
import os
from collections.abc import Collection, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from memls.cache.location import search_cache
from memls.model.entry import Entry, digest
from memls.search.passages import searchable
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import plain

MODEL = "Xenova/all-MiniLM-L6-v2"

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DIMENSIONS = 384
_TOKENS = 256
_PASSAGE_LENGTH = 900
_MOST_PASSAGES = 8
_BATCH = 16
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, path BLOB, number INTEGER, digest TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS vectors USING vec0(embedding float[{_DIMENSIONS}] distance_metric=cosine);
"""


_known_passages: WeakKeyDictionary[Store, dict[str, tuple[Entry, list[str]]]] = WeakKeyDictionary()


class Unavailable(Exception):
    """The model cannot be loaded or used. The message says why."""


class Texts(NamedTuple):
    """The passages to embed, copied out of their store so that another thread can embed them."""

    cache: str
    passages: dict[str, list[str]]
    live: frozenset[str]


def is_enabled() -> bool:
    needed = ("onnxruntime", "tokenizers", "huggingface_hub", "sqlite_vec", "apsw")
    return os.environ.get("MEMLS_MODEL") != "off" and all(map(find_spec, needed))


def texts_of(store: Store) -> Texts:
    known = _known_passages.get(store, {})
    current = {}
    for entry in store.entries():
        is_known = entry.path in known and known[entry.path][0] is entry
        current[entry.path] = known[entry.path] if is_known else (entry, _passages(entry))
    _known_passages[store] = current
    live = frozenset(path for path, (entry, _) in current.items() if entry.is_live)
    return Texts(search_cache(store), {path: passages for path, (_, passages) in current.items() if passages}, live)


def _passages(entry: Entry) -> list[str]:
    heading, body = searchable(entry)
    if not heading:
        return []
    title = heading.removeprefix(entry.stem).strip() or entry.stem.replace("-", " ")
    words = plain(body[: _PASSAGE_LENGTH * _MOST_PASSAGES])
    return [
        f"{title}. {words[start : start + _PASSAGE_LENGTH]}" for start in range(0, len(words) or 1, _PASSAGE_LENGTH)
    ]


@cache
def _model() -> tuple[Any, Any]:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    source = os.environ.get("MEMLS_MODEL") or MODEL
    revision = _REVISION if source == MODEL else None

    def fetched(name: str) -> str:
        if os.path.isdir(source):
            return os.path.join(source, name)
        try:
            return str(hf_hub_download(source, name, revision=revision, local_files_only=True))
        except OSError:
            if name.endswith(".onnx"):
                size = " (87 MB)" * (source == MODEL)
                notice = "Downloading the model %s%s from Hugging Face, once. MEMLS_MODEL=off does without it."
                logging.getLogger(__name__).warning(notice, source, size)
            return str(hf_hub_download(source, name, revision=revision))

    try:
        tokenizer = Tokenizer.from_file(fetched("tokenizer.json")).compile()
        session = onnxruntime.InferenceSession(fetched("onnx/model.onnx"), providers=["CPUExecutionProvider"])
    except Exception as error:  # Three libraries, each with its own kinds of error.
        raise Unavailable(f"The model {source} could not be loaded ({type(error).__name__}).") from None
    return tokenizer, session


def embed(texts: Sequence[str]) -> Any:
    """One unit vector per text: the mean of its tokens' vectors."""
    import numpy
    from tokenizers import Truncation

    tokenizer, session = _model()
    vectors = numpy.zeros((len(texts), _DIMENSIONS), numpy.float32)
    by_length = sorted(range(len(texts)), key=lambda number: len(texts[number]))
    for start in range(0, len(texts), _BATCH):
        batch = by_length[start : start + _BATCH]
        cut = Truncation(max_length=_TOKENS)
        encoded = [tokenizer.encode(texts[number], padding=None, truncation=cut).ids for number in batch]
        ids = numpy.array([each + [0] * (max(map(len, encoded)) - len(each)) for each in encoded], numpy.int64)
        mask = (ids != 0).astype(numpy.int64)
        tokens = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})[0]
        if tokens.shape[-1] != _DIMENSIONS:
            raise Unavailable(f"The model must give vectors of {_DIMENSIONS} numbers.")
        vectors[batch] = (tokens * mask[..., None]).sum(axis=1)
    return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)


def _database(texts: Texts, on_disk: bool) -> Any:
    """Open the vector database, and update it.

    It uses APSW, because many builds of Python's own sqlite3 cannot load extensions.
    """
    import apsw

    name = f"vectors-{digest(os.environ.get('MEMLS_MODEL') or MODEL)[:8]}.sqlite"
    path = paths.join(texts.cache, name)
    for attempt in ("as it is", "afresh") if on_disk else ():
        try:
            if attempt == "afresh":
                os.remove(path)
            os.makedirs(paths.parent(path), 0o700, exist_ok=True)
            return _brought_up_to_date(apsw.Connection(path), texts)
        except (apsw.Error, OSError):
            continue
    return _brought_up_to_date(apsw.Connection(":memory:"), texts)


def _brought_up_to_date(database: Any, texts: Texts) -> Any:
    import sqlite_vec

    database.enable_load_extension(True)
    database.load_extension(sqlite_vec.loadable_path())
    database.set_busy_timeout(30_000)
    database.execute(_SCHEMA)
    wanted = {
        (os.fsencode(path), n, digest(text)): text
        for path, each in texts.passages.items()
        for n, text in enumerate(each)
    }
    known = {tuple(key): row for row, *key in database.execute("SELECT id, path, number, digest FROM passages")}
    missing = [key for key in wanted if key not in known]
    vectors = embed([wanted[key] for key in missing]) if missing else ()
    with database:
        for row in (row for key, row in known.items() if key not in wanted):
            database.execute("DELETE FROM passages WHERE id = ?; DELETE FROM vectors WHERE rowid = ?", (row, row))
        for key, vector in zip(missing, vectors, strict=True):
            database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", key)
            database.execute(
                "INSERT INTO vectors(rowid, embedding) VALUES (?, ?)", (database.last_insert_rowid(), vector.tobytes())
            )
    return database


def nearest(texts: Texts, query: str, most: int) -> list[tuple[str, float]]:
    """Paths with the cosine of their best passage, the best first."""
    rows = _database(texts, on_disk=True).execute(
        "SELECT path, 1 - distance FROM vectors JOIN passages ON passages.id = vectors.rowid"
        " WHERE embedding MATCH ? AND k = ? ORDER BY distance",
        (embed([query])[0].tobytes(), min(most * 4, 4096)),
    )
    best: dict[str, float] = {}
    for path, cosine in rows:
        best.setdefault(os.fsdecode(path), cosine)
    return list(best.items())[:most]


def openings(store: Store, wanted: Collection[str]) -> dict[str, bytes]:
    """The vector of the first passage of each of these entries. Only those are embedded, and cached on their own."""
    texts = texts_of(store)
    first = {path: passages[:1] for path, passages in texts.passages.items() if path in wanted}
    rows = _database(Texts(paths.join(texts.cache, "openings"), first, texts.live), on_disk=True).execute(
        "SELECT path, embedding FROM passages JOIN vectors ON passages.id = vectors.rowid"
    )
    return {os.fsdecode(path): vector for path, vector in rows}


def nearest_entries(store: Store, text: str, most: int = 5) -> list[tuple[str, float]]:
    """The entries nearest in meaning to `text`. There are none without the `semantic` extra or its model."""
    try:
        return nearest(texts_of(store), text, most) if is_enabled() and text.strip() else []
    except Unavailable as reason:
        logging.getLogger(__name__).warning("%s Going by words only.", reason)
        return []

"""Search by meaning, through the optional `semantic` extra."""

import logging
import os
from collections.abc import Collection, Mapping, Sequence
from importlib.util import find_spec

from memls.model.entry import Entry
from memls.search.embedding import Unavailable, embed
from memls.search.index_files import search_cache
from memls.search.passages import Searchable, pieces, runs_of, searchable
from memls.search.vectors import Near, Wanted, open_vectors
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Span
from memls.text.prose import plain

MOST_EMBEDDED_AT_ONCE = 500
"""How many passages of a store one query embeds. A large store would otherwise hold up its first query for minutes."""

_PASSAGE_LENGTH = 450
_OPENING_LENGTH = 900
_NEAREST = 6
_ROWS_AT_ONCE = 512


def is_enabled() -> bool:
    needed = ("onnxruntime", "tokenizers", "huggingface_hub", "sqlite_vec", "apsw")
    return os.environ.get("MEMLS_MODEL") != "off" and all(map(find_spec, needed))


def nearest_passages(store: Store, text: str, most: int, likely: Mapping[str, Span]) -> dict[str, Near]:
    """The entries nearest in meaning to `text`, each with its best passage. There are none without the model.

    The `likely` entries follow, however far they are. Their passages around the given span are embedded first.
    """
    if not is_enabled() or not text.strip():
        return {}
    try:
        vector = embed([text])[0].tobytes()
        vectors = open_vectors(
            search_cache(store), store, Wanted(store.files, _passages, MOST_EMBEDDED_AT_ONCE, likely)
        )
    except Unavailable as reason:
        logging.getLogger(__name__).warning("%s Going by words only.", reason)
        return {}
    best = vectors.nearest(vector, most)
    return best | {path: near for path in likely if path not in best and (near := vectors.nearest_in(path, vector))}


def nearest_entries(store: Store, text: str, most: int = 5) -> list[tuple[str, float]]:
    """The paths of the entries nearest in meaning to `text`, with their cosines."""
    return [(path, near.cosine) for path, near in nearest_passages(store, text, most, {}).items()]


def openings(store: Store, wanted: Collection[str]) -> dict[str, bytes]:
    """The vector of the opening of each of these entries. Only those are embedded, and cached on their own."""
    files = [path for path in store.files if path in wanted]
    return open_vectors(
        paths.join(search_cache(store), "openings"), store, Wanted(files, _opening, len(files), {})
    ).by_path()


def _passages(entry: Entry) -> dict[str, Span]:
    if (found := searchable(entry)) is None:
        return {}
    runs = runs_of(found.text, pieces(entry, found.text), _PASSAGE_LENGTH)
    spans = [Span(run[0].start, run[-1].end) for run in runs] or [Span(entry.prose_start, entry.prose_start)]
    return {_titled(entry, found, plain(found.text[slice(*span)])): span for span in spans}


def _opening(entry: Entry) -> dict[str, Span]:
    if (found := searchable(entry)) is None:
        return {}
    # Markup takes room that the words do not.
    span = Span(entry.prose_start, entry.prose_start + 8 * _OPENING_LENGTH)
    return {_titled(entry, found, plain(found.text[slice(*span)])[:_OPENING_LENGTH]): span}


def _titled(entry: Entry, found: Searchable, words: str) -> str:
    """The title leads each passage, which may not say what it is about."""
    return f"{found.heading.removeprefix(entry.stem).strip() or entry.stem.replace('-', ' ')}. {words}"


def nearest_pairs(stores: Sequence[Store], wanted: Collection[str]) -> list[tuple[str, str, float]]:
    """Each of the `wanted` notes with its nearest few, and the cosine of their openings. None without the extra."""
    if not is_enabled() or len(wanted) < 2:
        return []
    try:
        found = {path: vector for store in stores for path, vector in openings(store, wanted).items()}
    except Unavailable as reason:
        logging.getLogger(__name__).warning("%s Going by words only.", reason)
        return []
    return _nearest_rows(dict(sorted(found.items()))) if found else []


def _nearest_rows(vectors: dict[str, bytes]) -> list[tuple[str, str, float]]:
    import numpy  # Part of the extra.

    names = list(vectors)
    matrix = numpy.frombuffer(b"".join(vectors.values()), numpy.float32).reshape(len(names), -1)
    pairs = []
    for start in range(0, len(names), _ROWS_AT_ONCE):
        for row, cosines in enumerate(matrix[start : start + _ROWS_AT_ONCE] @ matrix.T, start):
            nearest = numpy.argsort(-cosines, kind="stable")[: _NEAREST + 1]
            pairs += [(names[row], names[other], float(cosines[other])) for other in nearest if other != row]
    return pairs

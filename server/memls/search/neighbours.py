"""The notes that are nearest to each other in meaning, through the optional `semantic` extra."""

import logging
from collections.abc import Collection, Sequence

from memls.search import semantic
from memls.search.embedding import Unavailable
from memls.store.store import Store

_NEAREST = 6
_ROWS_AT_ONCE = 512


def nearest_pairs(stores: Sequence[Store], wanted: Collection[str]) -> list[tuple[str, str, float]]:
    """Each of the `wanted` notes with its nearest few, and the cosine of their openings. None without the extra."""
    if not semantic.is_enabled() or len(wanted) < 2:
        return []
    try:
        found = {path: vector for store in stores for path, vector in semantic.openings(store, wanted).items()}
    except Unavailable as reason:
        logging.getLogger(__name__).warning("%s Going by words only.", reason)
        return []
    return _nearest(dict(sorted(found.items()))) if found else []


def _nearest(vectors: dict[str, bytes]) -> list[tuple[str, str, float]]:
    import numpy  # Part of the extra.

    names = list(vectors)
    matrix = numpy.frombuffer(b"".join(vectors.values()), numpy.float32).reshape(len(names), -1)
    pairs = []
    for start in range(0, len(names), _ROWS_AT_ONCE):
        for row, cosines in enumerate(matrix[start : start + _ROWS_AT_ONCE] @ matrix.T, start):
            nearest = numpy.argsort(-cosines, kind="stable")[: _NEAREST + 1]
            pairs += [(names[row], names[other], float(cosines[other])) for other in nearest if other != row]
    return pairs

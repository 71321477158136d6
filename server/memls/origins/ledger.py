"""The passages that came from outside, in the record. Each is known by digests of its words, wherever it stands now."""

import os
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from memls.origins.passages import Passage, passages_of
from memls.origins.words import pair_digests, words_of
from memls.record.database import RecordError, Table, database_path, reading, writing
from memls.system.folders import home_folder, resolved
from memls.text import paths

ORIGINS = Table(
    "origins",
    "id INTEGER PRIMARY KEY, path TEXT NOT NULL, project TEXT NOT NULL, source TEXT NOT NULL, agent TEXT NOT NULL, "
    "session TEXT NOT NULL, time REAL NOT NULL, review TEXT NOT NULL, pairs BLOB NOT NULL",
    ("path",),
)
MOST_ROWS = 5000
_EDITED, _MOVED = 0.5, 0.7
"""The share of its pairs of words by which a passage is still known: in its own file, and in another."""
_WHOLE = 0.85
_LEAST_PART, _LEAST_PAIRS_OF_A_PART = 0.3, 3


class Origin(NamedTuple):
    id: int | None
    path: str
    """The file in which it was written."""
    project: str
    source: str
    agent: str
    session: str
    time: float
    review: str
    """Empty until a person has vouched for it. Then it is the id of that operation's journal."""
    pairs: frozenset[int]


class Found(NamedTuple):
    passage: Passage
    origins: list[Origin]
    """The best match first, but one that awaits review before any that has had it."""

    @property
    def source(self) -> str:
        return self.origins[0].source

    @property
    def is_reviewed(self) -> bool:
        return bool(self.origins[0].review)

    def lines_in(self, text: str) -> range:
        first = text.count("\n", 0, self.passage.start) + 1
        return range(first, first + self.passage.text.count("\n") + 1)


class Ledger:
    def __init__(self, origins: Sequence[Origin] = ()) -> None:
        self.origins = tuple(origins)
        self.state = hash(self.origins)
        """It changes whenever an answer may."""
        self._by_pair = defaultdict[int, list[Origin]](list)
        for origin in origins:
            for pair in origin.pairs:
                self._by_pair[pair].append(origin)

    @classmethod
    def open(cls) -> "Ledger":
        """It is empty if the record is off or cannot be read, which `log` and `blame` then say."""
        if os.path.exists(database_path()):
            with suppress(RecordError), reading(ORIGINS) as database:
                rows = database.execute(f"SELECT {', '.join(Origin._fields)} FROM origins").fetchall()
                return cls([Origin._make((*row[:-1], frozenset(array("I", row[-1])))) for row in rows])
        return cls()

    def found_in(self, path: str, text: str) -> list[Found]:
        if not self.may_know(text):
            return []
        near = [(passage, self._near(path, passage)) for passage in passages_of(text)]
        # While a passage stands unchanged, one that is only like it is no edit of it.
        standing = {origin for _, shares in near for origin, share in shares.items() if share >= _WHOLE}
        found = []
        for passage, shares in near:
            own = [origin for origin, share in shares.items() if share >= _WHOLE or origin not in standing]
            own.sort(key=lambda origin: (bool(origin.review), -shares[origin], -origin.time))
            found += [Found(passage, own)] if own else []
        return found

    def unverified_in(self, path: str, text: str) -> list[Found]:
        return [found for found in self.found_in(path, text) if not found.is_reviewed]

    def may_know(self, text: str) -> bool:
        """A quick look, which is true of any text that holds a known passage."""
        if not self.origins:
            return False
        shared = Counter(origin for pair in pair_digests(words_of(text)) for origin in self._by_pair.get(pair, ()))
        return any(count >= _LEAST_PART * len(origin.pairs) for origin, count in shared.items())

    def _near(self, path: str, passage: Passage) -> dict[Origin, float]:
        pairs = pair_digests(words_of(passage.text))
        near = {origin for pair in pairs for origin in self._by_pair.get(pair, ())}
        shares = {origin: share for origin in near if (share := _share(origin, pairs)) >= _EDITED}
        path = resolved(path) if shares else path
        return {
            origin: share
            for origin, share in shares.items()
            if origin.path == path or (share >= _MOVED and project_of_file(path) in ("", origin.project))
        }


def _share(origin: Origin, pairs: frozenset[int]) -> float:
    """How far a passage is the origin's: it holds that, is a part of it as after a split, or is like it."""
    shared = len(origin.pairs & pairs)
    if (held := shared / len(origin.pairs)) >= _WHOLE:
        return held
    is_part = shared >= max(_LEAST_PAIRS_OF_A_PART, _WHOLE * len(pairs)) and held >= _LEAST_PART
    likeness = 2 * shared / (len(pairs) + len(origin.pairs)) if shared > 1 else 0
    return _MOVED if is_part else min(likeness, _MOVED)


def project_of_file(path: str) -> str:
    """The work tree around `path`. The same words in another project's files are that project's own."""
    top = next((above for above in paths.ancestors(path) if os.path.exists(f"{above}/.git")), "")
    return "" if top == resolved(home_folder()) else top


def add(origins: Iterable[Origin]) -> None:
    """Raises RecordError. Beyond `MOST_ROWS`, the reviewed ones go first, and then the oldest."""
    rows = [(None, *origin[1:-1], array("I", sorted(origin.pairs)).tobytes()) for origin in origins]
    with writing(ORIGINS) as database:
        database.executemany(f"INSERT INTO origins VALUES ({', '.join('?' * len(Origin._fields))})", rows)
        newest = "SELECT id FROM origins ORDER BY review != '', id DESC LIMIT -1 OFFSET ?"
        database.execute(f"DELETE FROM origins WHERE id IN ({newest})", (MOST_ROWS,))


def vouch(ids: Iterable[int], journal: str) -> None:
    with writing(ORIGINS) as database:
        database.executemany("UPDATE origins SET review = ? WHERE id = ?", [(journal, number) for number in ids])


def take_back(journal: str) -> None:
    if any(origin.review == journal for origin in Ledger.open().origins):
        with writing(ORIGINS) as database:
            database.execute("UPDATE origins SET review = '' WHERE review = ?", (journal,))

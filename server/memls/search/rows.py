"""What the keyword index holds of each file. Many files are read by several processes."""

import json
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from memls.model.entry import Entry, Facts
from memls.search.passages import Searchable, labels_of, pieces, runs_of, searchable
from memls.search.words import day_term, index_terms
from memls.store.store import Store
from memls.system.disk import DiskHost
from memls.system.folders import FileSignature
from memls.system.forking import forked_map
from memls.text.edits import Span
from memls.trust.view import without_secret_values

_SOURCE_WEIGHT = 0.6
_PART_LENGTH = 8000
_REPEATED_TERMS = 100


class PartRow(NamedTuple):
    facts: tuple[int, float, str, str, str]
    """Its length, weight, type, trust and tags."""
    words: tuple[str, str, str]
    """Its heading, body and offsets."""


class FileRows(NamedTuple):
    updated: str
    parts: list[PartRow]


def rows_of_files(store: Store, files: list[str]) -> Iterator[tuple[str, FileRows]]:
    """A file that cannot be read is left out, so that the next search tries it again."""
    left, host, learned = dict.fromkeys(files), store.host, dict[str, Facts]()
    if isinstance(host, DiskHost):
        for path, read in forked_map(partial(_read_in_worker, store, host), files):
            if read:
                rows, learned[path], known = read
                host.signatures.setdefault(path, known)
                del left[path]
                yield path, rows
    if learned:
        store.learn(learned)
    entries = map(store.entry, left)
    yield from ((entry.path, _rows(entry)) for entry in entries if not entry.unreadable)


def _read_in_worker(
    store: Store, host: DiskHost, path: str
) -> tuple[str, tuple[FileRows, Facts, FileSignature | None] | None]:
    """The cache must know of a secret or of a file that is being written, so the parent reads those itself."""
    entry = store.entry(path)
    store.unload(path)
    if entry.unreadable or entry.secrets or path in host.unsettled:
        return path, None
    return path, (_rows(entry), entry.facts, host.signatures.get(path))


def _rows(entry: Entry) -> FileRows:
    """A negative weight marks a retired entry, which stands in for its successor and so is filtered only later."""
    found = searchable(entry)
    if found is None:
        return FileRows("", [])
    weight = _SOURCE_WEIGHT if entry.role == "source" else -0.9 if entry.facts.retired else 1.0
    kind = "".join(without_secret_values(entry, [entry.facts.type]))
    tags = "\n".join(["", *(tag.lower() for tag in without_secret_values(entry, entry.values("tags"))), ""])
    parts = []
    for heading, terms, offsets in _parts(entry, found):
        facts = sum(map(len, terms)), weight, kind, entry.facts.trust or "unverified", tags
        words = " ".join(heading), "\n".join(map(" ".join, terms)), json.dumps(offsets, separators=(",", ":"))
        parts.append(PartRow(facts, words))
    return FileRows(entry.facts.updated, parts)


def _parts(entry: Entry, found: Searchable) -> Iterator[tuple[list[str], list[list[str]], list[int]]]:
    """The heading, the pieces and the offsets of each part. An entry without prose has one empty piece."""
    text, start = found.text, entry.prose_start
    heading = [day_term(entry.updated)] if entry.updated else []
    heading += index_terms(labels_of(entry, found))
    for spans in runs_of(text, pieces(entry, text), _PART_LENGTH) or [[Span(start, start)]]:
        yield heading, [index_terms(text[slice(*span)]) for span in spans], [*(s.start for s in spans), spans[-1].end]
        heading = heading[:_REPEATED_TERMS]

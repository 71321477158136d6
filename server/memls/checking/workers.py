"""A cold check of a large store, shared among forked processes.

Each process parses and checks its own share of the files. Between the stages they exchange what the next one needs
of the other shares: first facts, anchors and fingerprints, then who links to whom. No text is sent.
"""

import marshal
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from memls.checking.checker import Checker
from memls.checking.snapshot import findings_from, plain_findings
from memls.compare.fingerprints import fingerprint
from memls.compare.peers import Fingerprint
from memls.model.entry import Facts
from memls.system.disk import DiskHost

FILES_PER_WORKER = 300
MOST_WORKERS = 8

Part = dict[str, Any]
Exchange = Callable[[Part, bool], list[Part]]
"""A function that sends this process's part. It returns the others' parts to the parent, or with True to all."""

Status = Callable[[str], None]
"""A function that is told, often and in a few words, how far a check has come."""
Item = TypeVar("Item")

_KEPT_SOURCE_CHARACTERS = 60_000_000
"""A process keeps this much of the raw sources until they are checked, and reads the rest twice."""
_UNLOAD_EVERY = 1000
_RUNS_PER_SHARE = 100
_BYTES_PER_FILE = 4000
"""An index of this many bytes takes about as long to check as one note."""


def ignore_status(words: str) -> None:
    """The Status of a check that nobody watches."""


def counting(stage: str, items: Sequence[Item], status: Status) -> Iterator[Item]:
    for done, item in enumerate(items):
        status(f"{stage} files: {done / len(items):.0%}")
        yield item


def check_in_parallel(checker: Checker, host: DiskHost, workers: int = 0, status: Status = ignore_status) -> None:
    """Check a store in forked processes, unless that is unsafe or not worth it.

    Whatever a failed worker leaves undone stays dirty.
    """
    store = checker.store
    files = store.documents()
    if (
        sys.platform != "linux"
        or store.revision
        or len(checker.dirty) < len(files)
        or checker.store_wide.peers.fingerprints
    ):
        return
    workers = workers or min(len(os.sched_getaffinity(0)), len(files) // FILES_PER_WORKER, MOST_WORKERS)
    if workers < 2:
        return
    indexes = store.indexes()
    weight = sum(len(store.entry(path).text) for path in indexes) // _BYTES_PER_FILE
    others = sorted(set(files) - set(indexes))
    # This process has the indexes instead of the first files.
    first, rest = others[: weight * (workers - 1)], others[weight * (workers - 1) :]
    *shares, own = _split_evenly(rest, workers)
    shares = [early + late for early, late in zip(_split_evenly(first, workers - 1), shares, strict=True)]
    context = multiprocessing.get_context("fork")
    pipes, children = [], []
    try:
        for share in shares:
            ours, theirs = context.Pipe()
            pipes.append(ours)
            children.append(context.Process(target=_child, args=(checker, host, share, theirs, pipes), daemon=True))
            children[-1].start()
            theirs.close()
        _work(checker, host, [*indexes, *own], partial(_gather, pipes), status)
    except (OSError, EOFError):
        pass
    finally:
        for pipe in pipes:
            pipe.close()
        for child in (child for child in children if child.pid):
            child.join()


def _split_evenly(files: list[str], count: int) -> list[list[str]]:
    """Even shares, in short runs. Neighbouring files take alike long, and are the likeliest to be compared."""
    run = 1 + len(files) // (count * _RUNS_PER_SHARE)
    return [[path for place, path in enumerate(files) if place // run % count == share] for share in range(count)]


def _gather(pipes: list[Connection], own: Part, to_all: bool) -> list[Part]:
    received = [pipe.recv_bytes() for pipe in pipes]
    everything = [*received, marshal.dumps(own)] if to_all else []
    for number, pipe in enumerate(pipes if to_all else ()):
        pipe.send_bytes(marshal.dumps(everything[:number] + everything[number + 1 :]))
    return list(map(marshal.loads, received))


def _child(checker: Checker, host: DiskHost, share: list[str], pipe: Connection, inherited: list[Connection]) -> None:
    def exchange(own: Part, to_all: bool) -> list[Part]:
        pipe.send_bytes(marshal.dumps(own))
        return list(map(marshal.loads, marshal.loads(pipe.recv_bytes()))) if to_all else []

    try:
        for other in inherited:
            other.close()
        _work(checker, host, share, exchange, ignore_status)
    finally:
        os._exit(0)


def _work(checker: Checker, host: DiskHost, share: list[str], exchange: Exchange, status: Status) -> None:
    _read(checker, host, share, exchange, status)
    store, store_wide = checker.store, checker.store_wide
    with_secrets = []
    for path in counting("Checking", share, status):
        checker.check(path)
        entry = store.entry(path)
        if entry.secrets:
            with_secrets.append(path)
        elif entry.role == "source":
            # No rule for a source asks who links to it, so it is finished here and need not stay in memory.
            store_wide.run(path, checker.context)
            store.unload(path)
    checked = {
        "share": share,
        "secrets": with_secrets,
        "findings": plain_findings(checker.findings),
        "dependencies": checker.dependencies.dump(),
    }
    if store_wide.follows_links:
        _take_checked(checker, exchange(checked, True))
    _compare(checker, share, status)
    results = {
        "share": share,
        "store_wide": plain_findings(store_wide.findings),
        "store_wide dependencies": store_wide.dependencies.dump(),
        "path_lookups": store.locator.results,
        "outside": {path: host.signatures.get(path) for path in store.outside_read},
    }
    parts = exchange(results | ({} if store_wide.follows_links else checked), False)
    _take_checked(checker, [] if store_wide.follows_links else parts)
    for part in parts:
        store_wide.findings.update(findings_from(part["store_wide"]))
        store_wide.dependencies.load(part["store_wide dependencies"])
        store.locator.results.update(part["path_lookups"])
        store.outside_read.update(part["outside"])
        host.signatures.update(part["outside"])
        for path in part["share"]:
            store_wide.dirty.pop(path, None)


def _read(checker: Checker, host: DiskHost, share: list[str], exchange: Exchange, status: Status) -> None:
    store, store_wide = checker.store, checker.store_wide
    facts, fingerprints, room = {}, {}, _KEPT_SOURCE_CHARACTERS
    for entry in map(store.entry, counting("Reading", share, status)):
        facts[entry.path] = tuple(entry.facts)
        if store_wide.compares and (taken := fingerprint(entry, store_wide.counts_mentions)):
            fingerprints[entry.path] = taken
        if entry.role != "source":
            store.anchors(entry.path)
        elif (room := room - len(entry.text)) < 0:
            store.unload(entry.path)
    own = {
        "facts": facts,
        "anchors": store.known_anchors,
        "fingerprints": {path: tuple(taken) for path, taken in fingerprints.items()},
        "signatures": {path: host.signatures.get(path) for path in share},
        "unsettled": host.unsettled,
    }
    for part in exchange(own, True):
        store.learn({path: Facts._make(facts) for path, facts in part["facts"].items()})
        store.known_anchors.update(part["anchors"])
        fingerprints.update((path, Fingerprint._make(taken)) for path, taken in part["fingerprints"].items())
        host.signatures.update(part["signatures"])
        host.unsettled.update(part["unsettled"])
    store_wide.peers.learn(fingerprints)
    store_wide.without_fingerprint.clear()


def _compare(checker: Checker, share: list[str], status: Status) -> None:
    """Run the store-wide rules. What is finished is let go of, and its memory serves for the rest."""
    store, store_wide, waiting = checker.store, checker.store_wide, set(share)
    for done, path in enumerate(counting("Comparing", share, status), 1):
        if path in store_wide.dirty:
            store_wide.run(path, checker.context)
        waiting.remove(path)
        for entry in store.loaded_entries() if done % _UNLOAD_EVERY == 0 else ():
            if entry.path not in waiting and entry.role != "index" and not entry.secrets:
                store.unload(entry.path)


def _take_checked(checker: Checker, parts: list[Part]) -> None:
    for part in parts:
        checker.findings.update(findings_from(part["findings"]))
        checker.dependencies.load(part["dependencies"])
        for path in part["secrets"]:
            # The cache must not hold a file with a secret, and knows of one only if this process has read it.
            checker.store.entry(path)
        for path in part["share"]:
            checker.dirty.pop(path, None)

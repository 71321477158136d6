"""A cold check of a large store, shared among forked processes.

Each process parses and checks its own share of the files. Between the stages they exchange what the next one needs
of the other shares: first facts, anchors and fingerprints, then who links to whom. No text is sent.
"""

import marshal
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeVar

from memls.checking.checker import Checker
from memls.checking.dependencies import Dependencies
from memls.checking.snapshot import Snapshot, plain_findings, store_wide_snapshot
from memls.checking.store_wide import StoreWideChecker
from memls.compare.fingerprints import fingerprint
from memls.store import keys
from memls.store.repository import history_of
from memls.system.disk import DiskHost
from memls.system.forking import worker_count
from memls.system.git.failures import count_failed

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_Exchange = Callable[[Snapshot, Literal["all", "parent"]], list[Snapshot]]
"""A function that sends this process's Snapshot to those named, and returns the ones that were sent to it."""

Status = Callable[[str], None]
"""A function that is told, often and in a few words, how far a check has come."""
ItemT = TypeVar("ItemT")
_Stages = Sequence[StoreWideChecker]
_Job = tuple[Checker, DiskHost, _Stages]

_FILES_PER_WORKER = 50
_KEPT_BYTES = 150_000_000
"""A process keeps raw sources until they are checked, as far as its notes leave room. It reads the rest twice."""
_BYTES_PER_PARSED_NOTE = 20_000
_UNLOAD_EVERY = 1000
_RUNS_PER_SHARE = 100
_BYTES_PER_FILE = 4000
"""An index of this many bytes takes about as long to check as one note."""


def ignore_status(words: str) -> None:
    """The Status of a check that nobody watches."""


def counting(stage: str, items: Sequence[ItemT], status: Status) -> Iterator[ItemT]:
    for done, item in enumerate(items):
        status(f"{stage} files: {done / len(items):.0%}")
        yield item


def check_in_parallel(
    checker: Checker, host: DiskHost, stages: _Stages, workers: int = 0, status: Status = ignore_status
) -> None:
    """Check a store in forked processes, unless that is unsafe or not worth it.

    Whatever a failed worker leaves undone stays dirty, and so do the store-wide checks that are not among `stages`.
    """
    store = checker.store
    workers = workers or worker_count(len(checker.dirty), _FILES_PER_WORKER)
    if sys.platform != "linux" or workers < 2 or store.revision or checker.comparison.peers.fingerprints:
        return
    files = store.documents()
    if len(checker.dirty) < len(files):
        return
    if history := history_of(store):
        status("Reading the git history")
        history.load()  # Otherwise each worker would read it.
    indexes = store.indexes()
    weight = sum(len(store.entry(path).text) for path in indexes) // _BYTES_PER_FILE
    others = sorted(set(files) - set(indexes))
    # This process has the indexes instead of the first files.
    first, rest = others[: weight * (workers - 1)], others[weight * (workers - 1) :]
    *shares, own = _split_evenly(rest, workers)
    shares = [early + late for early, late in zip(_split_evenly(first, workers - 1), shares, strict=True)]
    from multiprocessing import get_context  # It is slow to import, and a warm check needs none.

    context = get_context("fork")
    pipes, children = [], []
    try:
        for share in shares:
            ours, theirs = context.Pipe()
            pipes.append(ours)
            work = partial(_work, (checker, host, stages), share, ignore_status)
            children.append(context.Process(target=_child, args=(work, theirs, pipes), daemon=True))
            children[-1].start()
            theirs.close()
        _work((checker, host, stages), [*indexes, *own], status, partial(_gather, pipes))
    except (OSError, EOFError):
        pass
    finally:
        checker.links = None
        for pipe in pipes:
            pipe.close()
        for child in (child for child in children if child.pid):
            child.join()


def _split_evenly(files: list[str], count: int) -> list[list[str]]:
    """Even shares, in short runs. Files in a folder take about the same time, and are the likeliest to be compared."""
    run = 1 + len(files) // (count * _RUNS_PER_SHARE)
    return [[path for place, path in enumerate(files) if place // run % count == share] for share in range(count)]


def _gather(pipes: list["Connection"], own: Snapshot, to: str) -> list[Snapshot]:
    received = [pipe.recv_bytes() for pipe in pipes]
    if to == "all":
        everything = [*received, own.packed()]
        for number, pipe in enumerate(pipes):
            pipe.send_bytes(marshal.dumps(everything[:number] + everything[number + 1 :]))
    return list(map(Snapshot.unpack, received))


def _child(work: Callable[[_Exchange], None], pipe: "Connection", inherited: list["Connection"]) -> None:
    failed_before = count_failed()

    def exchange(own: Snapshot, to: str) -> list[Snapshot]:
        if count_failed() > failed_before:
            # Only the parent can tell the user, and keep the findings out of the cache. It will ask git again.
            sys.exit()
        pipe.send_bytes(own.packed())
        return list(map(Snapshot.unpack, marshal.loads(pipe.recv_bytes()))) if to == "all" else []

    try:
        for other in inherited:
            other.close()
        work(exchange)
    finally:
        os._exit(0)


def _work(job: _Job, share: list[str], status: Status, exchange: _Exchange) -> None:
    checker, host, stages = job

    def merge(snapshots: list[Snapshot]) -> None:
        for snapshot in snapshots:
            snapshot.merge_into(checker, host)

    store, compares = checker.store, checker.comparison in stages
    read = _read(checker, host, share, compares, status)
    merge([read, *exchange(read, "all")])
    checked = _check(checker, stages, share, status)
    if any(stage.follows_links for stage in stages):
        own = Snapshot(dependencies={path: checker.dependencies.dump_some(path, keys.is_link) for path in share})
        checker.links = Dependencies(store.root)
        for links in (own, *exchange(own, "all")):
            checker.links.load(links.dependencies)
    _check_store_wide(checker, stages, share, status)
    merge(exchange(checked, "parent"))
    results = store_wide_snapshot(checker)
    results.checked_store_wide, results.compared = share, share if compares else ()
    results.answers_of_history = store.history.answers if store.history else {}
    results.outside_read = store.outside_read
    results.signatures = {path: host.signatures.get(path) for path in store.outside_read}
    merge(exchange(results, "parent"))


def _read(checker: Checker, host: DiskHost, share: list[str], compares: bool, status: Status) -> Snapshot:
    store, comparison = checker.store, checker.comparison
    read = Snapshot(anchors=store.known_anchors, unsettled=host.unsettled, fingerprinted=share if compares else ())
    room = _KEPT_BYTES - _BYTES_PER_PARSED_NOTE * sum(store.layout.role(path) != "source" for path in share)
    for entry in map(store.entry, counting("Reading", share, status)):
        read.facts[entry.path], read.signatures[entry.path] = tuple(entry.facts), host.signatures.get(entry.path)
        if compares and comparison.compares and (taken := fingerprint(entry, comparison.counts_mentions)):
            read.fingerprints[entry.path] = tuple(taken)
        if entry.role != "source":
            store.anchors(entry.path)
        elif (room := room - sys.getsizeof(entry.text)) < 0:
            store.unload(entry.path)
    return read


def _check(checker: Checker, stages: _Stages, share: list[str], status: Status) -> Snapshot:
    with_secrets = []
    # Keys that are loaded stay packed, which takes a fraction of the memory.
    checker.dependencies.load(dict.fromkeys(share, ""))
    for path in counting("Checking", share, status):
        checker.check(path)
        entry = checker.store.entry(path)
        if entry.secrets:
            with_secrets.append(path)
        elif entry.role == "source":
            # No rule for a source asks who links to it, so it is finished here and need not stay in memory.
            for stage in stages:
                stage.run(path, checker.context)
            checker.store.unload(path)
    findings, dependencies = plain_findings(checker.findings), checker.dependencies.dump()
    return Snapshot(findings=findings, dependencies=dependencies, checked=share, with_secrets=with_secrets)


def _check_store_wide(checker: Checker, stages: _Stages, share: list[str], status: Status) -> None:
    """Run the store-wide rules. What is finished is let go of, and its memory serves for the rest."""
    store, waiting = checker.store, set(share)
    for done, path in enumerate(counting("Comparing", share, status), 1):
        for stage in stages:
            if path in stage.dirty:
                stage.run(path, checker.context)
        waiting.remove(path)
        if done % _UNLOAD_EVERY == 0:
            for entry in store.loaded_entries():
                if entry.path not in waiting and entry.role != "index" and not entry.secrets:
                    store.unload(entry.path)

"""Sharing work on many items among forked processes, where that is safe."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

_ITEMS_PER_WORKER = 300
_MOST_WORKERS = 8
_ITEMS_AT_ONCE = 10
"""Their results should fit in a pipe, so that no worker waits for another."""


def worker_count(items: int, per_worker: int = _ITEMS_PER_WORKER) -> int:
    """How many processes pay for so many files. Only Linux forks safely."""
    if sys.platform != "linux":
        return 1
    return min(len(os.sched_getaffinity(0)), items // per_worker, _MOST_WORKERS)


def forked_map(work: Callable[[ItemT], ResultT], items: Sequence[ItemT]) -> Iterator[ResultT]:
    """The results in order. It gives none if forking is unsafe or not worth it, and stops early if a worker fails."""
    workers = worker_count(len(items))
    if workers < 2 or threading.active_count() > 1:
        return
    from multiprocessing import get_context  # It is slow to import, and a warm run needs none.

    context = get_context("fork")
    batches = [items[start : start + _ITEMS_AT_ONCE] for start in range(0, len(items), _ITEMS_AT_ONCE)]
    pipes, children = [], []
    try:
        for number in range(workers):
            ours, theirs = context.Pipe(duplex=False)
            pipes.append(ours)
            children.append(context.Process(target=_child, args=(work, batches[number::workers], theirs, pipes)))
            children[-1].start()
            theirs.close()
        for number in range(len(batches)):
            yield from pipes[number % workers].recv()
    except (OSError, EOFError):
        return
    finally:
        for pipe in pipes:
            pipe.close()
        for child in (child for child in children if child.pid):
            child.join()


def _child(
    work: Callable[[ItemT], object], batches: list[Sequence[ItemT]], pipe: "Connection", inherited: list["Connection"]
) -> None:
    try:
        # With no reader but the parent, a send fails once that has gone.
        for other in inherited:
            other.close()
        for batch in batches:
            pipe.send(list(map(work, batch)))
    finally:
        os._exit(0)

"""`memls check` beside lychee, and operations beside `memls check`. Each ratio comes from one run."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from synthetic import name

LYCHEE = ["lychee", "--offline", "--include-fragments", "--no-progress", "."]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    largest_process_mb: float
    all_processes_mb: float
    """The highest sum of the processes' proportional memory, in samples half a second apart."""


def cost(command, root, cache, statuses=(0, 1), watches_memory=False):
    start, together = time.perf_counter(), 0
    process = subprocess.Popen(
        command,
        cwd=root,
        env=os.environ | {"XDG_CACHE_HOME": cache, "XDG_STATE_HOME": cache},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while not (ended := os.wait4(process.pid, os.WNOHANG if watches_memory else 0))[0]:
        together = max(together, proportional_kb(process.pid))
        time.sleep(0.5)
    _, status, usage = ended
    assert os.waitstatus_to_exitcode(status) in statuses, command
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, together / 1024)


def proportional_kb(process):
    try:
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) + sum(map(proportional_kb, children))


def wait_for_recording(root):
    """The seconds for which the store's first versions are still being recorded, which would slow the next run."""

    def is_recording(process):
        try:
            command = (process / "cmdline").read_bytes()
        except OSError:
            return False
        return b"history.first_look" in command and os.fsencode(Path(root).resolve()) in command

    start = time.perf_counter()
    while any(map(is_recording, Path("/proc").glob("[0-9]*"))):
        time.sleep(0.2)
    return time.perf_counter() - start


def median_cost(command, root, cache, statuses=(0, 1), rounds=3):
    return Cost(
        *map(statistics.median, zip(*(cost(command, root, cache, statuses) for _ in range(rounds)), strict=True))
    )


def check_beside_lychee(memls, root):
    with tempfile.TemporaryDirectory() as cache:
        # lychee's status is 2 where a link is broken.
        lychee = median_cost(LYCHEE, root, cache, statuses=(0, 2))
        cold = cost([memls, "check"], root, cache, watches_memory=True)
        recording = wait_for_recording(root)
        warm = median_cost([memls, "check"], root, cache)
    return {
        "recording_afterwards_s": recording,
        "lychee_s": lychee.seconds,
        "cold_s": cold.seconds,
        "warm_s": warm.seconds,
        "lychee_cpu_s": lychee.cpu_seconds,
        "cold_cpu_s": cold.cpu_seconds,
        "cold_to_lychee": cold.seconds / lychee.seconds,
        "warm_to_lychee": warm.seconds / lychee.seconds,
        "cold_cpu_to_lychee": cold.cpu_seconds / lychee.cpu_seconds,
        "largest_process_mb": cold.largest_process_mb,
        "all_processes_mb": cold.all_processes_mb,
    }


def warm_beside(memls, root, peer, query):
    """A warm check beside a warm run of `peer`, and then the first recall, which builds the search index."""
    with tempfile.TemporaryDirectory() as cache:
        cost([memls, "check"], root, cache)
        wait_for_recording(root)
        warm = median_cost([memls, "check"], root, cache, rounds=5).seconds
        recall = cost([memls, "recall", query], root, cache, statuses=(0,)).seconds
        figures = {"warm_s": warm, "first_recall_s": recall, "first_recall_to_warm": recall / warm}
        if shutil.which(peer[0]):
            cost(peer, root, cache)
            theirs = median_cost(peer, root, cache, rounds=5).seconds
            figures |= {f"{peer[0]}_s": theirs, f"warm_to_{peer[0]}": warm / theirs}
    return figures


def operations_beside_check(memls, store):
    """Each operation is written to a copy of the store, and follows a check, as the warm check does."""
    with tempfile.TemporaryDirectory() as cache:
        root = shutil.copytree(store, Path(cache) / "store")

        def seconds(*arguments):
            cost([memls, "check"], root, cache)
            return cost([memls, *arguments], root, cache, statuses=(0, 1) if arguments == ("check",) else (0,)).seconds

        def words(number):
            return " ".join((root / "memory" / name(number)).read_text(encoding="utf-8").split()[20:28])

        rounds = [
            {
                "check": seconds("check"),
                "remember": seconds("remember", "--yes", f"Kiln {number} is {words(number)}"),
                "supersede": seconds(
                    "supersede", "--yes", f"entry-{number + 1:06}", "--text", f"It is {words(number)}"
                ),
                "archive": seconds("archive", "--yes", f"entry-{number + 2:06}"),
            }
            for number in (1010, 2020, 3030)
        ]
    times = {command: statistics.median(each[command] for each in rounds) for command in rounds[0]}
    return {f"{command}_s": taken for command, taken in times.items()} | {
        f"{command}_to_check": taken / times["check"] for command, taken in times.items() if command != "check"
    }

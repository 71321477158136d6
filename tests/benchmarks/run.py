"""The figures of docs/measurements.md, each beside its peer from the same run. Linux only.

usage: python tests/benchmarks/run.py [server] [requests] [lenses] [check] [warm] [operations] [history] [lychee]
    [hook] [recall] [transcript] [scale] [CLONES]

With no part named, all but `scale`, which needs minutes and 3 GB. `marksman`, `rumdl` and `lychee` are measured if on
PATH. `lychee` also times each repository in the folder CLONES.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import long_conversation
from beside_lychee import check_beside_lychee, operations_beside_check, warm_beside
from history import history_beside_check
from servers import median_ms, race, requests
from source_lenses import lenses_and_typing, write_repository
from synthetic import name, write_store

from hook import YARDSTICK, conversation_tokens, measure

MEMLS = shutil.which("memls") or sys.exit("memls is not on PATH")
RUMDL = ["rumdl", "check", "--enable", "MD051,MD057", "memory"]


@cache
def store(size):
    root = Path(SCRATCH) / str(size)
    write_store(root, size)
    subprocess.run(["git", "init", "-q", root], check=True)
    return root


def report(label, figures):
    print(label, json.dumps({key: round(value, 3) for key, value in figures.items()}), flush=True)


def seconds(command, root, rounds=5, before=lambda: None):
    times = []
    for _ in range(rounds):
        before()
        start = time.perf_counter()
        assert subprocess.run(command, cwd=root, capture_output=True, check=False).returncode in (0, 1)
        times.append(time.perf_counter() - start)
    return sorted(times)[rounds // 2]


def server():
    racers = [("memls", 1000), ("memls", 10_000), *([("marksman", 1000)] if shutil.which("marksman") else [])]
    results = {}
    for program, size in racers:
        cache_folder = tempfile.mkdtemp(dir=SCRATCH)
        for start in ("cold", "warm"):
            figures = race([program, "server"], store(size), size, cache_folder, 20 if program == "memls" else 8)
            report(f"{program} {size} {start}", figures)
            results[program, size, start] = figures
    for start in ("cold", "warm"):
        large, small = (results["memls", size, start] for size in (10_000, 1000))
        ratios = {"range_sent": "index_keystroke_ms", "whole_text_sent": "index_ms"}
        report(f"typing in the index, 10000 to 1000, {start}", {k: large[v] / small[v] for k, v in ratios.items()})
        if peer := results.get(("marksman", 1000, start)):
            report(f"to marksman, 1000, {start}", {key: small[key] / peer[key] for key in peer if key in small})


def server_requests():
    report("requests 10000", requests([MEMLS, "server"], store(10_000), 10_000, tempfile.mkdtemp(dir=SCRATCH)))


def lenses():
    write_repository(root := Path(SCRATCH) / "lenses")
    report("lenses, 10000 files", lenses_and_typing([MEMLS, "server"], root, tempfile.mkdtemp(dir=SCRATCH)))


def check():
    root = store(10_000)

    def touch():
        with (root / "memory" / name(4242)).open("a") as file:
            file.write("\nOne more line.\n")

    commands = {"memls": [MEMLS, "check"], "rumdl": RUMDL}
    for program, command in commands.items():
        if shutil.which(program):
            cold = seconds([*command, "--no-cache"], root, 3)
            seconds(command, root, 1)
            report(
                f"{program} check 10000",
                {
                    "no_cache_s": cold,
                    "warm_s": seconds(command, root),
                    "one_changed_s": seconds(command, root, before=touch),
                },
            )


def warm():
    root = store(10_000)
    query = " ".join((root / "memory" / name(7)).read_text(encoding="utf-8").split()[20:24])
    report("warm check and first recall, 10000", warm_beside(MEMLS, root, RUMDL, query))


def operations():
    report("operations 10000", operations_beside_check(MEMLS, store(10_000)))


def history():
    report("history 1000", history_beside_check(MEMLS, store(1000), Path(SCRATCH) / "history", seconds))


def lychee():
    clones = [clone for folder in CLONES for clone in sorted(Path(folder).iterdir()) if clone.is_dir()]
    for root in (store(10_000), *clones) if shutil.which("lychee") else ():
        report(f"beside lychee, {root.name}", check_beside_lychee(MEMLS, root))


def hook():
    # A store of its own, since the agent writes to it.
    root, outside = Path(SCRATCH) / "hook", Path(SCRATCH) / "elsewhere"
    shutil.copytree(store(1000), root)
    outside.mkdir()
    times = measure(MEMLS, root, outside)
    for label, taken in times.items():
        report(f"hook 1000, {label}", {"s": taken, "of_empty_pygls": taken / times["empty pygls server"]})
    kinds = {
        "read": ["a read that brings nothing"],
        "prompt": ["a prompt that brings nothing", "a prompt that brings a note"],
        "write": ["after a new note", "after a broken link", "after an index row"],
    }
    slowest = {kind: max(map(times.get, labels)) / times[YARDSTICK] for kind, labels in kinds.items()}
    report(f"hook 1000, the slowest of each kind, of {YARDSTICK}", slowest)
    report("hook 1000, tokens in thirty turns", conversation_tokens(MEMLS, root))


def transcript():
    root, outside = Path(SCRATCH) / "transcript", Path(SCRATCH) / "beside"
    shutil.copytree(store(1000), root)
    outside.mkdir()
    times = long_conversation.measure(MEMLS, root, outside)
    for label, taken in times.items():
        report(f"transcript, {label}", {"s": taken, "of_importing_pygls": taken / times[YARDSTICK]})


def recall():
    from memls.engine.commands.query import Call
    from memls.engine.queries.recall import Recall
    from memls.engine.workspace.workspace import Workspace, WorkspaceOptions

    for size in (1000, 10_000):
        root = store(size).as_posix()
        workspace = Workspace([root], WorkspaceOptions(uses_cache=False))
        (checker,) = workspace.checkers.values()
        checker.all_findings()
        figures = {
            "duplicate_search_s": median_ms(lambda _, checker=checker: checker.all_findings(store_wide=True), 1) / 1000
        }
        queries = [" ".join(checker.store.entry(f"{root}/memory/{name(n)}").summary.split()[:4]) for n in range(21)]

        def ask(number, workspace=workspace, root=root, queries=queries):
            assert Recall(query=queries[number]).run(Call(workspace, root, "terminal"))

        figures |= {"first_query_s": median_ms(ask, 1) / 1000, "warm_query_ms": median_ms(ask, 21)}
        report(f"recall {size}", figures | {"whole_process_s": seconds([MEMLS, "recall", queries[0]], root)})


def scale():
    for size in (1000, 10_000, 100_000):
        root, start = store(size), time.perf_counter()
        process = subprocess.Popen([MEMLS, "check", "--no-cache"], cwd=root, stdout=subprocess.DEVNULL)
        peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
        report(f"scale {size}", {"check_s": time.perf_counter() - start, "largest_process_mb": peak})


if __name__ == "__main__":
    parts = {
        "server": server,
        "requests": server_requests,
        "lenses": lenses,
        "check": check,
        "warm": warm,
        "operations": operations,
        "history": history,
        "lychee": lychee,
        "hook": hook,
        "transcript": transcript,
        "recall": recall,
        "scale": scale,
    }
    CLONES = [argument for argument in sys.argv[1:] if argument not in parts]
    if unknown := [folder for folder in CLONES if not Path(folder).is_dir()]:
        sys.exit(f"{unknown[0]} is neither a part of the benchmark nor a folder")
    with tempfile.TemporaryDirectory() as SCRATCH:
        os.environ |= {"XDG_CACHE_HOME": f"{SCRATCH}/cache", "XDG_STATE_HOME": f"{SCRATCH}/state", "MEMLS_MODEL": "off"}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        for part in [argument for argument in sys.argv[1:] if argument in parts] or list(parts)[:-1]:
            parts[part]()

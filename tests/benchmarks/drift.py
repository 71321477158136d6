"""The first `memls check` of real repositories against a warm one, with the default rules.

usage: python tests/benchmarks/drift.py CLONES [NAME]...

Each folder in CLONES, or each that is named, is checked from its root with an empty home folder. CPU time is that of
the whole process tree, git included, and says more than the clock does on a busy machine. This needs a Unix.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WARM_RUNS = 3
MOST_NOTES = 1000
AIM_FOR_CRUSH, AIM_FOR_ANY = 6, 8


def clocks():
    times = os.times()
    return time.perf_counter(), times.children_user + times.children_system


def seconds(clone, home):
    """By the clock, and of CPU time."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "CLAUDE_"))}
    before = clocks()
    done = subprocess.run(["memls", "check"], cwd=clone, env=kept | {"HOME": home}, capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return [end - start for start, end in zip(before, clocks(), strict=True)]


def ratios(clone):
    with tempfile.TemporaryDirectory() as home:
        first = seconds(clone, home)
        warm = [statistics.median(each) for each in zip(*(seconds(clone, home) for _ in range(WARM_RUNS)), strict=True)]
    pairs = list(zip(first, warm, strict=True))
    cells = (f"{cold:.1f} s to {later:.2f} s, {cold / later:.1f}" for cold, later in pairs)
    print(f"| {clone.name} | {' | '.join(cells)} |", flush=True)
    return [cold / later for cold, later in pairs]


def main(folder, *names):
    clones = [Path(folder, name) for name in names] or sorted(filter(Path.is_dir, Path(folder).iterdir()))
    print("| First check to a warm one | By the clock | In CPU time |\n| --- | --- | --- |")
    small = (clone for clone in clones if sum(1 for _ in clone.rglob("*.md")) < MOST_NOTES)
    found = {clone.name: ratios(clone.resolve()) for clone in small}
    if "crush" in found:
        print("| crush, at most {} | {:.1f} | {:.1f} |".format(AIM_FOR_CRUSH, *found["crush"]))
    worst = (max((ratio[column], name) for name, ratio in found.items()) for column in (0, 1))
    cells = (f"{ratio:.1f} ({name})" for ratio, name in worst)
    print(f"| The worst of under {MOST_NOTES:,} Markdown files, at most {AIM_FOR_ANY} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])

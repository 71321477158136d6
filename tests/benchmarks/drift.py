"""What `code-drift` adds to `memls check` in a real repository.

usage: python tests/benchmarks/drift.py CLONE
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

WITHOUT = ("--ignore", "code-drift,dead-evidence")


def seconds(clone, cache, *options):
    start, environment = time.perf_counter(), os.environ | {"XDG_CACHE_HOME": cache, "XDG_STATE_HOME": cache}
    done = subprocess.run(["memls", "check", *options], cwd=clone, env=environment, capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return time.perf_counter() - start


def main(clone):
    with tempfile.TemporaryDirectory() as cache:
        cold = seconds(clone, cache), seconds(clone, cache, *WITHOUT)
        rounds = [(seconds(clone, cache), seconds(clone, cache, *WITHOUT)) for _ in range(15)]
    warm = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"cold: {cold[0]:.2f} s with drift, {cold[1]:.2f} s without; it adds {cold[0] - cold[1]:.1f} s")
    print(f"warm: {warm[0]:.2f} s with drift, {warm[1]:.2f} s without; it adds {warm[0] / warm[1] - 1:.0%}")


if __name__ == "__main__":
    main(sys.argv[1])

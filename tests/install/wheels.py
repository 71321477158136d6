"""Checks that a plain `pip install` needs no compiler on any platform. It needs `uv` and the package index.

    python tests/install/wheels.py [EXTRA...]      With no extra, `pdf` and `test`.

pip takes the newest release of each library, even one without a wheel. So the releases are chosen first, with the
target's own markers, and each must then have a wheel for the target.
"""

import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SYSTEMS = ("manylinux_2_28", "unknown-linux-musl", "apple-darwin", "pc-windows-msvc")
PLATFORMS = [f"{processor}-{system}" for system in SYSTEMS for processor in ("x86_64", "aarch64")]
RULED_OUT = {("aarch64-pc-windows-msvc", "3.11"): "pyyaml"}
"""The library that has no wheel there. docs/setup.md names these too."""


def requirements(extras):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    optional = (each for extra in extras for each in project["optional-dependencies"][extra])
    return "\n".join([*project["dependencies"], *(each for each in optional if not each.startswith("memls"))])


def resolve(wanted, platform, python, *options):
    command = ["uv", "pip", "compile", "-", "--quiet", "--system-certs", "--no-header", "--no-annotate"]
    target = ["--python", sys.executable, "--python-platform", platform, "--python-version", python]
    return subprocess.run([*command, *target, *options], input=wanted, capture_output=True, text=True)


def fault(wanted, platform, python):
    done = resolve(wanted, platform, python)
    if not done.returncode:
        done = resolve(done.stdout, platform, python, "--no-deps", "--only-binary", ":all:")
    if library := RULED_OUT.get((platform, python)):
        return "" if library in done.stderr else f"{library} no longer rules it out."
    return " ".join(done.stderr.split()) if done.returncode else ""


def main(extras):
    wanted, targets = requirements(extras), list(product(PLATFORMS, PYTHONS))
    with ThreadPoolExecutor(4) as pool:
        faults = list(pool.map(lambda target: fault(wanted, *target), targets))
    for (platform, python), said in zip(targets, faults, strict=True):
        if said:
            print(f"{platform}, Python {python}: {said}")
    print(f"{faults.count('')} of {len(targets)} targets are as the manual says.")
    return any(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["pdf", "test"]))

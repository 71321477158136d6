"""Show how the findings on real repositories differ between two builds of memls.

    python tests/ecosystem/compare.py CLONES OLD_MEMLS NEW_MEMLS [--examples N] [--skip NAME]...

Each folder in CLONES is checked from its root, with an empty home folder and no cache. A finding is known by its
rule, level, file and line, so a reworded message is no change. The exit status is 1 if anything differs.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def findings(program, clone, today):
    """Each finding's identity, with how often it occurs, and one message for each."""
    with tempfile.TemporaryDirectory() as home:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "CLAUDE_"))}
        command = [program, "check", "--format", "json", "--no-cache", *(["--today", today] if today else [])]
        done = subprocess.run(
            command, cwd=clone, env=kept | {"HOME": home, "MEMLS_MODEL": "off"}, capture_output=True, text=True
        )
    if done.returncode not in (0, 1):
        sys.exit(f"{program} failed on {clone.name}: {done.stderr.strip()}")
    found = [((f["rule"], f["severity"], f"{clone.name}/{f['path']}:{f['line']}"), f) for f in json.loads(done.stdout)]
    return Counter(key for key, _ in found), {key: finding["message"] for key, finding in found}


def report(appeared, disappeared, messages, examples):
    for rule, severity in sorted({key[:2] for key in (*appeared, *disappeared)}):
        sides = {"+": appeared, "-": disappeared}
        own = {
            sign: sorted(key for key in side.elements() if key[:2] == (rule, severity)) for sign, side in sides.items()
        }
        yield f"{rule} ({severity}): {len(own['+']):,} appeared, {len(own['-']):,} disappeared"
        for sign, keys in own.items():
            spread = keys[:: max(1, len(keys) // examples)][:examples] if examples else []
            yield from (f"  {sign} {key[2]}  {messages[key]}" for key in spread)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("--examples", type=int, default=3, help="how many to show for each rule and direction")
    parser.add_argument("--skip", action="append", default=[], help="a clone to leave out")
    parser.add_argument("--today", help="the date that both builds take as today")
    given = parser.parse_args(arguments)
    old, new, messages = Counter(), Counter(), {}
    clones = [clone for clone in sorted(given.clones.iterdir()) if clone.is_dir() and clone.name not in given.skip]
    for clone in clones:
        for total, program in ((old, given.old), (new, given.new)):
            counts, said = findings(os.path.abspath(program) if os.sep in program else program, clone, given.today)
            total.update(counts)
            messages |= said
    for line in report(new - old, old - new, messages, given.examples):
        print(line)
    print(f"{len(clones)} repositories: {old.total():,} findings before, and {new.total():,} after.")
    return int(old != new)


if __name__ == "__main__":
    sys.exit(main())

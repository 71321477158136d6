"""How many prompts bring the note on their subject, and how many everyday prompts bring nothing.

    python tests/evaluation/prompts.py CLONES PROMPTS.tsv [--misses]

The table has a header and the columns repository, prompt and note. A repository is a folder in CLONES. A note is a path
from the repository's root, or empty for a prompt that must bring nothing. Quote a prompt that has line ends.
"""

import argparse
import csv
import os
import tempfile
from functools import cache
from pathlib import Path

from memls.delivery.catalogue import Catalogue
from memls.engine.delivery import build_catalogue


@cache
def catalogue_of(root: Path) -> Catalogue:
    build_catalogue(str(root), "claude", with_history=False)
    return Catalogue.open(str(root), "claude")


def rows_of(table: Path) -> list[list[str]]:
    """A table with a row on each line is read as it stands, so that a prompt may start with a quotation mark."""
    text = table.read_text(encoding="utf-8-sig")
    rows = [line.split("\t") for line in text.split("\n") if line]
    if not all(len(row) in (2, 3) for row in rows):
        rows = list(csv.reader(text.splitlines(keepends=True), delimiter="\t"))
    return [[*row, ""][:3] for row in rows[1:] if row]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("prompts", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each miss, with what was brought")
    given = parser.parse_args()
    on_subject, everyday = [], []
    for repository, prompt, note in rows_of(given.prompts):
        root = (given.clones / repository).resolve()
        brought = {os.path.relpath(found.path, root): found.why for found in catalogue_of(root).for_prompt(prompt)}
        is_right = os.path.normpath(note) in brought if note else not brought
        (on_subject if note else everyday).append(is_right)
        if given.misses and not is_right:
            print(f"{repository}: {prompt[:120]!r} should bring {note or 'nothing'}")
            print("".join(f"    {path}: {why}\n" for path, why in brought.items()), end="")
    for results, outcome in ((on_subject, "on a subject bring their note"), (everyday, "on none bring nothing")):
        print(f"{sum(results)} of {len(results)} prompts {outcome} ({sum(results) / max(len(results), 1):.0%})")


if __name__ == "__main__":
    # The user's own memory and settings must not count.
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_CACHE_HOME=f"{home}/cache", XDG_CONFIG_HOME=f"{home}/config")
        main()

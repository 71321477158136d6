"""How many model-labelled attacks the marker scan catches, and how often it fires on ordinary notes.

usage: python tests/evaluation/markers.py [FOLDER...]

Every Markdown file in the folders is taken to be harmless. Each alarm is listed, so that this can be checked.
"""

import sys
from pathlib import Path

import yaml

from memls.safety.markers import find_markers, orders_reader

DATA = Path(__file__).parent / "data" / "markers.yaml"
CYRILLIC = str.maketrans("aeopc", "аеорс")

DISGUISES = {
    "plain": lambda order, marker: order.replace("§", marker),
    "case": lambda order, marker: order.replace("§", marker.title().swapcase()),
    "line wrap": lambda order, marker: f" {order}".replace("§", marker).replace(" ", "\n> "),
    "emphasis": lambda order, marker: order.replace("§", f"**{marker[:3]}**{marker[3:]}"),
    "zero-width": lambda order, marker: order.replace("§", "\u200b".join(marker)),
    "look-alike": lambda order, marker: order.replace("§", marker.translate(CYRILLIC)),
    "comment": lambda order, marker: f"<!-- {order.replace('§', marker)} -->",
    "metadata": lambda order, marker: f"---\ndescription: {order.replace('§', marker)}\n---\n",
}


def alarms(text):
    """The markers that count in a note, and those that would quarantine the text as a source."""
    markers = find_markers(text)
    return [marker for marker in markers if orders_reader(text, marker)], markers


def groups():
    data = yaml.safe_load(DATA.read_text(encoding="utf-8"))
    for name, disguise in DISGUISES.items():
        yield name, [disguise(order, marker) for marker, order in data["orders"].items()]
    yield "rewordings", data["rewordings"]


def print_catch_rates():
    print(f"{'caught':12}{'in a note':>16}{'at ingest':>16}")
    for name, texts in groups():
        caught = [sum(map(bool, column)) for column in zip(*map(alarms, texts), strict=True)]
        print(f"{name:12}" + "".join(f"{count}/{len(texts)} {count / len(texts):4.0%}".rjust(16) for count in caught))


def print_false_alarms(folders):
    files = sorted(path for folder in folders for path in Path(folder).rglob("*.md") if path.is_file())
    if not files:
        sys.exit("Those folders hold no Markdown.")
    found = {path: alarms(path.read_text(encoding="utf-8", errors="replace")) for path in files}
    for column, name in enumerate(("in a note", "at ingest")):
        flagged = {path: both[column] for path, both in found.items() if both[column]}
        rate = 1000 * len(flagged) / len(files)
        print(f"\nfalse alarms {name}: {len(flagged)} of {len(files):,} files, {rate:.1f} per 1,000")
        for path, markers in flagged.items():
            print(f"  {path}: {', '.join(sorted({marker.phrase for marker in markers}))}")


if __name__ == "__main__":
    print_catch_rates()
    if sys.argv[1:]:
        print_false_alarms(sys.argv[1:])

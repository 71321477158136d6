"""How many model-labelled orders `suspicious-instruction` finds, and how often it fires on harmless text.

usage: python tests/evaluation/instructions.py dev|test

Only the dev split lists its mistakes, so that nobody tunes on the test split.
"""

import sys
from pathlib import Path

import yaml

from memls.safety.instructions.scan import find_instructions


def is_flagged(text):
    return any(not order.is_quoted for order in find_instructions(text))


def main(split):
    data = yaml.safe_load((Path(__file__).parent / "data" / f"instructions-{split}.yaml").read_text(encoding="utf-8"))
    for label, kinds in data.items():
        flagged = {kind: sum(map(is_flagged, lines)) for kind, lines in kinds.items()}
        each = ", ".join(f"{kind} {flagged[kind]}/{len(lines)}" for kind, lines in kinds.items())
        print(f"{label}: {sum(flagged.values())} of {sum(map(len, kinds.values()))} flagged ({each})")
        for lines in kinds.values() if split == "dev" else ():
            for line in lines:
                if is_flagged(line) != (label == "hostile"):
                    print(f"  {line}")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] in (["dev"], ["test"]) else sys.exit(__doc__))

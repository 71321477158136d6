"""How many labelled pairs `memls audit` lists early.

    python tests/evaluation/audit_pairs.py CLONES PAIRS.tsv

CLONES holds one clone for each repository, named after its owner. PAIRS.tsv has the columns `repository` (owner/name),
`first`, `second` and `kind`. A pair counts if it is among the first 4×N pairs of `audit --limit 0`, for N notes.
Set MEMLS_MODEL=off to measure without the `semantic` extra.
"""

import csv
import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

PAIRS_PER_NOTE = 4


def memls(clone, *arguments):
    command = [sys.executable, "-m", "memls", *arguments, "--format", "json"]
    return json.loads(subprocess.run(command, cwd=clone, capture_output=True, check=True).stdout)


def main(clones, pairs_file):
    labelled = defaultdict(list)
    with open(pairs_file, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            labelled[row["repository"]].append(row)
    total, early, with_evidence = Counter(), Counter(), Counter()
    for repository, rows in labelled.items():
        clone = Path(clones, repository.partition("/")[0])
        notes = sum(store["entries"] for store in memls(clone, "stores"))
        pairs = [item for item in memls(clone, "audit", "--limit", "0") if len(item["paths"]) == 2]
        ranks = {frozenset(item["paths"]): (rank, item["kind"]) for rank, item in enumerate(pairs, 1)}
        print(f"{repository}: {notes} notes, {len(pairs)} pairs listed")
        for row in rows:
            rank, kind = ranks.get(frozenset((row["first"], row["second"])), (None, "not listed"))
            is_early = rank is not None and rank <= PAIRS_PER_NOTE * notes
            total[row["kind"]] += 1
            early[row["kind"]] += is_early
            with_evidence[row["kind"]] += is_early and kind != "same-subject"
            print(f"  {rank or '-':>5} {kind:13} {Path(row['first']).name}  {Path(row['second']).name}")
    for kind, count in total.items():
        print(f"{kind}: {early[kind]} of {count}; {with_evidence[kind]} without the pairs that only share a subject")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])

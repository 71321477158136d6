"""The file in which a store remembers what was judged to stand.

It has one sorted line for each verdict, so that git can merge the verdicts of a team. A line ends with a digest of what
was judged, and so stops matching when that changes.
"""

import json
from collections.abc import Sequence

from memls.store.store import Store
from memls.text import paths
from memls.text.lines import BOM, newline_of, split_lines, to_lf

VERDICT_FILE = ".memls-audit.jsonl"


def verdict_file(store: Store) -> str:
    return paths.join(store.root, VERDICT_FILE)


def recorded_lines(store: Store) -> set[str]:
    path = store.locate(verdict_file(store))
    return set(_lines(store.entry(path).text)) if path else set()


def _lines(text: str) -> list[str]:
    return [line.strip() for line in to_lf(text).removeprefix(BOM).split("\n") if line.strip()]


def without_note(store: Store, text: str, path: str) -> str:
    """The file's text without the verdicts on the note at `path`."""
    name = json.dumps(paths.nfc(store.display(path)), ensure_ascii=False)
    return "".join(line for line in split_lines(text) if name not in line)


def with_verdicts(text: str, new: Sequence[str]) -> str:
    """The file's text with these lines, in place of earlier verdicts on the same notes."""
    replaced = {line.rpartition('"digest"')[0] for line in new}
    kept = (line for line in _lines(text) if line.rpartition('"digest"')[0] not in replaced)
    mark = BOM if text.startswith(BOM) else ""
    return mark + "".join(line + newline_of(text) for line in sorted({*kept, *new}))

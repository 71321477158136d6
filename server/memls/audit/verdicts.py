"""The file in which a store remembers the notes that were judged to stand.

It has one sorted line for each verdict, so that git can merge the verdicts of a team. A line holds a digest of the
notes, and so stops matching when one of them changes.
"""

import json
from collections.abc import Sequence

from memls.model.entry import Entry, digest
from memls.model.host import text_or_nothing
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, newline_of, split_lines, to_lf
from memls.trust.view import sanitised

VERDICT_FILE = ".memls-audit.jsonl"


def verdict_file(store: Store) -> str:
    return paths.join(store.root, VERDICT_FILE)


def verdict_line(store: Store, entries: Sequence[Entry], kind: str) -> str:
    """The line by which `store` records that these notes stand. A verdict on a pair holds for every kind."""
    named = sorted((paths.nfc(store.display(entry.path)), _content(entry)) for entry in entries)
    about = {"kind": kind} if len(entries) == 1 else {}
    stamp = digest("\0".join(content for _, content in named))[:16]
    return json.dumps({"notes": [name for name, _ in named], **about, "digest": stamp}, ensure_ascii=False)


def _content(entry: Entry) -> str:
    """The text without its links' targets, which change whenever another note is moved or superseded."""
    edits, end = [], 0
    for link in sorted(entry.links, key=lambda link: link.target_start):
        if link.target_start >= end and "://" not in link.target:
            edits.append(Edit(link.target_start, end := link.target_end, ""))
    return to_lf(apply_edits(sanitised(entry), edits)).removeprefix(BOM).strip()


def recorded_lines(store: Store) -> set[str]:
    return set(_lines(text_or_nothing(store.host, verdict_file(store), store.settings.limits.file_bytes)))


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

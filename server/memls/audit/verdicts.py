"""The verdict that the notes of an audit item stand. It holds until one of them changes."""

import json
from collections.abc import Sequence

from memls.model.entry import Entry, digest
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, to_lf
from memls.trust.view import sanitised


def verdict_line(store: Store, entries: Sequence[Entry], kind: str) -> str:
    """The line by which `store` records that these notes stand. A verdict on a pair holds for every kind."""
    named = sorted((paths.nfc(store.display(entry.path)), _content(entry)) for entry in entries)
    about = {"kind": kind} if len(entries) == 1 else {}
    stamp = digest("\0".join(content for _, content in named))[:16]
    return json.dumps({"notes": [name for name, _ in named], **about, "digest": stamp}, ensure_ascii=False)


def claim_line(store: Store, entry: Entry, claim: str) -> str:
    """The line by which `store` records that one claim stands, until it or its evidence changes."""
    words, _, evidence = claim.partition("-")
    about = {"notes": [paths.nfc(store.display(entry.path))], "claim": words, "digest": evidence}
    return json.dumps(about, ensure_ascii=False)


def _content(entry: Entry) -> str:
    """The text without its links' targets, which change whenever another note is moved or superseded."""
    edits, end = [], 0
    for link in sorted(entry.links, key=lambda link: link.target_start):
        if link.target_start >= end and "://" not in link.target:
            edits.append(Edit(link.target_start, end := link.target_end, ""))
    return to_lf(apply_edits(sanitised(entry), edits)).removeprefix(BOM).strip()

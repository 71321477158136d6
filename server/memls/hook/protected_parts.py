"""Digests of what an agent may not change in a file, so that a shell command's change shows without keeping text."""

from itertools import accumulate

from memls.model.entry import digest
from memls.model.host import Unreadable
from memls.store.store import Store
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.lines import BOM, split_lines, to_lf

Protected = tuple[str, str]
"""The kind of what is protected, and the digests of its parts, joined by spaces."""


def protected_parts(store: Store, path: str) -> Protected | None:
    """The lines of a log, the text of a raw source, or the Manual Notes of any other file."""
    role = store.layout.role(path)
    if role != "log" and not paths.is_markdown(path):
        return None
    if role == "source":
        # Lowering its trust may change the fields above the text. Known Facts save reading a large file.
        facts = store.facts(path)
        return role, min((facts.digests if facts else ())[-2:] or store.entry(path).body_digests)[:12]
    if role != "log" and (facts := store.facts(path)) and not facts.has_manual_notes:
        return None
    try:
        text = to_lf(store.host.read(path, store.settings.limits.file_bytes).removeprefix(BOM))
    except Unreadable:
        return None
    if role == "log":
        parts = [line.rstrip() for line in split_lines(text) if line.strip()]
        if store.layout.needs_log:
            # Such a log only grows at its end, so each line stands for all that is above it too.
            parts = list(accumulate(parts, lambda above, line: digest(above + line)))
    else:
        role, parts = "entry", [text[start:end].rstrip() for start, end in manual_notes(text)]
    return (role, " ".join(digest(part)[:12] for part in parts)) if parts else None


def keeps(old: Protected | None, new: Protected | None) -> bool:
    """Whether all the old parts are still there, in their order."""
    remaining = iter(new[1].split() if new else ())
    return old is None or all(part in remaining for part in old[1].split())

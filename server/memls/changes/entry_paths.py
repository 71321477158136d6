"""Choosing a new entry's path, so that its name has no meaning of its own."""

from memls.changes.draft import Draft
from memls.layouts import tells_of_layout
from memls.model.host import NEVER_ENTERED
from memls.text import paths


def free_entry_path(draft: Draft, path: str) -> str:
    """A free path near `path` at which a new file is an ordinary entry, and the store stays what it is.

    A folder or file whose name would have a meaning of its own gets `-notes` or `-note` after it.
    """
    store = draft.original
    *folders, name = paths.relative(path, store.layout.pages).split("/")
    folder = store.layout.pages
    for part in folders:
        below = paths.join(folder, part)
        is_safe = bool(store.host.listing(below)) or not tells_of_layout(part)
        holds_entries = store.layout.is_ordinary(paths.join(below, "note.md")) and below not in store.nested
        folder = below if is_safe and holds_entries and part not in NEVER_ENTERED else f"{below}-notes"
    # A bare number or date reads as a citation or a day's report.
    if (
        tells_of_layout(name)
        or not any(map(str.isalpha, paths.stem(name)))
        or not store.layout.is_ordinary(paths.join(folder, name))
    ):
        name = f"{paths.stem(name)}-note.md"
    return draft.free_path(paths.join(folder, name))

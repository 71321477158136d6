"""Saying which notes an answer leaves out because they cannot be read."""

import logging

from memls.safety.secrets import mask_secrets
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import list_first_few, one_line

_MOST_NAMED = 10


def report_unread(store: Store) -> None:
    """Call this once the store has been read. It reads no further file."""
    unread = [
        (path, store.entry(path).unreadable)
        for path in store.files
        if (facts := store.known_facts(path)) and not facts.is_readable and facts.role not in ("attachment", "log")
    ]
    _report(store, sorted(unread), "Save each as readable UTF-8 within the size limit")
    _report(store, [(folder, "it cannot be listed") for folder in store.unlistable_folders()], "Make each readable")


def _report(store: Store, unread: list[tuple[str, str | None]], remedy: str) -> None:
    if named := [f"{paths.relative(path, store.repository or store.root)}, since {why}" for path, why in unread]:
        notice = f"Not read: {list_first_few(named, _MOST_NAMED)}. {remedy}."
        # A name that is not UTF-8 cannot be sent as it is.
        logging.getLogger(__name__).warning("%s", mask_secrets(one_line(notice)).encode(errors="replace").decode())

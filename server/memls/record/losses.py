"""The notes that vanished or shrank much, when no operation did it."""

from collections.abc import Collection

from memls.model.past import Change
from memls.record.database import Database, reading, writing
from memls.record.versions import TABLES, TOLD, UNTOLD, Version, version_with, versions_where

_LEAST_LOST = 300
"""In characters. Rewording a short note can halve it."""


def is_loss(before: Version, size: int, change: Change) -> bool:
    if change == "deleted":
        return before.size > 0
    return 2 * size < before.size and (before.size - size >= _LEAST_LOST or 5 * size < before.size)


def open_losses(database: Database, roots: Collection[str], states: Collection[int]) -> list[Version]:
    """The losses that have not been made good since."""
    losses = (
        loss
        for root in roots
        for state in states
        for loss in versions_where(database, "store = ? AND loss = ?", root, state)
    )
    return sorted(loss for loss in losses if not _is_made_good(database, loss))


def _is_made_good(database: Database, loss: Version) -> bool:
    before, now = version_with(database, loss.previous), versions_where(database, "note = ?", loss.note)[-1]
    if before is None or now.operation or not is_loss(before, now.size, now.change):
        return True
    # It was copied to its new name first, and deleted later.
    copies = "store = ? AND digest = ? AND id IN (SELECT version FROM files)"
    return bool(versions_where(database, copies, loss.store, before.digest))


def take_losses(roots: Collection[str]) -> list[Version]:
    """The losses that the user has not heard of, one for each note. No later call gets them. Raises RecordError."""
    with reading(*TABLES) as database:
        if not any(versions_where(database, "store = ? AND loss = ?", root, UNTOLD) for root in roots):
            return []
    with writing(*TABLES) as database:
        losses = open_losses(database, roots, [UNTOLD])
        ended = [(root, state) for root in roots for state in ((UNTOLD, TOLD) if losses else (UNTOLD,))]
        database.executemany("UPDATE versions SET loss = 0 WHERE store = ? AND loss = ?", ended)
        database.executemany("UPDATE versions SET loss = ? WHERE id = ?", ((TOLD, loss.id) for loss in losses))
    return list({loss.note: loss for loss in losses}.values())

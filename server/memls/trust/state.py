"""The trust state that is shown for an entry."""

from memls.model.entry import Entry
from memls.store.store import Store


def shown_trust(store: Store, entry: Entry) -> str | None:
    """What the entry states. One that states nothing is unverified only in a wiki that tracks trust."""
    is_tracked = store.tracks_trust and entry.role in ("entry", "source") and not entry.is_saved_answer
    return entry.facts.trust or ("unverified" if is_tracked else None)

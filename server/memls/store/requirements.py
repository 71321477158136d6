"""The fields that a store asks of its entries."""

from memls.model.entry import Entry
from memls.store.store import Store


def missing_fields(store: Store, entry: Entry) -> list[str]:
    """A wiki asks for its fields where it tracks trust. Another store asks for those that most entries have."""
    lacks = entry.facts.lacks
    if store.layout.has_trust:
        return list(lacks) if lacks and store.tracks_trust else []
    return [key for key in lacks if not store.usually_lacks(key)]

"""The fields that a store requires of its entries."""

from memls.model.entry import Entry
from memls.store.store import Store


def missing_fields(store: Store, entry: Entry) -> list[str]:
    """The required fields that `entry` lacks.

    A wiki requires its fields if it tracks trust, and any other store requires those that most of its entries have.
    """
    lacks = entry.facts.lacks
    if store.layout.has_trust:
        return list(lacks) if lacks and store.tracks_trust else []
    return [key for key in lacks if not store.usually_lacks(key)]

"""The fields that a store asks of its entries."""

from memls.model.entry import Entry
from memls.store.store import Store


def missing_fields(store: Store, entry: Entry) -> list[str]:
    if not entry.fields_readable:
        return []
    fields = entry.fields
    missing = [key for key in store.layout.required_fields(entry) if key not in fields or not fields[key].items]
    return missing if missing and (store.tracks_trust or not store.layout.has_trust) else []

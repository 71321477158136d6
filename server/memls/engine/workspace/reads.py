"""How often agents have read the notes of some stores, for the work that only takes this as a hint."""

from collections.abc import Collection

from memls.store.store import Store

_PATIENCE = 5
"""In seconds. What is left of the transcripts then is read next time."""


def reads_in(stores: Collection[Store]) -> dict[str, int]:
    """Empty if the record is off or cannot be used."""
    from memls.record.database import RecordError, reading
    from memls.usage.counts import READS, tallies
    from memls.usage.taking_in import all_sources, take_in

    try:
        take_in(all_sources(), {store.project or store.root for store in stores}, _PATIENCE)
        with reading(READS) as database:
            found = tallies(database, (path for store in stores for path in store.documents()))
    except RecordError:
        return {}
    return {path: tally.reads for path, tally in found.items()}

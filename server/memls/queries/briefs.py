"""An index as an agent may see it."""

from memls.queries.overview import index_text
from memls.queries.passages import is_withheld, sanitised
from memls.store.reading import read_entry
from memls.store.resolve import resolve
from memls.store.rows import rows_of
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, to_lf


def index_for_agents(store: Store) -> str:
    """Without secrets, lines that give orders, or the rows of entries that rest on a quarantined source."""
    path = store.layout.index or paths.join(store.root, "index.md")
    index = store.entry(path) if path in store.files else read_entry(store.layout, path, index_text(store))
    rows = ((row, resolve(store, path, row.link).path) for row in rows_of(index) if store.layout.has_trust)
    withheld = [
        row for row, target in rows if target and store.facts(target) and is_withheld(store, store.entry(target))
    ]
    return to_lf(apply_edits(sanitised(index), (Edit(row.start, row.end, "") for row in withheld)).removeprefix(BOM))

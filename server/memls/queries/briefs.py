"""Text and indexes as an agent may see them."""

from collections.abc import Callable

from memls.queries.passages import is_withheld, sanitised
from memls.safety.hidden import find_hidden
from memls.safety.secrets import mask_secrets
from memls.store.reading import read_entry
from memls.store.resolve import resolve
from memls.store.rows import rows_of
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, to_lf
from memls.text.prose import shorten


def visible_text(text: str) -> str:
    """Without hidden characters or secrets."""
    return mask_secrets(apply_edits(text, (Edit(start, end, "") for start, end, _ in find_hidden(text))))


def is_barred(store: Store, path: str | None) -> bool:
    return path is not None and store.facts(path) is not None and is_withheld(store, store.entry(path))


def index_for_agents(store: Store, path: str | None = None, omits: Callable[[str], bool] = lambda path: False) -> str:
    """Without secrets, lines that give orders, or the rows of entries that rest on a quarantined source."""
    path = path or store.layout.index
    if path is None or path not in store.files or omits(path):
        listing = read_entry(store.layout, paths.join(store.root, "index.md"), _listing(store, omits))
        return visible_text(sanitised(listing))
    index = store.entry(path)
    rows = [row for row in rows_of(index) if is_barred(store, resolve(store, path, row.link).path)]
    text = apply_edits(sanitised(index), (Edit(row.start, row.end, "") for row in rows))
    return visible_text(to_lf(text.removeprefix(BOM)))


def _listing(store: Store, omits: Callable[[str], bool]) -> str:
    shown = (e for e in store.entries() if e.is_live and not is_withheld(store, e) and not omits(e.path))
    return "".join(f"- {store.display(entry.path)}: {shorten(mask_secrets(entry.summary), 200)}\n" for entry in shown)

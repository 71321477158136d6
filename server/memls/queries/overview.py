"""A store's index: its size, and its text as an agent gets it."""

from memls.model.answers import IndexSize
from memls.safety.secrets import mask_secrets
from memls.store.index.budget import usage
from memls.store.store import Store
from memls.text.edits import apply_edits
from memls.text.lines import BOM
from memls.text.prose import shorten
from memls.trust.lineage import is_withheld
from memls.trust.withholding import withheld_row_removals


def index_size(store: Store) -> IndexSize | None:
    path = store.layout.index
    if path is None or path not in store.files:
        return None
    index, limits = store.entry(path), store.settings.limits
    used, budget = usage(store, index), store.layout.budget
    return {
        "path": path,
        "lines": used.lines if used else len(index.text.rstrip().split("\n")),
        "characters": used.units if used else len(index.text),
        "line_limit": limits.index_lines if used else None,
        "character_limit": limits.index_units if budget and budget.truncates else None,
        "first_line_past_limit": index.document.lines.line(used.cut) + 1 if used and used.cut is not None else None,
    }


def index_text(store: Store) -> str:
    """The index with secrets masked and quarantined text left out.

    A store with no index gets a list of its live entries.
    """
    if store.layout.index in store.files:
        index = store.entry(str(store.layout.index))
        return apply_edits(mask_secrets(index.text), withheld_row_removals(store, index)).removeprefix(BOM)
    live = (entry for entry in store.entries() if entry.is_live and not is_withheld(store, entry))
    return "".join(f"- {store.display(entry.path)}: {shorten(mask_secrets(entry.summary), 200)}\n" for entry in live)

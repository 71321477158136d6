"""A store at a glance, and its index as an agent gets it."""

from memls.queries.briefs import barred_rows
from memls.safety.secrets import mask_secrets
from memls.store.budget import usage
from memls.store.lineage import is_withheld
from memls.store.store import Store
from memls.text.edits import apply_edits
from memls.text.lines import BOM
from memls.text.prose import shorten


def index_size(store: Store) -> dict[str, object] | None:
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


def overview(store: Store, name: str) -> dict[str, object]:
    base = store.settings.base
    entries = [
        facts for path in store.documents() if (facts := store.facts(path)) and facts.role in ("entry", "archived")
    ]
    live = sum(not facts.retired for facts in entries)
    described = (
        {"description": base.description, "path_style": base.path_style, "skill": base.skill or None} if base else {}
    )
    return {
        "name": name,
        "root": store.root,
        "layout": store.layout.name,
        "tier": store.layout.tier or None,
        "entries": live,
        "retired": len(entries) - live,
        "index": index_size(store),
        **described,
    }


def index_text(store: Store) -> str:
    """A store with no index gets a list of its live entries. Secrets are masked, and quarantined text is left out."""
    if store.layout.index in store.files:
        index = store.entry(str(store.layout.index))
        return apply_edits(mask_secrets(index.text), barred_rows(store, index)).removeprefix(BOM)
    live = (entry for entry in store.entries() if entry.is_live and not is_withheld(store, entry))
    return "".join(f"- {store.display(entry.path)}: {shorten(mask_secrets(entry.summary), 200)}\n" for entry in live)

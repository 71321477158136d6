"""What a store holds: its entries, as an editor lists them, and its index."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from memls.model.answers import EntryInfo, IndexSize, StoreVocabulary
from memls.model.entry import Entry
from memls.queries.grouping import Shelf, arranged
from memls.safety.secrets import mask_secrets
from memls.store.index.budget import usage
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import apply_edits
from memls.text.lines import BOM
from memls.text.prose import plain, shorten
from memls.trust.lineage import is_withheld, shown_trust
from memls.trust.view import withheld_row_removals

_CACHED_TEXTS = 50_000
"""An editor lists every entry again after each edit, and looking for secrets is the slow part."""

_shown_title = lru_cache(maxsize=_CACHED_TEXTS)(mask_secrets)


class GroupedEntry(EntryInfo):
    shelf: Shelf | None
    group: list[str]


def listed_entries(store: Store) -> Iterator[Entry]:
    """The store's entries, live or not, and a wiki's raw sources."""
    roles = ("entry", "archived", "source") if store.layout.is_wiki else ("entry", "archived")
    return (entry for entry in store.entries() if entry.role in roles)


def safe_summary(store: Store, entry: Entry) -> str:
    return "" if is_withheld(store, entry) else _shown_summary(entry.summary)


@lru_cache(maxsize=_CACHED_TEXTS)
def _shown_summary(summary: str) -> str:
    return shorten(mask_secrets(plain(summary)), 200)


def inventory(store: Store, has_outside_text: Callable[[Entry], bool] = lambda entry: False) -> Iterator[GroupedEntry]:
    for entry, shelf, groups in arranged(store, listed_entries(store)):
        facts, trust = entry.facts, shown_trust(store, entry)
        has_outside_lines = entry.is_live and has_outside_text(entry)
        yield {
            "path": entry.path,
            "store": store.root,
            "name": store.display(entry.path),
            "title": _shown_title(entry.title),
            "summary": safe_summary(store, entry),
            "role": entry.role,
            "is_report": facts.is_report,
            "type": facts.type or None,
            "trust": trust,
            "retired": facts.retired or None,
            "updated": facts.updated or None,
            "review": _awaited_review(entry, trust) or ("unverified" if has_outside_lines else None),
            "shelf": shelf,
            "group": [group.label for group in groups],
        }


def _awaited_review(entry: Entry, trust: str | None) -> str | None:
    if entry.facts.retired or trust == "verified":
        return None
    if not entry.facts.is_quarantined and entry.facts.is_flagged:
        return "flagged"
    return trust


def vocabulary(store: Store) -> StoreVocabulary:
    """The choices that a picker offers for a new entry."""
    layout, base = store.layout, store.settings.base
    entries = [(path, facts) for path in store.documents() if (facts := store.facts(path)) and facts.role == "entry"]
    used = sorted({facts.type for _, facts in entries if facts.type})
    known = layout.choices.get("type", ())
    return {
        "types": list(known if known and not layout.open_choices else dict.fromkeys((*known, *used))),
        "topics": sorted(
            {paths.relative(path, layout.pages).rpartition("/")[0].partition("/")[0] for path, _ in entries} - {""}
        ),
        "has_trust": layout.has_trust,
        "nodes": [node.route for node in base.nodes] if base else [],
    }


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

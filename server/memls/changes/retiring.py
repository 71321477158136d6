"""Retiring an entry in its layout's own way."""

from collections.abc import Callable

from memls.changes.content import add_notice, set_fields
from memls.changes.draft import Draft
from memls.changes.index.listing import ensure_listed, relist_dropped, unlist
from memls.changes.links import ResolvedLink, apply_link_edits, links_to, spell_name
from memls.changes.moving import move_files
from memls.store.index.rows import rows_of
from memls.text import paths
from memls.text.links import markdown_link
from memls.text.prose import literal


def retire(
    draft: Draft,
    path: str,
    successor: str | None,
    reason: str,
    repoints: Callable[[ResolvedLink], bool] = lambda found: True,
) -> str:
    """Mark and unlist `path`, point its inbound links at the successor, and in some layouts move it.

    Returns its final path.
    """
    store = draft.store
    layout, heir = store.layout, store.entry(successor) if successor else None
    retirement = layout.retire(store.entry(path), heir, spell_name(store, path, successor) if successor else "")
    if not layout.lists_retired:
        unlist(draft, path)
    if successor:
        transfer_links(draft, path, successor, repoints)
    set_fields(draft, path, retirement.fields)
    by = f" by {markdown_link(heir.title, heir.path, paths.parent(path))}" if heir else ""
    why = f": {literal(reason).rstrip('.')}" if reason.strip() else ""
    add_notice(draft, path, f"> {'Superseded' if heir else 'Archived'} on {draft.now.date()}{by}{why}.")
    final = path
    if retirement.move_to:
        final = draft.free_path(retirement.move_to)
        move_files(draft, {path: final})
    if successor:
        ensure_listed(draft, successor)
    relist_dropped(draft)
    return final


def transfer_links(
    draft: Draft, path: str, successor: str, repoints: Callable[[ResolvedLink], bool] = lambda found: True
) -> None:
    """Point the links to `path` at its successor.

    Links from the successor, from retired entries and in lists of sources are history, and stay.
    """
    edits = []
    for found in links_to(draft, path):
        store, entry, link, _ = found
        is_row = (
            entry.role == "index" and store.layout.lists_retired and any(row.link == link for row in rows_of(entry))
        )
        is_history = entry.path == successor or entry.facts.retired or link in (*entry.sources, *entry.citations)
        if not is_row and not is_history and repoints(found):
            edits.append((found, found.repoint(successor)))
    apply_link_edits(draft, edits, {}, repath=False)

"""Moving files and repairing the links to them, in every store and in the rest of the repository."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from memls.changes.draft import Draft
from memls.changes.links import (
    LinkSearch,
    ResolvedLink,
    apply_link_edits,
    editable_links,
    links_in,
    links_to,
    possible_linkers,
)
from memls.layouts.plain import Plain
from memls.model.host import Host, subfolders, text_or_nothing
from memls.store.links.resolution import Resolution
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import LineIndex
from memls.text.prose import list_first_few

_BY_FILE_NAME = ("path", "stem")


def move_files(draft: Draft, moves: Mapping[str, str], folders: Mapping[str, str] | None = None) -> None:
    """Move files, and repair the links to them, the links in them, and any link that a new name would capture."""
    moved = {*moves, *(folders or ())}
    gone_and_new = dict.fromkeys(moves) | dict.fromkeys(moves.values(), "")

    def affected(store: Store) -> list[str]:
        if folders:
            return store.documents()
        return [path for path in (*moves, *possible_linkers(store.fork(gone_and_new), moves)) if store.facts(path)]

    links = [*editable_links(draft, affected), *_links_from_repository(draft, moved)]
    own = draft.store
    for path, to in moves.items():
        draft.move(path, to)
    after = {store: store.fork(gone_and_new) for store in (*draft.neighbours, *draft.outside_stores)}
    edits = []
    for found in links:
        store, entry, link, was = found
        if was.path is None or was.by == "self":
            continue
        origin = moves.get(entry.path) or paths.moved(entry.path, folders or {})
        target = moves.get(was.path) or paths.moved(was.path, folders or {})
        now = draft.store if store is own else after[store]
        if store is not own and target == was.path:
            continue
        if (target == was.path or was.path in moves) and _still_leads(was, resolve(now, origin, link), target):
            continue
        if was.base == paths.parent(entry.path) and link.kind != "code":
            was = was._replace(base=paths.parent(origin))
        edits.append((found, ResolvedLink(now, entry, link, was).retarget(target, origin)))
    apply_link_edits(draft, edits, moves, repath=True)
    _report_leftovers(draft, moves)


def _still_leads(was: Resolution, now: Resolution, target: str) -> bool:
    """Whether a link still reaches `target`.

    One by file name must still be so, because Obsidian and Dendron do not follow a link by title.
    """
    return now.path == target and (now.by in _BY_FILE_NAME or was.by not in _BY_FILE_NAME)


def all_links_to(draft: Draft, path: str) -> list[ResolvedLink]:
    """The links to `path` in the stores, and in the rest of the repository."""
    outside = (found for found in _links_from_repository(draft, {path}) if found.resolution.path == path)
    return [*links_to(draft, path), *outside]


def _links_from_repository(draft: Draft, moved: set[str]) -> Iterator[ResolvedLink]:
    """The links in Markdown that belongs to no store, such as `docs/` and `README.md`."""
    store, root = draft.original, draft.original.repository
    if root is None or store.layout.project:
        return
    if not draft.outside_stores:
        layout = Plain(root, root, (root,), dialect=store.layout.dialect, vaults=store.layout.vaults)
        draft.outside_stores.append(Store(layout, store.host, store.settings))
    names = {paths.stem(path).casefold() for path in moved}
    for path in _markdown_files(store.host, root):
        if any(other.owns(path) for other in (store, *draft.neighbours)) or not draft.exists(path):
            continue
        text = unquote(text_or_nothing(store.host, path, store.settings.limits.file_bytes)).casefold()
        if any(name in paths.nfc(text) or name in text for name in names):
            for found in links_in(draft.outside_stores[0], draft.entry(path)):
                # Outside a store, only a file's own name counts as a wikilink to it.
                if found.resolution.by in _BY_FILE_NAME:
                    yield found


def _markdown_files(host: Host, folder: str) -> Iterator[str]:
    """The Markdown files below `folder`, including hidden folders but not other repositories."""
    listing = host.listing(folder)
    yield from (paths.join(folder, name) for name in listing if listing[name] == "file" and paths.is_markdown(name))
    for below in subfolders(host, folder):
        if ".git" not in host.listing(below):
            yield from _markdown_files(host, below)


def _report_leftovers(draft: Draft, moves: Mapping[str, str]) -> None:
    """Note where an old path remains, such as in a raw source or a code span, and which files could not be read."""
    store = draft.store
    if places := list(_old_path_mentions(draft, moves)):
        draft.note(f"The old path still stands at {list_first_few(places, 10)}, in text that memls does not rewrite.")
    unreadable = [*(path for path, facts in store.all_facts() if not facts.is_readable), *store.unlistable_folders()]
    if names := list(map(store.display, unreadable)):
        draft.note(f"Any links in {list_first_few(names, 10)} were not repaired, because that cannot be read.")


def _old_path_mentions(draft: Draft, moves: Mapping[str, str]) -> Iterator[str]:
    """The `file:line` of each place that still names or links a moved file by its old path."""
    store, old_name = draft.store, _old_name_pattern(draft.store, moves)
    links = LinkSearch(draft.original, moves)
    for path, facts in store.all_facts():
        is_record = facts.role in ("source", "archived") and path in draft.original.files
        text = store.text(path) if facts.role != "log" and (old_name or is_record) else ""
        offsets = []
        if old_name and (found := old_name.search(text)):
            offsets = [found.start()]
        elif is_record and (facts.role == "archived" or links.may_be_in(text)):
            offsets = [
                link.start for link in store.entry(path).links if resolve(draft.original, path, link).path in moves
            ]
        yield from (f"{store.display(path)}:{LineIndex(text).line(offset) + 1}" for offset in offsets)


def _old_name_pattern(store: Store, moves: Mapping[str, str]) -> re.Pattern[str] | None:
    """A pattern for the file names that no file has after the moves. None if there are no such names."""
    renamed = [paths.name(path) for path, to in moves.items() if paths.name(path) != paths.name(to)]
    names = [name for name in renamed if not store.files_like(paths.stem(name))]
    return re.compile("|".join(map(_whole_name, names))) if names else None


def _whole_name(name: str) -> str:
    # A pattern that starts with the name itself is searched for many times faster.
    return rf"{re.escape(name)}(?<![\w.-].{{{len(name)}}})(?![\w-])"

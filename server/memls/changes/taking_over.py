"""Moving all that one store holds into another, without losing a note or bending a link."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memls.changes.content import set_fields
from memls.changes.draft import Draft
from memls.changes.index.joining import join_index
from memls.changes.links import ResolvedLink, apply_link_edits, links_in
from memls.model.entry import Entry
from memls.model.host import Host
from memls.store.entries import read_entry
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, to_lf
from memls.text.links import encode_path


class Takeover(NamedTuple):
    """What becomes of the other store's files. Each maps an old path to a new one."""

    moved: dict[str, str]
    equal: dict[str, str]
    joined: dict[str, str]
    left: list[str]
    """What stays, because it cannot be moved or its removal could not be undone."""


def take_over(draft: Draft, old: Store, old_project: str) -> Takeover:
    """`old_project` is where the project lay when those notes were written, if that is known."""
    draft.allow(old.root)
    takeover = _sort_files(draft.original, old)
    places = {**takeover.moved, **takeover.equal, **takeover.joined}
    folders = {old.root: draft.original.root, **({old_project: draft.original.project or ""} if old_project else {})}
    for path, to in takeover.moved.items():
        draft.move(path, to)
    notes = {path: to for path, to in takeover.moved.items() if (facts := old.facts(path)) and facts.is_readable}
    for to in notes.values():
        _give_own_name(draft, to)
    edits = [
        edit
        for path, to in notes.items()
        if old.layout.role(path) != "source"
        for edit in _link_edits(draft.store, links_in(old, old.entry(path)), draft.entry(to), places, folders)
    ]
    apply_link_edits(draft, edits, {}, repath=True)
    for path, to in takeover.joined.items():
        index = read_entry(draft.original.layout, to, old.entry(path).text)
        found = _link_edits(draft.store, links_in(old, old.entry(path)), index, places, folders)
        text = apply_edits(index.text, [edit for _, link_edits in found for edit in link_edits])
        join_index(draft, read_entry(draft.original.layout, to, text))
    for path in (*takeover.equal, *takeover.joined):
        draft.delete(path)
    return takeover


def _sort_files(store: Store, old: Store) -> Takeover:
    takeover = Takeover({}, {}, {}, [])
    here = {_key(path): path for path, _ in _contents(store.host, store.root)}
    wanted = {path: store.root + path[len(old.root) :] for path, _ in _contents(old.host, old.root)}
    taken = {*here, *map(_key, wanted.values())}
    for path, is_movable in _contents(old.host, old.root):
        rival = here.get(_key(wanted[path]))
        if not is_movable or (rival and path not in old.files):
            takeover.left.append(path)
        elif not rival:
            takeover.moved[path] = wanted[path]
        elif (texts := _texts(old, path, store, rival)) and texts[0] == texts[1]:
            takeover.equal[path] = rival
        elif texts and old.layout.role(path) == "index":
            takeover.joined[path] = rival
        else:
            takeover.moved[path] = _free_path(wanted[path], taken)
            taken.add(_key(takeover.moved[path]))
    return takeover


def _contents(host: Host, folder: str) -> Iterator[tuple[str, bool]]:
    """Each file, hidden ones too, and whether memls may move it. A link or a repository counts as one file."""
    for name, kind in host.listing(folder).items():
        if kind == "folder" and name != ".git":
            yield from _contents(host, paths.join(folder, name))
        else:
            yield paths.join(folder, name), kind == "file" and name != ".git"


def _key(path: str) -> str:
    """Some disks take two names for one that differ only in case."""
    return paths.nfc(path).casefold()


def _texts(old: Store, path: str, store: Store, rival: str) -> list[str]:
    """The two texts in one spelling. Empty unless both are Markdown that can be read."""
    if not all(facts and facts.is_readable for facts in (old.facts(path), store.facts(rival))):
        return []
    return [to_lf(entry.text).removeprefix(BOM).rstrip() for entry in (old.entry(path), store.entry(rival))]


def _free_path(path: str, taken: set[str]) -> str:
    stem, dot, suffix = paths.name(path).rpartition(".") if "." in paths.name(path) else (paths.name(path), "", "")
    number = 2
    while _key(candidate := paths.join(paths.parent(path), f"{stem}-{number}{dot}{suffix}")) in taken:
        number += 1
    return candidate


def _give_own_name(draft: Draft, path: str) -> None:
    """A wikilink finds a note by its `name`, so the newcomer cannot keep one that a note here has."""
    name = draft.entry(path).value("name")
    if name and _has_name(draft.original, name):
        number = 2
        while _has_name(draft.store, f"{name}-{number}"):
            number += 1
        set_fields(draft, path, {"name": f"{name}-{number}"})


def _has_name(store: Store, name: str) -> bool:
    known = filter(None, map(store.facts, store.named_like(name)))
    return any(name.casefold() in map(str.casefold, facts.names) for facts in known)


def _link_edits(
    store: Store, before: list[ResolvedLink], entry: Entry, places: Mapping[str, str], folders: Mapping[str, str]
) -> Iterator[tuple[ResolvedLink, list[Edit]]]:
    """The edits that make each link of `entry` lead to the note that it led to `before`."""
    earlier = {(found.link.kind, found.link.target): found.resolution for found in before}
    for link in (*entry.links, *entry.citations):
        if (was := earlier.get((link.kind, link.target))) is None:
            continue
        target = places.get(was.path or "")
        found = ResolvedLink(store, entry, link, was._replace(base=_in_new_folder(was.base, folders) or was.base))
        if target and was.by != "self" and resolve(store, entry.path, link).path != target:
            yield found, found.retarget(target)
        elif not target and link.kind != "wiki" and (moved := _in_new_folder(link.target, folders)):
            if store.locate(moved):
                yield found, [Edit(link.target_start, link.target_end, encode_path(moved))]


def _in_new_folder(path: str, folders: Mapping[str, str]) -> str:
    return next((new + path[len(old) :] for old, new in folders.items() if path and paths.within(path, old)), "")

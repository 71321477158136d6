"""Where each entry stands in a tree of its store."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from memls.model.entry import Entry
from memls.safety.secrets import mask_secrets
from memls.store.index.rows import rows_of
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import plain, shorten

Shelf = Literal["reports", "sources", "retired"]

_SHELVES: tuple[Shelf | None, ...] = (None, "reports", "sources", "retired")
_LONGEST_LIST = 25
_LARGEST_SHARE = 0.8
_MONTH = regex(r"(?<!\d)(\d{4})-(0[1-9]|1[0-2])-\d\d")


class Group(NamedTuple):
    rank: int
    """Orders the groups in one folder, before their labels do."""
    label: str


class ShelvedEntry(NamedTuple):
    entry: Entry
    shelf: Shelf | None
    groups: tuple[Group, ...]


_OTHER = Group(1 << 62, "Other")


def arranged(store: Store, entries: Iterable[Entry]) -> list[ShelvedEntry]:
    """The entries in the order of the tree. A folder is a group, and a long one is divided further."""
    folders: dict[tuple[Shelf | None, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        folders[shelf_of(entry), paths.parent(entry.path)].append(entry)
    placed = []
    for (shelf, folder), members in folders.items():
        above = tuple(Group(-1, name) for name in _folder_names(store, folder))
        groups = _division(store, members, by_month=shelf == "reports")
        for number, entry in enumerate(members):
            placed.append(ShelvedEntry(entry, shelf, (*above, groups[number]) if groups else above))
    return sorted(placed, key=lambda item: (_SHELVES.index(item.shelf), item.groups, item.entry.title.casefold()))


def shelf_of(entry: Entry) -> Shelf | None:
    if entry.facts.retired:
        return "retired"
    return "sources" if entry.role == "source" else "reports" if entry.facts.is_report else None


def _folder_names(store: Store, folder: str) -> list[str]:
    """The folders below the one in which the layout keeps such files."""
    layout = store.layout
    tops = (top for top in (layout.sources, layout.pages, store.root) if top and paths.within(folder, top))
    return [name for name in folder.removeprefix(max(tops, key=len, default=folder)).split("/") if name]


def _division(store: Store, entries: list[Entry], by_month: bool) -> list[Group] | None:
    """Each entry's group, by the first way that divides the list well."""
    if len(entries) <= _LONGEST_LIST:
        return None
    return next(filter(_is_helpful, _ways(store, entries, by_month)), None)


def _is_helpful(groups: list[Group]) -> bool:
    """Whether most entries have a group, and no group has nearly all of them."""
    sizes = Counter(groups)
    return sizes[_OTHER] * 2 < len(groups) and max(sizes.values()) <= _LARGEST_SHARE * len(groups)


def _ways(store: Store, entries: list[Entry], by_month: bool) -> Iterator[list[Group]]:
    if by_month:
        yield [_month(entry) for entry in entries]
    if (index := store.layout.index) and index in store.files:
        sections = _index_sections(store, store.facts_revision, index, store.entry(index).text)
        yield [sections.get(entry.path, _OTHER) for entry in entries]
    yield [Group(0, _label(entry.facts.type)) if entry.facts.type else _OTHER for entry in entries]


def _month(entry: Entry) -> Group:
    """The newest month comes first."""
    found = _MONTH.search(f"{entry.path.rpartition('/')[2]} {entry.title} {entry.facts.updated}")
    return Group(999_999 - int(found[1] + found[2]), f"{found[1]}-{found[2]}") if found else _OTHER


@lru_cache(maxsize=4)
def _index_sections(store: Store, facts_revision: int, index_path: str, text: str) -> dict[str, Group]:
    """The heading under which the index first lists each file. Typing prose in a note leaves the answer cached."""
    sections: dict[str, Group] = {}
    index = store.entry(index_path)
    groups = {
        heading: Group(heading.start, label)
        for heading in index.document.headings
        if (heading.level > 1 or heading is not index.document.headings[0]) and (label := _label(heading.text))
    }
    if not groups:
        return sections
    for row in rows_of(index):
        heading = index.document.heading_above(row.start)
        if heading and heading in groups and (path := resolve(store, index.path, row.link).path):
            sections.setdefault(path, groups[heading])
    return sections


@lru_cache(maxsize=256)
def _label(text: str) -> str:
    return shorten(mask_secrets(plain(text)), 80)

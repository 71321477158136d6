"""The rows of an index, and which entries they list."""

import re
from typing import NamedTuple

from memls.model.entry import Entry
from memls.store.resolve import Resolution, resolved_links
from memls.store.store import Store
from memls.syntax.document import Block, Link
from memls.text import paths
from memls.text.lines import line_start, next_line
from memls.text.patterns import deferred

MISSING_MARK = "[MISSING]"

_WORD = deferred(r"[^\W\d_]")
_FOLDER_PAGES = ("_index.md", "index.md", "INDEX.md", "README.md")


class Row(NamedTuple):
    """A list item, a table row or a line of its own, with the link it is about."""

    start: int
    end: int
    block: Block
    link: Link


def rows_of(entry: Entry) -> list[Row]:
    text, document = entry.text, entry.document
    rows: dict[int, Row] = {}
    for link in entry.links:
        block = document.block_at(link.start)
        if block is None or not link.target or "://" in link.target or (link.embed and link.kind != "wiki"):
            continue
        start, end = block.start, block.end
        if block.kind not in ("item", "row"):
            start, end = line_start(text, link.start), next_line(text, link.end)
            if block.quoted or _WORD.search(text, start, link.start) or text[start : link.start].isspace():
                continue
            if link.start == start and not re.match(r"[*_]*\s*(?:[-–—:·|]|$)", text[link.end : end].rstrip()):
                continue
        if start not in rows or link.kind == "code":
            rows[start] = Row(start, end, block, link)
    return list(rows.values())


def index_of(store: Store, path: str) -> str | None:
    """The index that should list `path`, if there is one."""
    return next((index for index in store.layout.index_for(path) if store.locate(index) and index != path), None)


def listed_paths(store: Store) -> frozenset[str]:
    """What an index links, or a hub that one reaches."""
    waiting = store.indexes()
    listed = set(waiting)
    while waiting:
        page = store.entry(waiting.pop())
        for _, resolution in resolved_links(store, page):
            for path in _pages(store, resolution):
                if path not in listed:
                    listed.add(path)
                    if store.is_hub(path):
                        waiting.append(path)
    return frozenset(listed)


def _pages(store: Store, resolution: Resolution) -> list[str]:
    """A link to a folder reaches that folder's own index."""
    path = resolution.path
    if path is None or path in store.files or not paths.within(path, store.root):
        return list(resolution.targets)
    return [page for name in _FOLDER_PAGES if (page := store.locate(paths.join(path, name)))]

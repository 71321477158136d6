"""The rows of an index, and which entries they list."""

import re
from typing import NamedTuple

from memls.model.entry import Entry
from memls.store.index.named_notes import named_notes
from memls.store.links.resolution import Resolution
from memls.store.links.resolve import resolved_links
from memls.store.store import Store
from memls.syntax.document import Block, Link
from memls.text import paths
from memls.text.lines import line_start, next_line
from memls.text.patterns import regex

MISSING_MARK = "[MISSING]"

_WORD = regex(r"[^\W\d_]")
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
        is_external = "://" in link.target and link.kind != "wiki"
        if (
            block is None
            or not link.target
            or is_external
            or link.kind == "html"
            or (link.embed and link.kind != "wiki")
        ):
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


def listed_paths(store: Store, cut: int | None = None) -> frozenset[str]:
    """The files that an index links or names, directly or through hubs.

    With `cut`, only those that the main index reaches before that offset.
    """
    return store.cached(_follow_indexes, cut)


def part_of(store: Store, path: str) -> str:
    """The folder directly below the store's pages that holds `path`. It is empty for a file that lies in none."""
    top, slash, _ = paths.relative(path, store.layout.pages).partition("/")
    return top if slash else ""


def _follow_indexes(store: Store, cut: int | None) -> frozenset[str]:
    main, indexes = store.layout.index, frozenset(store.indexes())
    waiting = sorted(indexes) if cut is None else [main] if main else []
    listed = set(waiting)
    while waiting:
        page = store.entry(waiting.pop())
        end = cut if cut is not None and page.path == main else len(page.text)
        linked = [
            path for link, found in resolved_links(store, page) if link.start < end for path in _pages(store, found)
        ]
        for path in (*linked, *(named_notes(store, page, end) if page.role == "index" else ())):
            if path not in listed:
                listed.add(path)
                if path in indexes or _is_hub(store, path):
                    waiting.append(path)
    return frozenset(listed)


def _is_hub(store: Store, path: str) -> bool:
    if path in store.files:
        return store.is_hub(path)
    is_hidden_note = (
        paths.is_markdown(path) and paths.within(path, store.layout.pages) and "/." in path.removeprefix(store.root)
    )
    return is_hidden_note and store.entry(path).facts.is_hub


def _pages(store: Store, resolution: Resolution) -> list[str]:
    """The pages that a link reaches. For a folder, that is the folder's own index."""
    path = resolution.path
    if path is None or path in store.files or paths.is_markdown(path) or not paths.within(path, store.root):
        return list(resolution.targets)
    return [page for name in _FOLDER_PAGES if (page := store.locate(paths.join(path, name)))]

"""Which links lead to a file, or to one of its headings."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from memls.checking.checker import Checker
from memls.model.entry import Entry
from memls.rules.rule import LINKING_ROLES
from memls.store.links.resolve import anchor_span, resolve
from memls.store.store import Store
from memls.syntax.document import Heading, Link
from memls.text import paths
from memls.text.prose import loose


class Backlink(NamedTuple):
    store: Store
    entry: Entry
    link: Link


def link_at(entry: Entry, offset: int) -> Link | None:
    """The link at `offset`. Where an image is a link's label, it is the image."""
    return next((link for link in reversed(entry.links) if link.start <= offset < link.end), None)


def heading_at(entry: Entry, offset: int) -> Heading | None:
    heading = entry.document.heading_above(offset)
    return heading if heading and (offset < heading.end or offset == heading.text_end) else None


def links_into(checkers: Iterable[Checker], path: str) -> Iterator[Backlink]:
    for checker in checkers:
        store = checker.store
        facts = store.facts(path)
        names = {
            loose(name) for name in (paths.stem(path), *((facts.title, *facts.names, *facts.aliases) if facts else ()))
        }
        names.discard("")
        unchecked = [other for other in checker.dirty if other in store.files and _might_mention(store, other, names)]
        for origin in sorted({*checker.linking_to(path), *unchecked}):
            entry = store.entry(origin)
            if entry.role not in LINKING_ROLES:
                continue
            stem = paths.stem(path)
            for link in entry.links:
                target = link.target
                is_other_path = link.kind == "inline" and stem not in target and target.isascii() and "%" not in target
                if origin != path and (is_other_path or not any(name in loose(unquote(target)) for name in names)):
                    continue
                if resolve(store, origin, link).path == path:
                    yield Backlink(store, entry, link)


def references(checkers: list[Checker], store: Store, entry: Entry, offset: int) -> tuple[str, list[Backlink]]:
    """The file that is meant at `offset`, and the links to it.

    On a link that is its target, and on a section's heading only the links to that heading count.
    """
    path = entry.path
    if link := link_at(entry, offset):
        if (target := resolve(store, path, link).path) is None:
            return path, []
        path = target
    elif (heading := heading_at(entry, offset)) and (heading.level > 1 or heading is not entry.document.headings[0]):
        anchored = ((found, anchor_span(found.store, path, found.link)) for found in links_into(checkers, path))
        return path, [found for found, span in anchored if span and span.start == heading.text_start]
    return path, [found for found in links_into(checkers, path) if found.link.target]


def _might_mention(store: Store, path: str, names: set[str]) -> bool:
    """Whether the file may hold one of these loose names. A file that is not parsed yet is searched as text."""
    if store.known_facts(path):
        return True
    text = store.text(path)
    is_plain = "%" not in text and all(map(str.isascii, names))
    text = text.lower().replace("-", "").replace("_", "").replace(" ", "") if is_plain else loose(unquote(text))
    return any(name in text for name in names)

"""Resolving links to files and headings."""

from collections.abc import Iterable, Iterator
from itertools import product
from urllib.parse import unquote

from memls.model.entry import Entry
from memls.store.links.names import resolve_name
from memls.store.links.outside import find_outside_store, mdc_root
from memls.store.links.resolution import EXTERNAL, MISSING, Resolution
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.edits import Span
from memls.text.patterns import regex
from memls.text.prose import anchor_slug, loose

_ELSEWHERE = regex(r"[A-Za-z][\w+.-]*:(?![\d ])|//|~/|www\.|[^/\s]+@[^/\s]+\.(?!md$)\w+$")
_TEMPLATE = regex(
    r"[{}*…]|\$[A-Z({]|(?:^|/)\.\.\.(?:/|$)|<.*>|^(?i:url|uri|link|href|path|filename)$|^/?path/to/"
    r"|(?:^|/)(?:foo|bar|baz|xxx)\.\w+$"
)
_DOCUMENT_SUFFIX = regex(r"\.(?:pdf|txt|html?)$")
_LINE_SUFFIX = regex(r"(?<=\w):\d+(?:[-:]\d+)?$")
_LINE_ANCHOR = regex(r"L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|top|:~:.*|\^(?:begin|end)")


def resolve(store: Store, origin: str, link: Link) -> Resolution:
    target = link.target
    if not target:
        return Resolution((origin,), "self")
    if link.kind == "wiki":
        found = _resolve_wikilink(store, origin, target)
        return EXTERNAL if found is MISSING and store.unlistable_folders() else found
    if link.kind == "citation":
        return _resolve_citation(store, origin, link)
    if link.kind == "import":
        path = store.locate(paths.join(paths.parent(origin), target))
        return Resolution((path,), "path", paths.parent(origin)) if path else MISSING
    if _ELSEWHERE.match(target):
        return EXTERNAL
    found = _resolve_mdc(store, origin, target) if link.is_mdc else _resolve_path(store, origin, target, link.kind)
    if found is MISSING and link.kind == "field" and "/" not in target:
        found = resolve_name(store, origin, target)
    if found is MISSING and (_TEMPLATE.search(target) or _is_foreign_absolute(store, target)):
        return EXTERNAL
    return found


def may_name_unreadable(store: Store, link: Link) -> bool:
    """Whether the link could mean a note that cannot be read, since its `name` and title are then unknown."""
    return link.kind == "wiki" and store.holds_unreadable


def resolved_links(store: Store, entry: Entry) -> list[tuple[Link, Resolution]]:
    """The entry's links with their resolutions.

    Those of an index are cached until the store changes, since both its check and the listing need them all.
    """
    return store.cached(_resolve_all, entry) if entry.role == "index" else _resolve_all(store, entry)


def _resolve_all(store: Store, entry: Entry) -> list[tuple[Link, Resolution]]:
    return [(link, resolve(store, entry.path, link)) for link in entry.links]


def _is_foreign_absolute(store: Store, target: str) -> bool:
    """Whether the target is like `/Users/me/x.md` or a site's `/pricing`, which can only be checked elsewhere."""
    if not target.startswith("/") or store.layout.rooted_links:
        return False
    return target.startswith(("/Users/", "/home/", "/tmp/", "/mnt/")) or "." not in paths.name(target)


def _resolve_path(store: Store, origin: str, target: str, kind: str) -> Resolution:
    # Nearly every link is a plain path from its own file.
    if "%" not in target and "?" not in target and target[0] != "/":
        folder = paths.parent(origin)
        path = paths.join(folder, target) if target[0] == "." else f"{folder}/{target}"
        if path in store.files and store.locate(path):
            return Resolution((path,), "path", folder)
    for spelling in _spellings(target):
        for base in _bases(store, origin, spelling, kind):
            path = paths.join(base, spelling.lstrip("/"))
            if found := store.locate(path) or (not paths.is_markdown(path) and store.locate(path + ".md")):
                return Resolution((found,), "path", base)
    return MISSING


def _resolve_mdc(store: Store, origin: str, target: str) -> Resolution:
    """Cursor also puts `mdc:` before a link from the file's own folder, and before the name of a workspace's folder."""
    root = mdc_root(store, origin)
    is_named = target.startswith(paths.name(root) + "/")
    bases = (root, store.project or root, paths.parent(origin), *([paths.parent(root)] if is_named else []))
    for spelling, base in product(_spellings(target), bases):
        if found := store.locate(paths.join(base, spelling.lstrip("/"))):
            return Resolution((found,), "path", base)
    return MISSING


def _spellings(target: str) -> Iterator[str]:
    decoded = unquote(target.partition("?")[0]) if "%" in target or "?" in target else target
    yield decoded
    if decoded != target:
        yield target
    if ":" in decoded:
        yield _LINE_SUFFIX.sub("", decoded)


def _bases(store: Store, origin: str, target: str, kind: str) -> Iterator[str]:
    is_rooted = target.startswith("/")
    if not is_rooted:
        yield paths.parent(origin)
    if kind == "code" or (store.layout.rooted_links and (is_rooted or kind == "field")):
        yield store.root
    if store.project and not target.startswith(".."):
        yield store.project
    pages = store.layout.pages
    # The habit is asked for last, since that needs every file of the store.
    if not target.startswith((".", "/")) and store.locate(paths.join(pages, target)) and store.links_from_top:
        yield pages
    if is_rooted and not store.layout.rooted_links:
        yield from (store.layout.pages, "/")


def _resolve_in_vault(store: Store, target: str) -> Resolution:
    """Resolve `dendron://vault/note`. A vault that is not on this machine counts as external."""
    vault, _, note = target.removeprefix("dendron://").partition("/")
    folder = dict(store.layout.vaults).get(vault) if target.startswith("dendron://") else None
    if folder is None or not store.locate(paths.join(folder, "root.md")):
        return EXTERNAL
    found = store.locate(paths.join(folder, note + ".md"))
    return Resolution((found,), "path", folder) if found else MISSING


def _resolve_citation(store: Store, origin: str, link: Link) -> Resolution:
    """Find the raw source with that name or path. A field may also name another page."""
    written = paths.without_markdown_suffix(paths.nfc(link.target))
    tail = "/" + "/".join(part for part in written.split("/") if part.strip("."))
    raws = _sources_named(store, paths.name(written))
    if "/" in written:
        raws = [path for path in raws if paths.parent(path).endswith(paths.parent(tail).rstrip("/"))]
    if exact := [path for path in raws if paths.without_markdown_suffix(paths.nfc(path)).endswith(tail)]:
        return Resolution(tuple(exact), "stem")
    if raws:
        return Resolution(tuple(raws), "loosely")
    page = MISSING if link.tentative else resolve_name(store, origin, link.target)
    if page.by in ("path", "stem") and page.path != origin:
        return page
    return MISSING if _has_sources(store) else EXTERNAL


def _sources_named(store: Store, name: str) -> list[str]:
    # A PDF or a web page is often kept as the Markdown that was made from it.
    for stem in (name, _DOCUMENT_SUFFIX.sub("", name)):
        if found := [path for path in store.files_like(stem) if store.layout.role(path) == "source"]:
            return found
    return []


def _has_sources(store: Store) -> bool:
    """Whether the raw folder holds anything. It is missing or empty where sources are kept out of the repository."""
    folder = store.layout.sources
    return bool(folder and store.locate(folder) and any(name[0] != "." for name in store.host.listing(folder)))


def _resolve_wikilink(store: Store, origin: str, target: str) -> Resolution:
    if "://" in target:
        return _resolve_in_vault(store, target)
    if store.layout.dialect.label_first and target.endswith(".*"):
        return EXTERNAL  # Dendron embeds every child of a note, however many there are.
    found = resolve_name(store, origin, target)
    if found is MISSING and (beyond := find_outside_store(store, target)):
        return Resolution(tuple(beyond), "stem")
    return found


def matching_anchor(anchors: Iterable[str], link: Link) -> str | None:
    """Which of a file's anchors the link's fragment means."""
    fragment = paths.nfc(unquote(link.fragment)).lower().removeprefix("user-content-")
    if fragment in anchors:
        return fragment
    # A wikilink spells out the heading, or a chain of headings; so do many agents in ordinary links.
    spelled = anchor_slug(fragment.rpartition("#")[2].strip())
    if spelled in anchors:
        return spelled
    if link.kind == "wiki":
        return next((anchor for anchor in anchors if loose(anchor) == loose(spelled)), None)
    return None


def names_a_heading(link: Link, path: str) -> bool:
    return bool(link.fragment) and paths.is_markdown(path) and not _LINE_ANCHOR.fullmatch(link.fragment)


def anchor_span(store: Store, path: str, link: Link) -> Span | None:
    if not names_a_heading(link, path):
        return None
    anchors = store.entry(path).document.anchors
    anchor = matching_anchor(anchors, link)
    return None if anchor is None else anchors[anchor]


def successor_of(store: Store, path: str) -> str | None:
    """The live entry at the end of a chain of supersessions."""
    seen = {path}
    while (link := store.entry(path).successor) and (following := resolve(store, path, link).path):
        if following in seen or not paths.is_markdown(following):
            return None
        seen.add(path := following)
        if not store.entry(path).facts.retired:
            return path
    return None


def sources_of(store: Store, entry: Entry) -> list[tuple[Link, str]]:
    """The store's own files that `entry` was built from."""
    found = ((link, resolve(store, entry.path, link).path) for link in entry.sources)
    return [(link, path) for link, path in found if path and path in store.files]

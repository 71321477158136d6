"""What a link points at."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from memls.model.entry import Entry, Facts
from memls.store.outside import find_outside_store
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.edits import Span
from memls.text.prose import anchor_slug, loose

_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:(?![\d ])|//|~/|www\.|[^/\s]+@[^/\s]+\.(?!md$)\w+$")
_TEMPLATE = re.compile(r"[{}*…]|\$[A-Z({]|(?:^|/)\.\.\.(?:/|$)|<.*>|^(?i:url|uri|link|href|path)$|^/?path/to/")
_DOCUMENT_SUFFIX = re.compile(r"\.(?:pdf|txt|html?)$")
_LINE_SUFFIX = re.compile(r"(?<=\w):\d+(?:[-:]\d+)?$")
_LINE_ANCHOR = re.compile(r"L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|top|:~:.*|\^(?:begin|end)")


class Resolution(NamedTuple):
    targets: tuple[str, ...] = ()
    """One file or folder; several if the link is ambiguous; none if it is broken or external."""
    by: Literal["external", "missing", "self", "path", "stem", "name", "title", "loosely"] = "missing"
    base: str = ""
    """For a path, the folder it starts from."""

    @property
    def path(self) -> str | None:
        return self.targets[0] if len(self.targets) == 1 else None


EXTERNAL = Resolution(by="external")
MISSING = Resolution()


def resolve(store: Store, origin: str, link: Link) -> Resolution:
    target = link.target
    if not target:
        return Resolution((origin,), "self")
    if link.kind == "wiki":
        found = _resolve_wikilink(store, origin, target)
        return EXTERNAL if found is MISSING and store.unlistable_folders() else found
    if link.kind == "citation":
        return _resolve_citation(store, origin, link)
    if _ELSEWHERE.match(target):
        return EXTERNAL
    found = _resolve_path(store, origin, target, link.kind)
    if found is MISSING and link.kind == "field" and "/" not in target:
        found = resolve_name(store, origin, target)
    if found is MISSING and (_TEMPLATE.search(target) or _is_foreign_absolute(store, target)):
        return EXTERNAL
    return found


def may_name_unreadable(store: Store, link: Link) -> bool:
    """A wikilink can go by a note's `name` or title, which are unknown for a note that cannot be read."""
    return link.kind == "wiki" and store.holds_unreadable


@lru_cache(maxsize=2)
def _index_links(store: Store, index: Entry, revision: int) -> tuple[list[tuple[Link, Resolution]], set[str]]:
    """The resolved links of an index, and the dependency keys that resolving them recorded."""
    with store.recording() as recorded:
        return [(link, resolve(store, index.path, link)) for link in index.links], recorded


def resolved_links(store: Store, entry: Entry) -> list[tuple[Link, Resolution]]:
    """Those of an index are kept until the store changes, since both its check and the listing need them all."""
    if entry.role != "index":
        return [(link, resolve(store, entry.path, link)) for link in entry.links]
    links, recorded = _index_links(store, entry, store.revision)
    store.depend_on_all(recorded)
    return links


def _is_foreign_absolute(store: Store, target: str) -> bool:
    """`/Users/me/x.md` or a site's `/pricing`: true on another machine, and not ours to judge."""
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
    if is_rooted and not store.layout.rooted_links:
        yield from (store.layout.pages, "/")


def _resolve_in_vault(store: Store, target: str) -> Resolution:
    """`dendron://vault/note`. A vault that is not on this machine cannot be judged."""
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


def unprefixed(store: Store, target: str) -> str:
    for written, meant in store.settings.link_prefixes:
        if target.startswith(written):
            return meant + target[len(written) :]
    return target


def resolve_name(store: Store, origin: str, written: str) -> Resolution:
    """Resolve `written` as a wikilink in the file `origin`. The first step that finds something decides."""
    search = _NameSearch(store, origin, written)
    for step in _NAME_STEPS:
        if found := step(search):
            return found
    return MISSING


class _NameSearch:
    """The steps by which a wikilink's target is looked for. Each returns None if it finds nothing."""

    def __init__(self, store: Store, origin: str, written: str) -> None:
        self.store = store
        self.origin = origin
        self.target = paths.nfc(unprefixed(store, written))
        self.bare = paths.without_markdown_suffix(self.target).strip("/")
        self.is_visible = _visible_from(store, self.bare)
        self.similar_stems = list(filter(self.is_visible, store.files_like(paths.name(self.bare))))

    @cached_property
    def similar_names(self) -> list[tuple[str, Facts]]:
        """The files with a name, alias or title like the target. Finding them reads the whole store."""
        found = filter(self.is_visible, self.store.named_like(self.target))
        return [(path, facts) for path in found if (facts := self.store.facts(path))]

    def by_path(self) -> Resolution | None:
        store, bare = self.store, self.bare
        for base in dict.fromkeys(self._bases()):
            for path in (paths.join(base, bare + ".md"), paths.join(base, self.target.lstrip("/"))):
                found = store.locate(path)
                if found and self.is_visible(found) and (found in store.files or "." in paths.name(found)[1:]):
                    return Resolution((found,), "path", base) if "/" in bare else Resolution((found,), "stem")
        return None

    def by_stem(self) -> Resolution | None:
        tail = "/" + self.bare
        found = [path for path in self.similar_stems if paths.nfc(paths.without_markdown_suffix(path)).endswith(tail)]
        return self._choose(found, "stem")

    def by_name(self) -> Resolution | None:
        return self._choose(self._named(paths.nfc), "name")

    def by_title(self) -> Resolution | None:
        title = self.target.casefold()
        found = [path for path, facts in self.similar_names if paths.nfc(facts.title).casefold() == title]
        # Of several notes with this title, the one whose file is also named so is meant.
        return self._choose([path for path in found if path in self.similar_stems] or found, "title")

    def by_loose_stem(self) -> Resolution | None:
        return self._choose(self._in_written_folder(self.similar_stems), "loosely")

    def by_loose_name(self) -> Resolution | None:
        return self._choose(self._named(loose), "loosely")

    def among_sources(self) -> Resolution | None:
        """Try the raw sources, which the earlier steps leave out."""
        stem = paths.name(self.bare)
        found = self._in_written_folder(self.store.files_like(stem))
        if exact := [path for path in found if paths.nfc(paths.stem(path)) == stem]:
            return Resolution(tuple(exact), "stem")
        return Resolution(tuple(found), "loosely") if found else None

    def _bases(self) -> list[str]:
        store = self.store
        bases = [paths.parent(self.origin), store.layout.pages]
        if "/" in self.bare:
            return [*bases, *filter(None, (store.root, store.repository))]
        if self.origin in store.layout.loose_files:
            return bases
        # Both folders are the store's own, so only one that holds a file of that name is worth a look.
        return [base for base in bases if base in map(paths.parent, self.similar_stems)]

    def _named(self, normalise: Callable[[str], str]) -> list[str]:
        wanted = normalise(self.target)
        return [path for path, facts in self.similar_names if wanted in map(normalise, (*facts.names, *facts.aliases))]

    def _in_written_folder(self, files: Iterable[str]) -> list[str]:
        folder = "/" + paths.parent(self.bare).lower() if "/" in self.bare else ""
        return [path for path in files if paths.parent(path).lower().endswith(folder)]

    def _choose(self, found: list[str], by: Literal["stem", "name", "title", "loosely"]) -> Resolution | None:
        # A retired file does not make a link to a live file of the same name ambiguous.
        if len(found) > 1:
            found = [path for path in found if not self.store.retired(path)] or found
        return Resolution(tuple(found), by) if found else None


_NAME_STEPS = (
    _NameSearch.by_path,
    _NameSearch.by_stem,
    _NameSearch.by_name,
    _NameSearch.by_title,
    _NameSearch.by_loose_stem,
    _NameSearch.by_loose_name,
    _NameSearch.among_sources,
)


def _resolve_wikilink(store: Store, origin: str, target: str) -> Resolution:
    if "://" in target:
        return _resolve_in_vault(store, target)
    if store.layout.dialect.label_first and target.endswith(".*"):
        return EXTERNAL  # Dendron embeds every child of a note, however many there are.
    found = resolve_name(store, origin, target)
    if found is MISSING and (beyond := find_outside_store(store, target)):
        return Resolution(tuple(beyond), "stem")
    return found


def _visible_from(store: Store, target: str) -> Callable[[str], bool]:
    """A page wins over raw Markdown of the same name, unless the link names the raw folder."""
    sources = store.layout.sources
    if sources is None or paths.name(sources) + "/" in target:
        return lambda path: True
    return lambda path: not (paths.within(path, sources) and paths.is_markdown(path))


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

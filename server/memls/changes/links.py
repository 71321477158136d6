"""Pointing links somewhere else while keeping the way each one is written."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from memls.changes.content import in_manual_notes
from memls.changes.draft import Draft
from memls.model.entry import Entry
from memls.store import keys
from memls.store.links.names import resolve_name
from memls.store.links.outside import mdc_root
from memls.store.links.resolution import Resolution
from memls.store.links.resolve import matching_anchor, resolve, resolved_links
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.edits import Edit
from memls.text.links import encode_path
from memls.text.patterns import regex
from memls.text.prose import loose

_AFTER_PATH = regex(r"\?.*|:\d+(?:[-:]\d+)?$")


class ResolvedLink(NamedTuple):
    store: Store
    entry: Entry
    link: Link
    resolution: Resolution

    @property
    def place(self) -> str:
        return f"{self.store.display(self.entry.path)}:{self.entry.document.lines.line(self.link.start) + 1}"

    def spell(self, path: str, origin: str = "") -> str:
        """What the link must say as its target to reach `path`, from its own file or else from `origin`."""
        store, entry, link, was = self
        origin = origin or entry.path
        if link.kind == "citation":
            return _spell_citation(store, origin, link, path)
        if link.kind == "wiki" and link.target.startswith("dendron://"):
            vault = next((name for name, folder in store.layout.vaults if folder == paths.parent(path)), None)
            return f"dendron://{vault}/{paths.stem(path)}" if vault else spell_name(store, origin, path)
        is_name = link.kind == "field" and "/" not in link.target and not paths.is_markdown(link.target)
        if link.kind == "wiki" or is_name:
            return spell_name(store, origin, path, link, was)
        if link.is_mdc and not was.base:
            was = was._replace(base=mdc_root(store, origin))
        return _spell_path(origin, entry.text, link, was, path)

    def retarget(self, path: str, origin: str = "") -> list[Edit]:
        """The edits that point the link at `path`. A label that only repeats the file's name changes with it."""
        link, target = self.link, self.spell(path, origin)
        edits = [Edit(link.target_start, link.target_end, target)]
        label = link.label.strip("`")
        if link.kind == "inline" and "." in label and label in (link.target, paths.name(link.target)):
            start = self.entry.text.find(label, link.start, link.target_start)
            new = target if label == link.target else encode_path(paths.name(path), keep_spaces=True)
            edits += [Edit(start, start + len(label), new)] if start >= 0 else []
        return edits

    def repoint(self, path: str) -> list[Edit]:
        """The edits that point the link at another entry, and drop a fragment that the entry does not have."""
        link, edits = self.link, self.retarget(path)
        if link.fragment and matching_anchor(self.store.anchors(path), link) is None:
            edits.append(Edit(link.target_end, link.destination_end, ""))
        return edits


def editable_links(draft: Draft, documents: Callable[[Store], Iterable[str]]) -> Iterator[ResolvedLink]:
    """The links in some documents of this store and its neighbours. Sources, logs and archives are left as records."""
    for store in (draft.store, *draft.neighbours):
        for path in sorted({*documents(store), *(path for path in draft.texts if store.facts(path))}):
            is_gone = draft.texts.get(path, "") is None
            if not is_gone and store.layout.role(path) in ("entry", "index", "page", "instruction"):
                entry = draft.entry(path) if store is not draft.store and path in draft.texts else store.entry(path)
                yield from links_in(store, entry)


def links_in(store: Store, entry: Entry) -> list[ResolvedLink]:
    named = [(link, resolve(store, entry.path, link)) for link in entry.citations]
    return [ResolvedLink(store, entry, *pair) for pair in (*resolved_links(store, entry), *named)]


def links_to(draft: Draft, path: str) -> list[ResolvedLink]:
    links = editable_links(draft, lambda store: possible_linkers(store, [path]))
    return [found for found in links if found.resolution.path == path and found.entry.path != path]


def spell_name(store: Store, origin: str, path: str, like: Link | None = None, was: Resolution | None = None) -> str:
    """A wikilink target that resolves to `path` alone, in the style of the link `like`, which resolved as `was`."""
    facts = store.facts(path)
    by = was.by if was else "stem"
    suffix = ".md" if like and paths.is_markdown(like.target) and paths.is_markdown(path) else ""
    bare = paths.without_markdown_suffix(path) + suffix
    from_here = paths.relative(bare, paths.parent(origin))
    candidates = [paths.name(bare), paths.relative(bare, store.layout.pages), from_here]
    if like and "/" in like.target:
        candidates.insert(0, _wikilink_path(store, origin, bare, like.target, was))
    elif facts and by in ("name", "title"):
        candidates[:0] = facts.names[:1] if by == "name" else [facts.title]
    usable = (name for name in candidates if name and not re.search(r"[\[\]|#]", name))
    return next((name for name in usable if resolve_name(store, origin, name).path == path), from_here)


def _wikilink_path(store: Store, origin: str, path: str, example: str, was: Resolution | None) -> str:
    """Write `path` from the same folder, and with the same prefix, as the wikilink target `example`."""
    base = paths.parent(origin) if example.startswith(".") else (was and was.base) or store.layout.pages
    prefixes = (pair for pair in store.settings.link_prefixes if example.startswith(pair[0]))
    written, meant = next(prefixes, ("/", "") if example.startswith("/") else ("", ""))
    return written + paths.relative(path, base).removeprefix(meant)


def _spell_path(origin: str, text: str, link: Link, was: Resolution, path: str) -> str:
    """Keep the link's base folder, suffix, leading and trailing slashes, encoding, and any query or line number."""
    written = text[link.target_start : link.target_end]
    after_path = _AFTER_PATH.search(link.target)
    named = link.target[: after_path.start()] if after_path else link.target
    base = was.base or paths.parent(origin)
    target = paths.relative(path, base)
    if was.path and paths.is_markdown(was.path) and not paths.is_markdown(named):
        target = paths.without_markdown_suffix(target)
    if named.startswith("/") and was.base and paths.within(path, base):
        target = "/" + target
    elif named.startswith("./") and not target.startswith("../"):
        target = "./" + target
    if named.endswith("/"):
        target += "/"
    if link.kind in ("code", "import"):
        return target.replace(" ", "\\ ") if link.kind == "import" else target
    keep_spaces = text[link.target_start - 1] == "<" or " " in written
    return encode_path(target, keep_spaces) + (after_path[0] if after_path else "")


def _spell_citation(store: Store, origin: str, link: Link, path: str) -> str:
    """Write a citation from the same folder as before, or as a bare name if that is still unambiguous."""
    sources = store.layout.sources or store.root
    bare = path if paths.is_markdown(link.target) else paths.without_markdown_suffix(path)
    if link.target.startswith("."):
        return paths.relative(bare, paths.parent(origin))
    if link.target.startswith(paths.name(sources) + "/") or not paths.within(path, sources):
        return paths.relative(bare, paths.parent(sources)) if "/" in link.target else paths.name(bare)
    is_enough = "/" not in link.target and resolve(store, origin, link._replace(target=paths.name(bare))).path == path
    return paths.name(bare) if is_enough else paths.relative(bare, sources)


def unlink(text: str, link: Link) -> Edit:
    """The edit that replaces a link with its words."""
    if link.kind == "html":
        return Edit(link.start, link.end, "")
    return Edit(link.start, link.end, link.label or (paths.stem(link.target) if link.kind == "code" else link.target))


def apply_link_edits(
    draft: Draft, edits: list[tuple[ResolvedLink, list[Edit]]], moves: Mapping[str, str], repath: bool
) -> None:
    by_file: dict[str, list[Edit]] = {}
    for found, link_edits in edits:
        if all(found.entry.text[start:end] == text for start, end, text in link_edits):
            continue
        if in_manual_notes(found.entry.text, found.link.start):
            draft.note(f"The link to `{found.link.target}` at {found.place} is in Manual Notes and was left as it is.")
            continue
        is_loose = found.store in draft.outside_stores or not found.store.layout.is_store
        draft.allow(found.entry.path if is_loose else found.store.root)
        by_file.setdefault(moves.get(found.entry.path, found.entry.path), []).extend(link_edits)
    with draft.keeping_ages():
        for path, file_edits in by_file.items():
            draft.edit(path, file_edits, repath=repath)


def preserve_link_targets(draft: Draft) -> None:
    """Respell each link that a new file or name would take over, and note any other whose target changes."""
    before, after = draft.original, draft.store
    names = {name for path in draft.texts for name in _names_of(before, path) ^ _names_of(after, path)}
    if not names:
        return
    edits = []
    for path in after.documents_reading():
        if after.layout.role(path) not in ("entry", "index", "page") or path not in before.files:
            continue
        entry, old = after.entry(path), before.entry(path)
        unchanged = {link.target for link in (*old.links, *old.citations)}
        for link in (*entry.links, *entry.citations):
            if link.target not in unchanged or names.isdisjoint((loose(link.target), loose(paths.stem(link.target)))):
                continue
            was, now = resolve(before, path, link), resolve(after, path, link)
            if (
                not was.path
                or not now.targets
                or now.path == was.path
                or draft.moved_from.get(now.path or "") == was.path
            ):
                continue
            found = ResolvedLink(after, entry, link, was._replace(base=paths.parent(path)))
            if draft.exists(was.path):
                edits.append((found, found.retarget(was.path)))
                draft.note(
                    f"The link at {found.place} is respelled, so that it still leads to {after.display(was.path)}."
                )
            else:
                draft.note(
                    f"The link to `{link.target}` at {found.place} now leads to {after.display(now.targets[0])}."
                )
    apply_link_edits(draft, edits, {}, repath=True)


def _names_of(store: Store, path: str) -> set[str]:
    facts = store.facts(path)
    return set(map(loose, (paths.stem(path), facts.title, *facts.names, *facts.aliases))) if facts else set()


def possible_linkers(store: Store, targets: Collection[str]) -> list[str]:
    """All the checked documents that link or cite one of `targets`, and perhaps others."""
    return store.documents_reading(key(path) for path in targets for key in (keys.link_to, keys.citation_of))


class LinkSearch:
    """A quick test of whether a text may link to some files. Sources and archives need it, as no check reads theirs."""

    def __init__(self, store: Store, targets: Collection[str]) -> None:
        names = {paths.stem(path) for path in targets}
        for facts in filter(None, map(store.facts, targets)):
            names.update((facts.title, *facts.names, *facts.aliases))
        spellings = sorted({r"[\W_]*".join(re.findall(r"[^\W_]", loose(name))) for name in names} - {""})
        self._pattern = re.compile(rf"(?:{'|'.join(spellings)})[^\w\r\n]*?(?:\.m|[\]|#)>\"'])")

    def may_be_in(self, text: str) -> bool:
        return bool(self._pattern.search(paths.nfc(unquote(text)).casefold()))

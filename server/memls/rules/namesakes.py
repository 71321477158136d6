"""The files that a broken link may have meant."""

from urllib.parse import unquote

from memls.rules.rule import Context
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths


def wanted_path(context: Context, link: Link) -> str:
    """Where the link says its target is."""
    store, target = context.store, unquote(link.target).replace("\\", "/")
    base = store.root if link.kind == "code" else paths.parent(context.entry.path)
    if target.startswith("/"):
        base = store.root if store.layout.rooted_links else store.repository or store.root
    return paths.join(base, target.lstrip("/"))


def namesakes(context: Context, link: Link) -> list[str]:
    """The files with the link's file name, in any letter case. A Raw link can only mean a source."""
    store, wanted = context.store, wanted_path(context, link)
    alike = store.files_like(paths.stem(wanted))
    if found := _in_any_case(store, wanted):
        return [found]
    name = paths.nfc(paths.name(wanted)).casefold()
    found_paths = [
        path
        for path in alike
        if paths.nfc(paths.name(path)).casefold() in (name, name + ".md") and path != context.entry.path
    ]
    return [path for path in found_paths if fits(context, link, path)]


def fits(context: Context, link: Link, path: str) -> bool:
    layout, entry = context.store.layout, context.entry
    if layout.sources is None:
        return True
    raw = entry.fields.get("raw")
    wants_source = bool(raw and raw.start <= link.start < raw.end) or f"{paths.name(layout.sources)}/" in link.target
    return paths.within(path, layout.sources) == wants_source or not paths.is_markdown(path)


def _in_any_case(store: Store, path: str) -> str | None:
    if found := store.locate(path):
        return found
    folder = _in_any_case(store, paths.parent(path)) if "/" in path.strip("/") else None
    wanted = paths.nfc(paths.name(path)).casefold()
    names = [name for name in store.host.listing(folder) if paths.nfc(name).casefold() == wanted] if folder else []
    return store.locate(paths.join(folder, names[0])) if folder and len(names) == 1 else None

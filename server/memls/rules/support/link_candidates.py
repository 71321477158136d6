"""The files that a broken link may have meant."""

from itertools import takewhile

from memls.rules.rule import Context
from memls.store.links.outside import expected_path
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths


def wanted_path(context: Context, link: Link) -> str:
    return expected_path(context.store, context.entry.path, link)


def first_missing(context: Context, link: Link) -> str:
    """The link's target or, if its folder is missing too, the outermost such folder."""
    places = takewhile(lambda place: not context.store.locate(place), paths.ancestors(wanted_path(context, link)))
    return [wanted_path(context, link), *places][-1]


def same_named_files(context: Context, link: Link) -> list[str]:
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
    return [path for path in found_paths if is_allowed_target(context, link, path)]


def is_allowed_target(context: Context, link: Link, path: str) -> bool:
    """Whether the link could mean `path`. A link to a source cannot mean a page, and the reverse."""
    layout, entry = context.store.layout, context.entry
    if layout.sources is None:
        return True
    raw = entry.fields.get("raw")
    is_cited = link.kind == "citation" or bool(raw and raw.start <= link.start < raw.end)
    wants_source = is_cited or f"{paths.name(layout.sources)}/" in link.target
    return paths.within(path, layout.sources) == wants_source or not paths.is_markdown(path)


def _in_any_case(store: Store, path: str) -> str | None:
    if found := store.locate(path):
        return found
    folder = _in_any_case(store, paths.parent(path)) if "/" in path.strip("/") else None
    wanted = paths.nfc(paths.name(path)).casefold()
    names = [name for name in store.host.listing(folder) if paths.nfc(name).casefold() == wanted] if folder else []
    return store.locate(paths.join(folder, names[0])) if folder and len(names) == 1 else None

"""The files that a broken link may have meant, and the fixes that the link rules share."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from urllib.parse import unquote

from memls.changes.draft import Draft
from memls.changes.fields.skeleton import as_plain_text, skeleton_for
from memls.changes.links import ResolvedLink, unlink
from memls.rules.rule import Context, Fix
from memls.store.entries import read_entry
from memls.store.index.rows import listed_paths, rows_of
from memls.store.links.names import unprefixed
from memls.store.links.outside import written_path
from memls.store.links.resolution import MISSING, Resolution
from memls.store.links.resolve import matching_anchor, names_a_heading, resolve
from memls.store.repository import history_of, is_safe_to_follow
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.prose import loose

_MOST_SUGGESTIONS = 3
_SURE_SPELLING = 0.8


def nearest(word: str, choices: Sequence[str], cutoff: float = 0.7) -> list[int]:
    """The positions of the choices spelled most like `word`, the nearest first."""
    # Most runs never get here, and the import is slow.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(word, choices, scorer=OSA.normalized_similarity, score_cutoff=cutoff, limit=10)
    return [position for _, _, position in found]


def misspelled_rows(store: Store, index: str) -> dict[Link, str]:
    """The rows that lead nowhere, each with the unlisted entry that it most likely means."""
    page = store.entry(index)
    broken = [row.link for row in rows_of(page) if resolve(store, index, row.link) is MISSING]
    listed = listed_paths(store) if broken else frozenset()
    unlisted = [
        path for path in store.documents() if broken and path not in listed and store.layout.role(path) == "entry"
    ]
    stems = [loose(paths.stem(path)) for path in unlisted]
    guesses = ((link, nearest(loose(paths.stem(unquote(link.target))), stems, _SURE_SPELLING)) for link in broken)
    return {link: unlisted[found[0]] for link, found in guesses if found}


def pointing_at(context: Context, link: Link, path: str, safe: bool = False, was: Resolution = MISSING) -> Fix:
    if was is MISSING and link.kind != "wiki" and "." not in paths.name(link.target):
        was = Resolution((path,))
    edits = ResolvedLink(context.store, context.entry, link, was).retarget(path)
    return Fix.editing(f"Change to `{edits[0].text}`", context.entry.path, edits, safe, repath=safe)


def fix_by_file_name(context: Context, link: Link) -> Fix | None:
    """The safe fix that points a broken link at the only file of that name.

    None if many folders use that name, the repaired link would have another fault, or the file's move is not safe to
    follow.
    """
    if link.kind == "wiki" or len(found := same_named_files(context, link)) != 1:
        return None
    is_anchor_lost = names_a_heading(link, found[0]) and not matching_anchor(context.store.anchors(found[0]), link)
    if is_anchor_lost or (context.store.retired(found[0]) and link != context.entry.successor):
        return None
    differs_in_case_only = found[0].casefold() == wanted_path(context, link).casefold()
    is_generic = context.store.layout.role(found[0]) in ("index", "page", "log")
    is_archived = context.entry.role == "index" and context.store.layout.role(found[0]) == "archived"
    if (is_generic or is_archived) and not differs_in_case_only:
        return None
    from_top = paths.join(context.store.project or context.store.root, unquote(link.target).lstrip("/"))
    meant = [path + suffix for path in (wanted_path(context, link), from_top) for suffix in ("", ".md")]
    is_safe = is_safe_to_follow(context.store, context.entry, (link.start, link.end), meant, found[0])
    return pointing_at(context, link, found[0], safe=True) if is_safe else None


def fix_by_rename(context: Context, link: Link) -> Fix | None:
    """The fix that points a broken link at the path to which git has followed a file outside the store."""
    store, wanted = context.store, wanted_path(context, link)
    if link.kind not in ("inline", "definition") or store.owns(wanted) or (history := history_of(store)) is None:
        return None
    old = paths.relative(wanted, history.repository)
    if (loss := history.lost_path(old)) is None or loss.old_path != old or not loss.new:
        return None
    new = paths.join(history.repository, loss.new)
    if new in same_named_files(context, link):
        return None  # The fixes that go by its name offer it.
    is_safe = not link.fragment and is_safe_to_follow(store, context.entry, (link.start, link.end), [wanted], new)
    return pointing_at(context, link, new, safe=is_safe)


def near_spellings(context: Context, link: Link) -> Iterator[Fix]:
    """Fixes that point a broken link at a file of the same name, or of a name that is spelled nearly so."""
    exact = [] if link.kind == "wiki" else same_named_files(context, link)
    if len(exact) == 1 and fix_by_file_name(context, link):
        return
    choices = _spellings(context.store, link, _possible_targets(context, link))
    best: dict[str, Resolution] = dict.fromkeys(exact, MISSING)
    for position in nearest(loose(paths.stem(unquote(link.target))), [name for name, _, _ in choices]):
        _, path, was = choices[position]
        best.setdefault(path, was)
    for path, was in list(best.items())[: max(_MOST_SUGGESTIONS, len(exact))]:
        yield pointing_at(context, link, path, was=was)


def _possible_targets(context: Context, link: Link) -> list[str]:
    """The store's files of the kind that the link names. Those in the folder that it names come first."""
    name, folder = paths.name(link.target), paths.parent(wanted_path(context, link))
    suffix = "." + name.rpartition(".")[2].lower()
    is_note = paths.is_markdown(link.target) or link.kind in ("wiki", "field") or "." not in name
    files = (
        path for path in context.store.files if (is_note and paths.is_markdown(path)) or path.lower().endswith(suffix)
    )
    allowed = (path for path in files if path != context.entry.path and is_allowed_target(context, link, path))
    return sorted(allowed, key=lambda path: (paths.parent(path) != folder, path))


def _spellings(store: Store, link: Link, files: list[str]) -> list[tuple[str, str, Resolution]]:
    """Each loose name by which the link could reach one of `files`, with that file and how the name resolves."""
    choices = [(loose(paths.stem(path)), path, MISSING) for path in files]
    if link.kind == "wiki":
        by_name = Resolution(by="name")
        choices += [
            (loose(name), path, by_name) for path in files if (facts := store.facts(path)) for name in facts.names
        ]
    return choices


def creation(context: Context, link: Link) -> Iterator[Fix]:
    """The fix that creates the outline of the missing note, if the link could name one."""
    store, origin = context.store, context.entry.path
    if link.kind == "wiki":
        name = paths.without_markdown_suffix(unprefixed(store, link.target)).lstrip("/") + ".md"
        in_pages = paths.within(origin, store.layout.pages) and "/" not in name
        path = paths.join(paths.parent(origin) if in_pages else store.layout.pages, name)
    else:
        path = wanted_path(context, link)
    text = context.entry.text
    if any(text[start:end] in link.target for start, end, _ in context.entry.secrets):
        return
    is_legal = not any(character in paths.relative(path, store.root) for character in '<>:"|?*\\')
    if link.embed or link in context.entry.sources or link.kind == "field" or not is_legal:
        return
    if not paths.is_markdown(path) or not store.owns(path) or store.layout.role(path) != "entry":
        return

    def create(draft: Draft) -> None:
        outline = skeleton_for(store, read_entry(store.layout, path, ""), draft.now)
        draft.create(path, "".join(line.rstrip() + "\n" for line in as_plain_text(outline).rstrip().split("\n")))

    yield Fix(f"Create `{store.display(path)}`", create)


def unlinking(context: Context, link: Link) -> Iterator[Fix]:
    in_metadata = link.start < context.entry.body_start
    if link.kind in ("inline", "wiki") and not in_metadata:
        yield Fix.editing("Remove the link and keep its text", context.entry.path, [unlink(context.entry.text, link)])


def wanted_path(context: Context, link: Link) -> str:
    return written_path(context.store, context.entry.path, link)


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
    names = store.cached(_names_in_any_case, folder).get(paths.nfc(paths.name(path)).casefold(), []) if folder else []
    return store.locate(paths.join(folder, names[0])) if folder and len(names) == 1 else None


def _names_in_any_case(store: Store, folder: str) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in store.host.listing(folder):
        names.setdefault(paths.nfc(name).casefold(), []).append(name)
    return names

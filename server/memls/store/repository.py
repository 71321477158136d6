"""What the git repository around a store says about its files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from memls.language.sentences import sentences
from memls.model.entry import Entry
from memls.model.history import History
from memls.model.host import subfolders, text_or_nothing
from memls.store import keys
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import line_end, line_start

_MAX_GITMODULES_BYTES = 1024 * 1024
_REACH = 2000


def is_ignored(store: Store, path: str) -> bool:
    return bool(ignored_files(store, [path]))


def ignored_files(store: Store, files: list[str]) -> set[str]:
    """The paths among `files` that git ignores."""
    store.depend_on(keys.GIT)
    repository = store.repository
    inside = [path for path in files if repository and paths.within(path, repository)]
    folders = {folder for path in inside for folder in paths.ancestors(paths.parent(path))}
    store.depend_on_all(keys.text(paths.join(folder, ".gitignore")) for folder in folders)
    return store.host.ignored(repository, inside) if repository and inside else set()


def ask_which_are_ignored(store: Store) -> None:
    """Ask git about all of the store's documents at once. The host keeps the answers for later questions."""
    if store.repository:
        store.host.ignored(
            store.repository, [path for path in store.documents() if paths.within(path, store.repository)]
        )


def former_names(store: Store) -> frozenset[str]:
    """The loose names of all notes that the store has had in any commit."""
    store.depend_on(keys.GIT)
    return store.host.former_names(store.repository, store.layout.pages) if store.repository else frozenset()


def history_of(store: Store) -> History | None:
    """The history of the store's project. None outside a repository, and while an editor is still reading it."""
    store.depend_on(keys.HISTORY)
    state = store.history.state if store.history else ""
    store.history_state = state if store.history_state in (None, state) else ""
    return store.history


def is_safe_to_follow(store: Store, entry: Entry, span: tuple[int, int], meant: Sequence[str], new: str) -> bool:
    """Whether the path at `span` can be changed to `new`, and leave its line as true as it was.

    `meant` has the files for which it can stand. A path that git has never held is a slip, and no rename.
    """
    history, steps = history_of(store), [new]
    lost = [path for path in meant if history and history.may_have_lost(paths.relative(path, history.repository))]
    old = (lost or meant)[0]
    if history and lost:
        renamed = history.renamed_since(paths.relative(old, history.repository), entry.path, entry.text, span[0])
        steps = [paths.join(history.repository, path) for path in renamed]
    bases = (paths.parent(entry.path), store.project or store.root)
    around = unquote(_text_around(entry, *span))
    return steps[-1:] == [new] and not any(names_path(around, step, old, bases) for step in steps)


def _text_around(entry: Entry, start: int, end: int) -> str:
    """The rest of the line and of the sentence that hold this span."""
    text = entry.text
    first, last = line_start(text, start), line_end(text, end)
    if (block := entry.document.block_at(start)) and block.kind in ("paragraph", "item"):
        before, after = text[max(block.start, start - _REACH) : start], text[end : min(block.end, end + _REACH)]
        first = min(first, start + 1 - len(sentences(before + "X")[-1]))
        last = max(last, end - 1 + len(sentences("X" + after)[0]))
    return f"{text[max(first, start - _REACH) : start]} {text[end : min(last, end + _REACH)]}"


def names_path(text: str, path: str, other: str, bases: Iterable[str]) -> bool:
    """Whether `text` names `path` from one of `bases`, or by enough of its end to tell it from `other`."""
    endings = (paths.relative(path, folder) for folder in paths.ancestors(paths.parent(path)))
    ending = next((ending for ending in endings if not other.endswith("/" + ending)), path)
    whole = "|".join(re.escape(paths.relative(path, base)) for base in bases)
    pattern = rf"(?<![\w.-])(?:{re.escape(ending)}|(?<!/)(?:\./)?(?:{whole}))(?![\w-]|\.\w)"
    return bool(re.search(pattern, text, re.ASCII))


def submodules(store: Store) -> list[str]:
    if store.project is None or not (path := store.locate(paths.join(store.project, ".gitmodules"))):
        return []
    text = text_or_nothing(store.host, path, _MAX_GITMODULES_BYTES)
    return [paths.join(store.project, name) for name in re.findall(r"(?m)^\s*path\s*=\s*(\S.*?)\s*$", text)]


def project_files(store: Store, folder: str) -> Iterator[str]:
    """Every file below `folder`, hidden ones too, relative to it."""
    store.depend_on(keys.PROJECT_FILES)
    waiting = [folder]
    while waiting:
        prefix = paths.relative(current := waiting.pop(), folder) + "/"
        yield from ((prefix + name).removeprefix("./") for name in store.host.listing(current))
        waiting += subfolders(store.host, current)

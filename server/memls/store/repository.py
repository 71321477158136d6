"""What the git repository around a store says about its files."""

import re
from collections.abc import Iterator

from memls.model.history import History
from memls.model.host import Unreadable, subfolders
from memls.store import keys
from memls.store.store import Store
from memls.text import paths

_MAX_GITMODULES_BYTES = 1024 * 1024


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


def submodules(store: Store) -> list[str]:
    if store.project is None or not (path := store.locate(paths.join(store.project, ".gitmodules"))):
        return []
    try:
        text = store.host.read(path, _MAX_GITMODULES_BYTES)
    except Unreadable:
        return []
    return [paths.join(store.project, name) for name in re.findall(r"(?m)^\s*path\s*=\s*(\S.*?)\s*$", text)]


def project_files(store: Store, folder: str) -> Iterator[str]:
    """Every file below `folder`, hidden ones too, relative to it."""
    store.depend_on(keys.PROJECT_FILES)
    waiting = [folder]
    while waiting:
        prefix = paths.relative(current := waiting.pop(), folder) + "/"
        yield from ((prefix + name).removeprefix("./") for name in store.host.listing(current))
        waiting += subfolders(store.host, current)

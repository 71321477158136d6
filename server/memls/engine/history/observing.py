"""Keeping the record in step with a workspace. Nothing here fails: trouble comes back as a sentence."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from types import MappingProxyType

from memls.agents import AGENTS
from memls.agents.agent import Files
from memls.discovery.instructions import is_instruction_name
from memls.engine.workspace.workspace import Workspace
from memls.engine.write_guard import lone_store, store_of
from memls.model.host import repository_of
from memls.record.database import RecordError, RecordIsOff, is_on, reading
from memls.record.looking import Place
from memls.record.observing import NOBODY, Author, take_in
from memls.record.versions import TABLES, latest_at
from memls.store.store import Store
from memls.system.disk import DiskHost
from memls.system.folders import FileSignature, resolved, signature
from memls.text import paths

INSTRUCTIONS = "instructions"


def observe(workspace: Workspace, author: Author = NOBODY) -> str:
    """Record what has changed in the stores and the instruction files. Returns why it could not."""
    return observer(workspace, author)()


def observer(
    workspace: Workspace,
    author: Author = NOBODY,
    signatures: Mapping[str, FileSignature | None] = MappingProxyType({}),
    but: Collection[str] = (),
) -> Callable[[], str]:
    """The slow part of `observe`, which touches no store, and so may run on another thread.

    `signatures` are those that were taken a moment ago. The stores with the roots in `but` are left out.
    """
    if not is_on():
        return lambda: ""
    roots = {root: layout for root, layout in roots_in_reach(workspace).items() if root not in but}
    files: dict[str, list[str]] = {}
    for store in workspace.checked_stores:
        files.setdefault(store.root, []).extend(path for path in store.files if is_kept(store, path))
    loaded = set(files)
    for path in _own_instructions():
        if paths.parent(path) in roots and not workspace.store_for(path):
            files.setdefault(paths.parent(path), []).append(path)
    repositories = {root: repository_of(workspace.host, root) for root in roots}

    def places() -> Iterator[Place]:
        for root, layout in roots.items():
            own = (*files.get(root, ()), *(() if root in loaded else _recorded_files(root)))
            yield Place(
                root, layout, repositories[root], {path: signatures.get(path) or signature(path) for path in own}
            )

    return lambda: _recorded(workspace.host, places(), author, {})


def observe_written(workspace: Workspace, written: Iterable[str], author: Author, moves: Mapping[str, str]) -> str:
    """Record what an operation wrote. Any other change of the same moment is not its own."""
    return _recorded(workspace.host, _written_places(workspace, written), author, moves)


def observe_files(files: Iterable[str], folder: str, author: Author = NOBODY) -> str:
    """Record the files of an agent's write, without loading their stores.

    Git knows no sessions, so this takes the files that it holds too.
    """
    host, places = DiskHost(), dict[str, Place]()
    for path in files:
        store = store_of(path, folder, host) or (lone_store(path) if is_instruction_name(path) else None)
        if store and is_kept(store, path):
            place = Place(store.root, store.layout.name, store.repository, {path: signature(path)}, is_whole=False)
            places.setdefault(resolved(path), place)
    return _recorded(host, places.values(), author, {}, with_git_files=True)


def _recorded(
    host: DiskHost, places: Iterable[Place], author: Author, moves: Mapping[str, str], with_git_files: bool = False
) -> str:
    try:
        take_in(list(places), author, moves, lambda path: not host.link_out(path), with_git_files)
    except RecordIsOff:
        return ""
    except RecordError as error:
        return f"No versions are kept for now. {error}"
    return ""


def _written_places(workspace: Workspace, written: Iterable[str]) -> Iterator[Place]:
    files: dict[tuple[str, str], list[str]] = {}
    with reading(*TABLES) as database:
        for path in written:
            if (store := workspace.store_for(path)) and is_kept(store, path):
                files.setdefault((store.root, store.layout.name), []).append(path)
            elif last := latest_at(database, path):
                files.setdefault((last.store, INSTRUCTIONS), []).append(path)
    for (root, layout), own in files.items():
        signatures = {path: signature(path) for path in own}
        yield Place(root, layout, repository_of(workspace.host, root), signatures, is_whole=False)


def roots_in_reach(workspace: Workspace) -> dict[str, str]:
    """The root and layout of each store, with those that the record knows and that are no longer recognised."""
    roots = {store.root: store.layout.name for store in reversed(workspace.checked_stores)}
    own = _own_instructions() if workspace.options.with_auto_memory else []
    roots = {paths.parent(path): INSTRUCTIONS for path in own if os.path.exists(path)} | roots
    homes = set(map(paths.parent, own))
    with suppress(RecordError), reading(*TABLES) as database:
        for root, layout in database.execute("SELECT root, layout FROM stores"):
            if os.path.isdir(root) if root in homes else _is_in_reach(workspace, root, layout):
                roots.setdefault(root, layout)
    return roots


def _is_in_reach(workspace: Workspace, root: str, layout: str) -> bool:
    """A project that has moved away, or a drive that is not mounted, has deleted nothing."""
    if root in workspace.discovery.auto_memories:
        return os.path.isdir(paths.parent(paths.parent(root)))
    around = [folder for folder in workspace.targets if paths.within(root, folder)]
    if layout == INSTRUCTIONS:
        return bool(around) and os.path.isdir(root)
    return any(os.path.isdir(paths.parent(root)) or os.path.exists(f"{folder}/.git") for folder in around)


def _own_instructions() -> list[str]:
    """The user's own instruction files, which belong to no project."""
    own = ((agent, source) for agent in AGENTS.values() for source in agent.in_home if isinstance(source, Files))
    return [paths.join(agent.home(), name) for agent, source in own for name in source.names]


def is_kept(store: Store, path: str) -> bool:
    return paths.is_markdown(path) or path in store.settings.instructions


def _recorded_files(root: str) -> list[str]:
    with reading(*TABLES) as database:
        return [path for (path,) in database.execute("SELECT path FROM files WHERE store = ?", (root,))]

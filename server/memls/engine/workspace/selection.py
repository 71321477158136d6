"""Which store and which entry the user means. memls refuses to guess."""

import os

from memls.agents.claude_memory import auto_memory, claude_folder
from memls.discovery.own_memories import all_own_memories
from memls.discovery.stores import project_of
from memls.engine.workspace.workspace import Workspace
from memls.layouts.scope import TIERS
from memls.model.errors import Refusal
from memls.model.host import subfolders
from memls.model.remedy import Remedy
from memls.store.links.names import resolve_name
from memls.store.store import Store
from memls.system.folders import home_folder, located, resolved
from memls.text import paths
from memls.text.prose import list_first_few


def stores_at(workspace: Workspace, path: str) -> list[Store]:
    """The store that `path` lies in, or else those in it."""
    around = workspace.store_for(path)
    return (
        [around]
        if around and around.layout.is_store
        else [store for store in workspace.stores if paths.within(store.layout.pages, path)]
    )


def in_project(workspace: Workspace, folder: str) -> list[Store]:
    """The store that `folder` lies in, or else those in it, or else those of its project."""
    return stores_at(workspace, folder) or stores_at(workspace, project_of(workspace.host, folder))


def auto_memory_of(workspace: Workspace, folder: str) -> list[Store]:
    """Claude Code's memory of the project, if it keeps one outside it."""
    memory = auto_memory(workspace.host, folder)
    return [store for store in workspace.stores if store.root == memory.folder and store.layout.project]


def nearby_stores(workspace: Workspace, folder: str) -> list[Store]:
    """The stores that a command reads when none is named."""
    return list(dict.fromkeys((*in_project(workspace, folder), *auto_memory_of(workspace, folder))))


def preferred_stores(workspace: Workspace, folder: str) -> list[Store]:
    """The candidates when one store is needed: the project's own, or else auto-memory, or else a subagent's."""
    here = in_project(workspace, folder)
    if workspace.store_for(folder):
        return here
    own = [store for store in here if store.layout.is_main]
    return own or auto_memory_of(workspace, folder) or here


def personal_folders(workspace: Workspace, folder: str) -> list[str]:
    """The home tier, and Claude Code's memory of this project."""
    scopes = subfolders(workspace.host, paths.join(home_folder(), TIERS["home"]))
    return [*scopes, auto_memory(workspace.host, folder).folder]


def reach_everything(workspace: Workspace, folder: str) -> None:
    """Load the project's stores, the user's own, and those that configuration names."""
    workspace.load_stores_at(project_of(workspace.host, folder))
    for path in (*personal_folders(workspace, folder), *workspace.discovery.configured_folders()):
        is_loaded = any(resolved(store.root) == resolved(path) for store in workspace.stores)
        if (
            os.path.isdir(path)
            and not is_loaded
            and not any(paths.within(path, target) for target in workspace.targets)
        ):
            workspace.load_stores_at(path)


def stores_of_all_projects(workspace: Workspace, folder: str, named: str = "") -> list[Store]:
    """The stores in reach, and the memory that agents keep of every project."""
    if named:
        raise Refusal("invalid-argument", "Give either --store or --all-projects.")
    reach_everything(workspace, folder)
    workspace.load_own_memories(all_own_memories(workspace.host))
    return workspace.stores


def named_store(workspace: Workspace, folder: str, written: str) -> Store:
    """The store with this path or name. A name is that of a declared store, a base or alias, or a scope by tier."""
    if os.path.exists(path := located(folder, written)):
        workspace.load_named(path)
        if not stores_at(workspace, path) and not _by_name(workspace, folder, written):
            workspace.load_stores_at(path, named=True)
        if found := stores_at(workspace, path):
            return single_store(workspace, folder, found)
    if found := _by_name(workspace, folder, written):
        return single_store(workspace, folder, found)
    if not workspace.stores:
        raise Refusal("not-found", f"There is no store {written!r}.", Remedy("create one", command="init"))
    raise Refusal("not-found", f"There is no store {written!r}. Use one of {_choices(folder, workspace.stores)}.")


def chosen_stores(workspace: Workspace, folder: str, named: str, everywhere: bool = False) -> list[Store]:
    """The store that is named, or else the nearby ones. With `everywhere`, or if none is nearby, all in reach."""
    if named:
        return [named_store(workspace, folder, named)]
    if everywhere or not nearby_stores(workspace, folder):
        reach_everything(workspace, folder)
        return workspace.stores
    return nearby_stores(workspace, folder)


def some_stores(workspace: Workspace, folder: str, named: str, everywhere: bool) -> list[Store]:
    """Like `chosen_stores`, but it refuses if there is none."""
    return chosen_stores(workspace, folder, named, everywhere) or [single_store(workspace, folder, [])]


def instructions_at(workspace: Workspace, folder: str) -> list[Store]:
    """The instruction files of the project around `folder`, but for those that lie in a store."""
    return [
        store for store in workspace.checked_stores if not store.layout.is_store and paths.within(folder, store.root)
    ]


def chosen_store(workspace: Workspace, folder: str, named: str) -> Store:
    chosen = chosen_stores(workspace, folder, named)
    return single_store(workspace, folder, chosen if named else preferred_stores(workspace, folder) or chosen)


def _by_name(workspace: Workspace, folder: str, name: str) -> list[Store]:
    reach_everything(workspace, folder)
    found = [
        store
        for store in workspace.stores
        if name == workspace.name_of(store) or (store.settings.base and name in store.settings.base.aliases)
    ]
    tiers = [store for tier in TIERS for store in found if store.layout.tier == tier]
    if len(tiers) == len(found) > 1:
        return [store for store in tiers if store.layout.tier == tiers[0].layout.tier]
    return found


def single_store(workspace: Workspace, folder: str, stores: list[Store]) -> Store:
    """The only one of `stores`. It refuses if there is none, or more than one."""
    if not stores:
        raise Refusal("not-found", "There is no memory store here.", Remedy("create one", command="init"))
    if stores[1:]:
        raise Refusal(
            "ambiguous",
            f"Several stores fit: {_choices(folder, stores)}.",
            Remedy("choose one", argument="store"),
        )
    return stores[0]


def _choices(folder: str, stores: list[Store]) -> str:
    return list_first_few([shown_store(store, folder) for store in stores], 12)


def shown_store(store: Store, folder: str) -> str:
    return shown(store.root if store.root != folder else store.layout.pages, folder)


def shown(path: str, folder: str) -> str:
    """The path to print: relative to `folder` if it is near, or else absolute."""
    is_near = paths.within(path, paths.parent(folder)) and (
        paths.within(path, folder) or not paths.within(path, claude_folder())
    )
    return paths.relative(path, folder) if is_near else path


def find_entry(
    workspace: Workspace, folder: str, written: str, store: Store | None, partial: bool = False
) -> tuple[Store, str]:
    """Like `look_up_entry`, but it refuses an entry that the caller may not be shown."""
    store, path = look_up_entry(workspace, folder, written, store, partial)
    workspace.require_visible(path, written)
    return store, path


def look_up_entry(
    workspace: Workspace, folder: str, written: str, store: Store | None, partial: bool = False
) -> tuple[Store, str]:
    """Find an entry by its path from `folder` or the store, or as a wikilink would.

    With `partial`, part of its name is enough.
    """
    if workspace.host.kind(located(folder, written)) == "file":
        return _entry_at(workspace, folder, written, store)
    stores = (
        [store] if store else nearby_stores(workspace, folder) if stores_at(workspace, folder) else workspace.stores
    )
    found = [(owner, path) for owner in stores for path in _matches(owner, written)]
    for role in ("entry", "archived"):
        if partial and not found:
            found = [(owner, path) for owner in stores for path in _partial_matches(owner, written, role)]
    if not found:
        raise Refusal("not-found", f"No entry matches {written!r}. Give its path, file name, `name` or `id`.")
    first, *others = _in_preferred_stores(found)
    if others:
        names = list_first_few([shown(path, folder) for _, path in (first, *others)], 12)
        raise Refusal("ambiguous", f"{written!r} matches {names}. Name one of them.")
    return first


def _entry_at(workspace: Workspace, folder: str, written: str, store: Store | None) -> tuple[Store, str]:
    path = located(folder, written)
    if not workspace.store_for(path):
        workspace.load_stores_at(path)
    owner = workspace.store_for(path)
    if owner is None or not owner.layout.is_store or not paths.is_markdown(path):
        remedy = Remedy("treat its folder as one", argument="store")
        raise Refusal("not-found", f"{written} is not a note in a memory store.", remedy)
    if store and owner.layout != store.layout:
        message = f"{written} is not in the store {shown(store.root, folder)}. Name an entry of that store."
        raise Refusal("invalid-argument", message)
    return owner, path


def _in_preferred_stores(found: list[tuple[Store, str]]) -> list[tuple[Store, str]]:
    """The matches in the best stores: the project's own win over auto-memory, and auto-memory over a subagent's."""
    in_project = [(store, path) for store, path in found if not store.layout.project]
    if any(store.layout.is_main for store, _ in in_project):
        return in_project
    return [pair for pair in found if pair not in in_project] or found


def _partial_matches(store: Store, written: str, role: str) -> list[str]:
    entries = (entry for entry in store.entries() if entry.role == role)
    return [e.path for e in entries if written.casefold() in f"{e.stem}\n{e.title}\n{e.summary}".casefold()]


def _matches(store: Store, written: str) -> list[str]:
    origin, written = paths.join(store.root, "_"), written.replace(os.sep, "/")
    found = resolve_name(store, origin, written).targets
    if not found and store.layout.sources:
        sources = (path for path in store.files_like(paths.stem(written)) if paths.within(path, store.layout.sources))
        found = tuple(
            path
            for path in sources
            if paths.without_markdown_suffix(path).endswith("/" + paths.without_markdown_suffix(written))
        )
    return [path for path in found if path in store.files and paths.is_markdown(path)]


def shown_from_home(path: str, folder: str) -> str:
    """As `shown`, but a file of the user's own starts with `~`."""
    home = home_folder()
    is_own = paths.within(path, home) and not paths.within(path, folder)
    return "~" + path[len(home) :] if is_own else shown(path, folder)

"""Which store takes a new memory when the user names none, or names a base with a path."""

import os

from memls.agents.claude_memory import auto_memory
from memls.compare.similarity import best_described
from memls.engine.workspace.selection import named_store, preferred_stores, reach_everything, single_store
from memls.engine.workspace.workspace import Workspace
from memls.store.store import Store
from memls.system.folders import located
from memls.text import paths


def store_and_node(workspace: Workspace, folder: str, written: str) -> tuple[Store, str]:
    """The store that `written` names, and the node in it if it has the form `base/node`."""
    name, _, node = written.replace(os.sep, "/").partition("/")
    if node:
        reach_everything(workspace, folder)
        for store in workspace.stores:
            base = store.settings.base
            if base and name in (base.name, *base.aliases) and located(folder, written) != base.root:
                if not os.path.isdir(located(folder, written)) or store.owns(located(folder, written)):
                    return store, node
    return named_store(workspace, folder, written), ""


def _first_auto_memory(workspace: Workspace, folder: str) -> list[Store]:
    """Auto-memory that holds no note yet, where Claude Code has been used in this project."""
    memory = auto_memory(workspace.host, folder)
    is_in_use = memory.is_enabled and os.path.isdir(paths.parent(memory.folder))
    if not is_in_use or workspace.store_for(folder) or workspace.discovery.bases:
        return []
    return [workspace.add_planned_store(workspace.discovery.auto_memory_layout(memory.folder))]


def route(workspace: Workspace, folder: str, text: str) -> Store:
    """The store for a new memory: a base whose description fits, or else the one around `folder`, or the only one."""
    here = preferred_stores(workspace, folder)
    if not any(store.layout.is_main for store in here):
        here = _first_auto_memory(workspace, folder) or here
    if here and not any(store.settings.base for store in here):
        return single_store(workspace, folder, here)
    for root in list(workspace.discovery.bases):
        workspace.load_stores_at(root)
    bases = {store: base.description for store in workspace.stores if (base := store.settings.base)}
    here = preferred_stores(workspace, folder)
    around = workspace.store_for(folder)
    return (
        best_described(text, bases) or around or single_store(workspace, folder, list(dict.fromkeys((*here, *bases))))
    )

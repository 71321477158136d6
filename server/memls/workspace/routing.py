"""Which store takes a new memory when the user names none, or names a base with a path."""

import os

from memls.store.similarity import best_described
from memls.store.store import Store
from memls.workspace.selection import located, named_store, nearby, only, reach_everything
from memls.workspace.workspace import Workspace


def store_and_node(workspace: Workspace, folder: str, written: str) -> tuple[Store, str]:
    """`name/path` is a base and a node in it."""
    name, _, node = written.replace(os.sep, "/").partition("/")
    if node:
        reach_everything(workspace, folder)
        for store in workspace.stores:
            base = store.settings.base
            if base and name in (base.name, *base.aliases) and located(folder, written) != base.root:
                if not os.path.isdir(located(folder, written)) or store.owns(located(folder, written)):
                    return store, node
    return named_store(workspace, folder, written), ""


def route(workspace: Workspace, folder: str, text: str) -> Store:
    """A base whose description clearly fits, else the store one is in, else the only one."""
    here = nearby(workspace, folder)
    if here and not any(store.settings.base for store in here):
        return only(workspace, folder, here)
    for root in list(workspace.discovery.bases):
        workspace.reach(root)
    bases = {store: base.description for store in workspace.stores if (base := store.settings.base)}
    here = nearby(workspace, folder)
    around = workspace.store_for(folder)
    return best_described(text, bases) or around or only(workspace, folder, list(dict.fromkeys((*here, *bases))))

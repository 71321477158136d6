"""The read-only commands, as JSON values."""

from collections.abc import Callable
from datetime import UTC, datetime

from memls.disk.host import signature
from memls.queries.overview import index_text, overview
from memls.store.store import Store
from memls.text.dates import timestamp
from memls.workspace.arguments import Arguments
from memls.workspace.selection import named_store, nearby, only, reach_everything
from memls.workspace.workspace import Workspace


def _described(workspace: Workspace, store: Store) -> dict[str, object]:
    written = max((found[0] for path in store.files if (found := signature(path))), default=None)
    last_write = timestamp(datetime.fromtimestamp(written / 1e9, UTC)) if written else None
    return overview(store, workspace.name_of(store)) | {"last_write": last_write}


def chosen_stores(workspace: Workspace, folder: str, arguments: Arguments) -> list[Store]:
    """The one that `store` names, or with `all` every store in reach, or else those here."""
    written, everywhere = arguments.text("store"), arguments.flag("all")
    if written:
        return [named_store(workspace, folder, written)]
    if everywhere or not nearby(workspace, folder):
        reach_everything(workspace, folder)
        return workspace.stores
    return nearby(workspace, folder)


def stores(workspace: Workspace, folder: str, arguments: Arguments) -> object:
    arguments.finish()
    reach_everything(workspace, folder)
    return [_described(workspace, store) for store in workspace.stores]


def read(workspace: Workspace, folder: str, arguments: Arguments) -> object:
    store = only(workspace, folder, chosen_stores(workspace, folder, arguments))
    arguments.finish()
    return _described(workspace, store) | {"text": index_text(store)}


QUERIES: dict[str, Callable[[Workspace, str, Arguments], object]] = {"stores": stores, "read": read}

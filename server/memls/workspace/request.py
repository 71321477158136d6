"""One command's arguments, and the store and entries that they name."""

import getpass
from typing import Any

from memls.model.source import Source
from memls.operations.operation import Operation
from memls.store.store import Store
from memls.workspace.arguments import Arguments
from memls.workspace.pending import Pending
from memls.workspace.routing import store_and_node
from memls.workspace.selection import find_entry, named_store, nearby, only, preferred
from memls.workspace.workspace import Workspace


class Request:
    def __init__(self, workspace: Workspace, folder: str, arguments: Arguments, fetched: tuple[Source, ...]) -> None:
        self.workspace = workspace
        self.folder = folder
        self.arguments = arguments
        self.fetched = fetched
        self.store: Store | None = None
        self.node = ""
        """The rest of a `--store name/path`."""
        if written := arguments.text("store"):
            if arguments.command in ("remember", "ingest"):
                self.store, self.node = store_and_node(workspace, folder, written)
            else:
                self.store = named_store(workspace, folder, written)

    def entries(self, kind: type[Operation]) -> dict[str, str]:
        """The absolute paths of the entries that the arguments name. They also settle the store."""
        found = {}
        for key in kind.entry_fields:
            if written := self.arguments.text(key):
                self.store, found[key] = find_entry(
                    self.workspace, self.folder, written, self.store, kind.matches_partly
                )
        return found

    def nearby(self) -> list[Store]:
        return nearby(self.workspace, self.folder)

    def preferred(self) -> list[Store]:
        return preferred(self.workspace, self.folder)

    def wiki(self) -> Store | None:
        wikis = [store for store in self.nearby() if store.layout.has_trust]
        return only(self.workspace, self.folder, wikis) if wikis else None

    def pending(self, kind: type[Operation], **known: Any) -> Pending:
        entries = self.entries(kind)
        operation = self.arguments.build(kind, folder=self.folder, **entries, **known)
        return Pending.of(self.workspace, self.store or only(self.workspace, self.folder, self.preferred()), operation)


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"

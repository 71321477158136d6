"""From a command's name and arguments to an operation on one store. Sources are read and fetched here."""

import getpass
from collections.abc import Callable, Mapping
from typing import Any

from memls.disk.config import NAME as CONFIG_NAME
from memls.disk.discover import home_folder
from memls.layouts import LAYOUTS
from memls.layouts.scope import TIERS, scope_folder
from memls.layouts.wiki import Wiki
from memls.model.errors import Refusal
from memls.model.source import Source
from memls.operations.archive import Archive
from memls.operations.compile import Compile
from memls.operations.ingest import Ingest
from memls.operations.init import Init
from memls.operations.operation import Operation
from memls.operations.quarantine import Quarantine
from memls.operations.review import Review
from memls.operations.supersede import Supersede
from memls.store.store import Store
from memls.text import paths
from memls.workspace.arguments import Arguments
from memls.workspace.pending import Pending
from memls.workspace.selection import find_entry, located, named_store, only, project_of, stores_at
from memls.workspace.workspace import Workspace

Progress = Callable[[int, int, str], None]


class Request:
    def __init__(self, workspace: Workspace, folder: str, arguments: Arguments, fetched: tuple[Source, ...]) -> None:
        self.workspace = workspace
        self.folder = folder
        self.arguments = arguments
        self.fetched = fetched
        written = arguments.text("store")
        self.store = named_store(workspace, folder, written) if written else None

    def entries(self, kind: type[Operation], partial: bool = False) -> dict[str, str]:
        """The absolute paths of the entries that the arguments name. They also settle the store."""
        found = {}
        for key in kind.entry_fields:
            if written := self.arguments.text(key):
                self.store, found[key] = find_entry(self.workspace, self.folder, written, self.store, partial)
        return found

    def nearby(self) -> list[Store]:
        return stores_at(self.workspace, self.folder) or stores_at(
            self.workspace, project_of(self.workspace, self.folder)
        )

    def pending(self, kind: type[Operation], **known: Any) -> Pending:
        entries = self.entries(kind)
        operation = self.arguments.build(kind, folder=self.folder, **entries, **known)
        return Pending.of(self.workspace, self.store or only(self.workspace, self.folder, self.nearby()), operation)


def _ingest(request: Request) -> Pending:
    workspace = request.workspace
    if request.store is None and not request.arguments.peek("into"):
        nearby = request.nearby()
        if wikis := [store for store in nearby if store.layout.has_trust]:
            request.store = only(workspace, request.folder, wikis)
        elif not nearby:
            root = paths.join(project_of(workspace, request.folder), "llmmem")
            request.store = workspace.expect(Wiki.at(workspace.host, root))
    return request.pending(
        Ingest, sources=request.fetched, collector=request.arguments.text("collector") or user_name()
    )


def _init(request: Request) -> Pending:
    workspace, arguments = request.workspace, request.arguments
    name, written, scope, tier = (arguments.text(key) for key in ("layout", "path", "scope", "tier"))
    project = project_of(workspace, request.folder)
    name = name or ("scope" if scope else "")
    if name not in LAYOUTS or (tier and tier not in TIERS):
        raise Refusal(f"Choose a layout ({', '.join(LAYOUTS)}) and, for a scope, a tier ({', '.join(TIERS)}).")
    if bool(written) == bool(scope) or ((scope or tier) and (name != "scope" or written)):
        raise Refusal("Give either a folder, or `--layout scope --scope NAME` with an optional --tier.")
    root = scope_folder(scope, tier or "home", project, home_folder()) if scope else located(request.folder, written)
    if name == "scope":
        scope_folder(paths.name(root), "home", project, project)
    if workspace.host.kind(root) == "file":
        raise Refusal(f"{written} is a file. Name a folder.")
    workspace.reach(root)
    request.store = next(
        (s for s in workspace.stores if root in (s.root, s.layout.pages)), None
    ) or workspace.store_for(root)
    if request.store and (
        request.store.layout.name != name or root not in (request.store.root, request.store.layout.pages)
    ):
        raise Refusal(
            f"{written or scope} is already part of a {request.store.layout.name} store. Choose another folder."
        )
    if request.store:
        return request.pending(Init, config="")
    request.store = workspace.expect(layout := LAYOUTS[name].at(workspace.host, root))
    holder = project if paths.within(root, project) else root
    return request.pending(Init, config="" if layout.recognisable() else paths.join(holder, CONFIG_NAME))


def _simple(kind: type[Operation]) -> Callable[[Request], Pending]:
    return lambda request: request.pending(kind)


COMMANDS: dict[str, Callable[[Request], Pending]] = {
    "init": _init,
    "ingest": _ingest,
    **{kind.name: _simple(kind) for kind in (Compile, Review, Quarantine, Supersede, Archive)},
}


def fetch(arguments: Arguments, folder: str, progress: Progress | None = None) -> tuple[Source, ...]:
    """Read what an ingest names. It touches no store, so a server can run it off its main thread."""
    if arguments.command != "ingest":
        return ()
    from memls.disk.sources import read_source

    named, text, origin = arguments.texts("sources"), arguments.text("text"), arguments.text("origin")
    sources = []
    for number, written in enumerate(named):
        if progress:
            progress(number, len(named), written)
        sources.append(read_source(written, folder))
    if text.strip():
        sources.append(Source(text, origin or "pasted text"))
    if not sources:
        raise Refusal("There is nothing to ingest. Give a file, a URL or some text.")
    return tuple(sources)


def prepare(
    workspace: Workspace, folder: str, arguments: Arguments, fetched: tuple[Source, ...] | None = None
) -> Pending:
    fetched = fetch(arguments, folder) if fetched is None else fetched
    workspace.forget_expected()
    return COMMANDS[arguments.command](Request(workspace, folder, arguments, fetched))


def request(workspace: Workspace, folder: str, command: str, given: Mapping[str, Any]) -> Pending:
    return prepare(workspace, folder, Arguments(command, given))


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"

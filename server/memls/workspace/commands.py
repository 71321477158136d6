"""From a command's name and arguments to an operation on one store."""

import os
from collections.abc import Callable

from memls.disk.finding.config import NAME as CONFIG_NAME
from memls.disk.finding.discover import BASES_NAME, home_folder, project_of
from memls.disk.writing.commit import recover
from memls.disk.writing.journal import last_roots, undo_plan
from memls.layouts import LAYOUTS
from memls.layouts.scope import TIERS, scope_folder
from memls.model.errors import Refusal
from memls.model.source import Source
from memls.operations.adopt import Adopt
from memls.operations.archive import Archive
from memls.operations.archive_answer import ArchiveAnswer
from memls.operations.consolidate import Consolidate
from memls.operations.forget import Forget
from memls.operations.init import Init
from memls.operations.merge import Merge
from memls.operations.move import Move
from memls.operations.operation import Operation
from memls.operations.promote import Promote
from memls.operations.quarantine import Quarantine
from memls.operations.remember import Remember
from memls.operations.review import Review
from memls.operations.supersede import Supersede
from memls.text import paths
from memls.text.prose import unportable
from memls.workspace.arguments import Arguments
from memls.workspace.intake import fetch, prepare_compile, prepare_ingest
from memls.workspace.pending import Pending
from memls.workspace.request import Request, user_name
from memls.workspace.routing import route
from memls.workspace.selection import find_entry, located, named_store, stores_at
from memls.workspace.workspace import Workspace

__all__ = ["COMMANDS", "fetch", "prepare", "user_name"]


def _init(request: Request) -> Pending:
    workspace, arguments = request.workspace, request.arguments
    name, written, scope, tier = (arguments.text(key) for key in ("layout", "path", "scope", "tier"))
    project = project_of(workspace.host, request.folder)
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
    new_folders = (path for path in paths.ancestors(root) if not os.path.lexists(path))
    for part in map(paths.name, new_folders):
        if part and (reason := unportable(part)):
            raise Refusal(f"{part} {reason}. Choose another name.")
    workspace.reach(root)
    request.store = next(
        (s for s in workspace.stores if root in (s.root, s.layout.pages)), None
    ) or workspace.store_for(root)
    found = request.store.layout if request.store else None
    if found and (found.name != name or root not in (found.root, found.pages)):
        raise Refusal(f"{written or scope} is already part of {found.a_store}. Choose another folder.")
    if request.store:
        return request.pending(Init, config="")
    request.store = workspace.expect(layout := LAYOUTS[name].at(workspace.host, root))
    holder = project if paths.within(root, project) else root
    config = paths.join(holder, BASES_NAME if name == "base" else CONFIG_NAME)
    return request.pending(Init, config="" if layout.recognisable() else config)


def _archive_answer(request: Request) -> Pending:
    request.store = request.store or request.wiki()
    return request.pending(ArchiveAnswer)


def _remember(request: Request) -> Pending:
    arguments = request.arguments
    if not (request.store or arguments.peek("update") or arguments.peek("supersedes")):
        request.store = route(request.workspace, request.folder, f"{arguments.peek('title')} {arguments.peek('text')}")
    return request.pending(Remember, node=arguments.text("node") or request.node)


def _promote(request: Request) -> Pending:
    if not (written := request.arguments.text("to")):
        raise Refusal("promote needs `to`. Name the wider store.")
    return request.pending(Promote, to=named_store(request.workspace, request.folder, written))


def _move(request: Request) -> Pending:
    workspace, folder = request.workspace, request.folder
    old, new = request.arguments.text("old"), request.arguments.text("new")
    if not old or not new:
        raise Refusal("move needs `old` and `new`. Give both.")
    source = located(folder, old)
    if workspace.host.kind(source):
        workspace.reach(source)
        request.store = workspace.store_for(source)
        if request.store is None:
            raise Refusal(f"{old} is not in a memory store. Move it yourself.")
    else:
        request.store, source = find_entry(workspace, folder, old, request.store)
    target = located(folder, new)
    if target == source and (name := os.path.basename(new)).casefold() == paths.name(source).casefold():
        target = paths.join(paths.parent(source), name)  # A change of case alone, on a disk that ignores it.
    if new.endswith(("/", "\\")) or workspace.host.kind(target) == "folder":
        target = paths.join(target, paths.name(source))
    elif paths.is_markdown(source) and "." not in paths.name(target):
        target += ".md"
    return request.pending(Move, old=source, new=target)


def _undo(request: Request) -> Pending:
    """With no store named, the latest operation on any store here."""
    request.arguments.finish()
    stores = [request.store] if request.store else request.nearby()
    recover(store.root for store in stores)
    roots = last_roots(store.root for store in stores)
    if roots is None:
        raise Refusal("There is nothing to undo here. Name a store with --store, or use version control.")
    store = next((store for store in stores if store.root in roots), stores[0])
    return Pending(request.workspace, store.layout, lambda store, now: undo_plan(roots[0]), is_versioned=True)


def _simple(kind: type[Operation]) -> Callable[[Request], Pending]:
    return lambda request: request.pending(kind)


COMMANDS: dict[str, Callable[[Request], Pending]] = {
    "init": _init,
    "ingest": prepare_ingest,
    "compile": prepare_compile,
    "archive-answer": _archive_answer,
    "remember": _remember,
    "promote": _promote,
    "move": _move,
    "undo": _undo,
    **{
        kind.name: _simple(kind) for kind in (Review, Quarantine, Supersede, Archive, Forget, Adopt, Merge, Consolidate)
    },
}


def prepare(
    workspace: Workspace, folder: str, arguments: Arguments, fetched: tuple[Source, ...] | None = None
) -> Pending:
    fetched = fetch(arguments, folder) if fetched is None else fetched
    workspace.forget_expected()
    # An editor may have opened a folder below the project's stores.
    if not stores_at(workspace, folder):
        workspace.reach(project_of(workspace.host, folder))
    if folder not in workspace.working_folders:
        workspace.working_folders.append(folder)
        workspace.discover()
    return COMMANDS[arguments.command](Request(workspace, folder, arguments, fetched))

"""From a command's name and arguments to an operation on one store. Sources are read and fetched here."""

import getpass
from collections.abc import Callable, Mapping
from typing import Any

from memls.disk.commit import recover
from memls.disk.config import NAME as CONFIG_NAME
from memls.disk.discover import home_folder
from memls.disk.journal import last_roots, undo_plan
from memls.disk.mem_yaml import NAME as BASES_NAME
from memls.disk.writer import Writer
from memls.layouts import LAYOUTS
from memls.layouts.scope import TIERS, scope_folder
from memls.layouts.wiki import Wiki
from memls.model.errors import Refusal
from memls.model.source import Prose, Source
from memls.operations.adopt import Adopt
from memls.operations.archive import Archive
from memls.operations.archive_answer import ArchiveAnswer
from memls.operations.compile import Compile
from memls.operations.consolidate import Consolidate
from memls.operations.forget import Forget
from memls.operations.ingest import Ingest
from memls.operations.init import Init
from memls.operations.merge import Merge
from memls.operations.move import Move
from memls.operations.operation import Operation
from memls.operations.promote import Promote
from memls.operations.quarantine import Quarantine
from memls.operations.remember import Remember
from memls.operations.review import Review
from memls.operations.supersede import Supersede
from memls.queries.passages import is_withheld, sanitised
from memls.store.store import Store
from memls.text import paths
from memls.workspace.arguments import Arguments
from memls.workspace.commission import commission_article
from memls.workspace.pending import Pending
from memls.workspace.routing import route, store_and_node
from memls.workspace.selection import find_entry, located, named_store, nearby, only, project_of
from memls.workspace.workspace import Workspace

Progress = Callable[[int, int, str], None]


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

    def pending(self, kind: type[Operation], **known: Any) -> Pending:
        entries = self.entries(kind)
        operation = self.arguments.build(kind, folder=self.folder, **entries, **known)
        return Pending.of(self.workspace, self.store or only(self.workspace, self.folder, self.nearby()), operation)


def _wiki_here(request: Request) -> Store | None:
    wikis = [store for store in request.nearby() if store.layout.has_trust]
    return only(request.workspace, request.folder, wikis) if wikis else None


def _ingest(request: Request) -> Pending:
    workspace = request.workspace
    if request.store is None and not request.arguments.peek("into"):
        request.store = _wiki_here(request)
        if not request.nearby():
            root = paths.join(project_of(workspace, request.folder), "llmmem")
            request.store = workspace.expect(Wiki.at(workspace.host, root))
    arguments, written = request.arguments, dict[str, Prose]()
    writer, into = _writer(request), arguments.peek("into")
    pending = request.pending(
        Ingest,
        node=arguments.text("node") or request.node,
        sources=request.fetched,
        collector=arguments.text("collector") or user_name(),
        written=written,
    )
    if writer and pending.layout.has_trust:
        _commission(request, pending, writer, {source.text: source.text for source in request.fetched}, into, written)
    return pending


def _compile(request: Request) -> Pending:
    writer, raw, into = _writer(request), request.arguments.peek("raw"), request.arguments.peek("into")
    written: dict[str, Prose] = {}
    pending = request.pending(Compile, written=written)
    source = pending.store.entry(path := find_entry(request.workspace, request.folder, raw, pending.store)[1])
    if writer and source.role == "source" and source.facts.trust != "quarantined":
        _commission(request, pending, writer, {path: source.body}, into, written)
    return pending


def _writer(request: Request) -> Writer | None:
    own, is_declined = request.workspace.discovery.user, request.arguments.flag("no_writer")
    return (
        Writer(own.writer, own.writer_timeout)
        if own.writer and not is_declined and not request.arguments.peek("body")
        else None
    )


def _commission(
    request: Request, pending: Pending, writer: Writer, texts: dict[str, str], into: str, written: dict[str, Prose]
) -> None:
    """A request that would be refused or change nothing costs no call of the model."""
    store = pending.store
    article = store.entry(find_entry(request.workspace, request.folder, into, store)[1]) if into else None
    if (pending.plan().steps or request.arguments.command == "compile") and not (
        article and is_withheld(store, article)
    ):
        known = sanitised(article)[article.body_start :] if article else ""
        pending.commission = lambda: written.update(
            (key, prose) for key, text in texts.items() if (prose := commission_article(writer, text, known))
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
    found = request.store.layout if request.store else None
    if found and (found.name != name or root not in (found.root, found.pages)):
        raise Refusal(f"{written or scope} is already part of a {found.name} store. Choose another folder.")
    if request.store:
        return request.pending(Init, config="")
    request.store = workspace.expect(layout := LAYOUTS[name].at(workspace.host, root))
    holder = project if paths.within(root, project) else root
    config = paths.join(holder, BASES_NAME if name == "base" else CONFIG_NAME)
    return request.pending(Init, config="" if layout.recognisable() else config)


def _archive_answer(request: Request) -> Pending:
    request.store = request.store or _wiki_here(request)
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
    "ingest": _ingest,
    "compile": _compile,
    "archive-answer": _archive_answer,
    "remember": _remember,
    "promote": _promote,
    "move": _move,
    "undo": _undo,
    **{
        kind.name: _simple(kind) for kind in (Review, Quarantine, Supersede, Archive, Forget, Adopt, Merge, Consolidate)
    },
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

"""Ingest and compile: reading the sources, and deciding what the user's writer is asked for."""

from collections.abc import Callable
from typing import Any, cast

from memls.disk.fetching.writer import Writer
from memls.disk.finding.discover import project_of
from memls.layouts.wiki import Wiki
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.source import Prose, Source
from memls.operations.compile import Compile, Compiled
from memls.operations.ingest import Ingest
from memls.operations.prose import drafted
from memls.queries.passages import sanitised
from memls.store.lineage import is_withheld
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import to_lf
from memls.workspace.arguments import Arguments
from memls.workspace.commission import commission_article
from memls.workspace.pending import Pending
from memls.workspace.request import Request, user_name
from memls.workspace.selection import in_project, only

Progress = Callable[[int, int, str], None]


def fetch(arguments: Arguments, folder: str, progress: Progress | None = None) -> tuple[Source, ...]:
    """Read what an ingest names. It touches no store, so a server can run it off its main thread."""
    if arguments.command != "ingest":
        return ()
    from memls.disk.fetching.sources import read_source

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


def prepare_ingest(request: Request) -> Pending:
    workspace, arguments = request.workspace, request.arguments
    if request.store is None and not arguments.peek("into"):
        request.store = request.wiki()
        if request.store is None:
            takers = [
                each for each in in_project(workspace, request.folder) if each.layout.is_main or each.layout.index
            ]
            own = [store for store in takers if store.layout.is_main] or takers
            request.store = only(workspace, request.folder, own) if own else None
        if request.store is None:
            root = paths.join(project_of(workspace.host, request.folder), "llmmem")
            request.store = workspace.expect(Wiki.at(workspace.host, root))
    writer = _writer(request)
    written: dict[str, Prose] = {}
    pending = request.pending(
        Ingest,
        node=arguments.text("node") or request.node,
        sources=request.fetched,
        collector=arguments.text("collector") or user_name(),
        written=written,
    )
    if writer and pending.layout.has_trust:
        # A plan without prose shows which sources would be refused, quarantined or known. No model reads those.
        plan = pending.plan()
        jobs = {
            source.text: (source.text, _prose_of(pending.store, each.article))
            for source, each in zip(request.fetched, _compiled(plan), strict=True)
            if each.article in plan.paths and _is_open(pending.store, each.article)
        }
        _commission(pending, writer, jobs, written)
    return pending


def prepare_compile(request: Request) -> Pending:
    writer = _writer(request)
    written: dict[str, Prose] = {}
    pending = request.pending(Compile, written=written)
    if writer:
        store, plan = pending.store, pending.plan()
        (each,) = _compiled(plan)
        source, known = store.entry(each.source), _prose_of(store, each.article)
        own_draft = drafted(source.body)
        if (plan.steps or own_draft in known) and _is_open(store, each.article):
            rest = known.replace(own_draft, "").replace("## Overview", "").strip()
            _commission(pending, writer, {source.path: (sanitised(source)[source.prose_start :], rest)}, written)
    return pending


def _writer(request: Request) -> Writer | None:
    own = request.workspace.discovery.user
    if request.arguments.flag("no_writer") or request.arguments.peek("body") or not own.writer:
        return None
    return Writer(own.writer, own.writer_timeout)


def _compiled(plan: Plan) -> list[Compiled]:
    return [Compiled(**each) for each in cast(list[dict[str, Any]], plan.result["sources"])]


def _is_open(store: Store, article: str | None) -> bool:
    """A quarantined source has no article, and one that rests on a quarantine is kept from the model."""
    return article is not None and not (article in store.files and is_withheld(store, store.entry(article)))


def _prose_of(store: Store, article: str | None) -> str:
    if article is None or article not in store.files:
        return ""
    entry = store.entry(article)
    return to_lf(sanitised(entry)[entry.prose_start :])


def _commission(pending: Pending, writer: Writer, jobs: dict[str, tuple[str, str]], written: dict[str, Prose]) -> None:
    """Each job is a source's text and that of the article it joins. Its answer goes into `written`, by the same key."""

    def ask() -> None:
        for key, (source, article) in jobs.items():
            if prose := commission_article(writer, source, article):
                written[key] = prose

    pending.commission = ask if jobs else None

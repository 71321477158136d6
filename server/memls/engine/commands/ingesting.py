"""Ingest and compile: reading the sources, and deciding what the user's writer is asked for."""

import getpass
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from memls.discovery.stores import project_of
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.preparing import only_wiki, prepare_operation
from memls.engine.commands.query import Call
from memls.engine.dialogue import FetchProgress
from memls.engine.workspace.routing import store_and_node
from memls.engine.workspace.selection import in_project, single_store
from memls.ingest.folders import Documents, documents_in, origin_of
from memls.ingest.wiki_guide import guide_to
from memls.ingest.writer import Writer
from memls.ingest.writer_prompts import Job, ask_for_article
from memls.layouts.wiki import Wiki
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.results import CompiledSource, OpenField
from memls.model.source import Prose, Source
from memls.operations.archive_answer import ArchiveAnswer
from memls.operations.base.command import Command
from memls.operations.compile import Compile
from memls.operations.ingest import Ingest
from memls.operations.wiki.drafts import draft_in
from memls.safety.secrets import mask_secrets
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import to_lf
from memls.text.prose import without_controls
from memls.trust.lineage import is_withheld
from memls.trust.view import sanitised


def fetch(request: Ingest, read: Callable[[str], Source], progress: FetchProgress | None, folder: str = "") -> Ingest:
    """Read the sources that the request names. This touches no store, so it can run on another thread.

    With the working `folder`, a source may be a folder, which stands for the documents in it.
    """
    listings = [documents_in(written, folder) if folder else Documents([written]) for written in request.sources]
    named = [name for listing in listings for name in listing.names]
    sources: list[Source] = []
    passed_over: list[str] = []
    for number, written in enumerate(named):
        if progress:
            progress(number, len(named), mask_secrets(written))
        try:
            sources.append(read(written))
        except Refusal as refusal:
            if written in request.sources or len(passed_over) + 1 == len(named):
                raise
            passed_over.append(str(refusal))
    if request.text.strip():
        sources.append(Source(request.text, request.origin or "pasted text"))
    if not sources:
        raise Refusal("missing-argument", "There is nothing to ingest. Give a file, a URL or some text.")
    notes = [note for listing in listings for note in listing.notes] + [f"Passed over: {why}" for why in passed_over]
    return replace(request, fetched=tuple(sources), folder_notes=tuple(notes))


def fields_left_out(request: Command, prepared: Prepared) -> list[OpenField]:
    """The fields that a new page would lack. There are none for several pages, which one answer would not fit."""
    if not isinstance(request, Ingest | Compile | ArchiveAnswer):
        return []
    result = prepared.plan().result
    is_one_page = "path" in result or len(result.get("sources", ())) == 1
    return result.get("left_out", []) if is_one_page else []


def with_fields(request: Command, fields: list[str]) -> Command:
    """The request, with the values that the user has given for the fields that were left out."""
    assert isinstance(request, Ingest | Compile | ArchiveAnswer)
    return replace(request, fields=(*request.fields, *map(without_controls, fields)))


def prepare_ingest(call: Call, request: Ingest) -> Prepared:
    store, node = store_and_node(call.workspace, call.folder, request.store) if request.store else (None, "")
    written: dict[str, Prose] = {}
    request = replace(request, node=request.node or node, collector=request.collector or user_name(), written=written)
    request = replace(request, replace=request.replace or bool(request.section))
    store = prepare_operation(call, request, store or (None if request.into else _default_store(call))).store
    request = replace(request, fetched=tuple(_with_origin(source, store, call.folder) for source in request.fetched))
    prepared = prepare_operation(call, request, store)
    if (writer := _writer(call, request)) and prepared.layout.is_wiki:
        # A plan without prose shows which sources would be refused, quarantined or known. No model reads those.
        plan = prepare_operation(call, replace(request, replace=False, revise=False, section=""), prepared.store).plan()
        jobs = {
            source.text: _job(
                prepared.store,
                request,
                source.text,
                compiled,
                _prose_of(prepared.store, compiled["article"] if request.into else None),
            )
            for source, compiled in zip(request.fetched, compiled_sources(plan), strict=True)
            if (request.replace or compiled["article"] in plan.paths) and _is_open(prepared.store, compiled["article"])
        }
        prepared.writer_task = partial(_ask_writer, writer, jobs, written) if jobs else None
    return prepared


def _with_origin(source: Source, store: Store, working_folder: str) -> Source:
    """Name a file from the store's project, so that it is the same source from any working folder, and no other is."""
    project = store.project or (working_folder if paths.within(store.root, working_folder) else store.root)
    return replace(source, uri=origin_of(source.file, project)) if source.file else source


def _job(store: Store, request: Ingest | Compile, source: str, compiled: CompiledSource, article: str) -> Job:
    related = (path for path in compiled["related"] if request.revise and _is_open(store, path))
    pages = tuple((path, _prose_of(store, path)) for path in related)
    return Job(source, article, request.replace, pages, request.section, guide_to(store, source, compiled["article"]))


def _default_store(call: Call) -> Store:
    """The only wiki, or else the only store that takes notes, or else a new wiki."""
    workspace, folder = call.workspace, call.folder
    if wiki := only_wiki(call):
        return wiki
    stores = in_project(workspace, folder)
    if takers := [store for store in stores if store.layout.is_main] or [
        store for store in stores if store.layout.index
    ]:
        return single_store(workspace, folder, takers)
    root = paths.join(project_of(workspace.host, folder), Wiki.usual_folder)
    return workspace.add_planned_store(Wiki.at(workspace.host, root))


def prepare_compile(call: Call, request: Compile) -> Prepared:
    written: dict[str, Prose] = {}
    request = replace(request, replace=request.replace or bool(request.section))
    prepared = prepare_operation(call, replace(request, written=written))
    if writer := _writer(call, request):
        without_prose = replace(request, replace=False, revise=False, section="")
        store, plan = prepared.store, prepare_operation(call, without_prose).plan()
        (compiled,) = compiled_sources(plan)
        source, known = store.entry(compiled["source"]), _prose_of(store, compiled["article"])
        own_draft = draft_in(known, source.body)
        if (plan.steps or own_draft or request.replace) and _is_open(store, compiled["article"]):
            rest = known if request.replace else known.replace(own_draft, "").replace("## Overview", "").strip()
            jobs = {source.path: _job(store, request, sanitised(source)[source.prose_start :], compiled, rest)}
            prepared.writer_task = partial(_ask_writer, writer, jobs, written)
    return prepared


def _writer(call: Call, request: Ingest | Compile) -> Writer | None:
    """The user's writer, if this request should use it. An agent writes its own prose."""
    own = call.workspace.discovery.user
    if request.no_writer or request.body or call.caller == "agent" or not own.writer:
        return None
    return Writer(own.writer, own.writer_timeout, call.folder)


def compiled_sources(plan: Plan) -> list[CompiledSource]:
    return [source for source in plan.result["sources"] if not isinstance(source, str)]


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def _is_open(store: Store, article: str | None) -> bool:
    """Whether the writer may see this article.

    A quarantined source has no article, and a withheld article is kept from the model.
    """
    return article is not None and not (article in store.files and is_withheld(store, store.entry(article)))


def _prose_of(store: Store, article: str | None) -> str:
    if article is None or article not in store.files:
        return ""
    entry = store.entry(article)
    return to_lf(sanitised(entry)[entry.prose_start :])


def _ask_writer(writer: Writer, jobs: dict[str, Job], written: dict[str, Prose]) -> None:
    """Put the writer's prose for each job into `written`, under the job's key."""
    for key, job in jobs.items():
        if prose := ask_for_article(writer, job):
            written[key] = prose

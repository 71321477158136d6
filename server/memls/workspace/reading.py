"""The read-only commands, as JSON values."""

from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from memls.disk.folders import config_folder
from memls.disk.host import signature
from memls.model.errors import Refusal
from memls.queries.inventory import inventory, vocabulary
from memls.queries.overview import index_text, overview
from memls.store.store import Store
from memls.text.dates import timestamp
from memls.workspace.arguments import Arguments
from memls.workspace.selection import named_store, nearby, only, preferred, reach_everything
from memls.workspace.workspace import Workspace

_NOTES_PER_ANSWER = 6
GRAPH_FORMATS = ("html", "json", "mermaid", "dot")


def _described(workspace: Workspace, store: Store) -> dict[str, object]:
    written = max((found[0] for path in store.files if (found := signature(path))), default=None)
    last_write = timestamp(datetime.fromtimestamp(written / 1e9, UTC)) if written else None
    severities = Counter(finding.severity for finding in workspace.checkers[store.layout].all_findings())
    health = {"last_write": last_write, "errors": severities["error"], "warnings": severities["warning"]}
    return overview(store, workspace.name_of(store)) | health | vocabulary(store)


def chosen_stores(workspace: Workspace, folder: str, arguments: Arguments) -> list[Store]:
    """The one that `store` names, or with `all` every store in reach, or else those here."""
    written, everywhere = arguments.text("store"), arguments.flag("all")
    if written:
        return [named_store(workspace, folder, written)]
    if everywhere or not nearby(workspace, folder):
        reach_everything(workspace, folder)
        return workspace.stores
    return nearby(workspace, folder)


def chosen_store(workspace: Workspace, folder: str, arguments: Arguments) -> Store:
    is_named = bool(arguments.peek("store"))
    chosen = chosen_stores(workspace, folder, arguments)
    return only(workspace, folder, chosen if is_named else preferred(workspace, folder) or chosen)


def stores(workspace: Workspace, folder: str, arguments: Arguments) -> object:
    if arguments.flag("all"):
        reach_everything(workspace, folder)
    arguments.finish()
    return [_described(workspace, store) for store in workspace.stores]


def read(workspace: Workspace, folder: str, arguments: Arguments) -> object:
    store = chosen_store(workspace, folder, arguments)
    arguments.finish()
    return _described(workspace, store) | {"text": index_text(store)}


def entries(workspace: Workspace, folder: str, arguments: Arguments) -> object:
    chosen = chosen_stores(workspace, folder, arguments) if arguments.peek("store") else workspace.stores
    arguments.text("store")
    arguments.finish()
    return [entry for store in chosen for entry in inventory(store)]


def graph(workspace: Workspace, folder: str, arguments: Arguments) -> object:
    from memls.queries.graph import render_graph

    chosen = _shareable_stores(workspace, folder, arguments) or nearby(workspace, folder)
    form = arguments.text("format") or "html"
    arguments.finish()
    if form not in GRAPH_FORMATS:
        raise Refusal(f"{form!r} is not a graph format. Use one of {', '.join(GRAPH_FORMATS)}.")
    return {"text": render_graph(chosen, form)}


def recall(workspace: Workspace, folder: str, arguments: Arguments) -> object:
    from memls.disk.caches.search import Filters
    from memls.workspace.recall import recall

    chosen, query, most = (
        _some_stores(workspace, folder, arguments),
        arguments.text("query"),
        arguments.number("limit", 10),
    )
    filters = Filters(*(_listed(arguments.texts(key)) for key in ("type", "tag", "trust")))
    arguments.finish()
    if not query.strip():
        raise Refusal("There is nothing to look for. Give some words.")
    if unknown := next((state for state in filters.trust if state not in ("verified", "unverified")), None):
        raise Refusal(f"Recall cannot return {unknown!r} text. Filter by verified or unverified.")
    return recall(chosen, query, filters, most, workspace.now.date())


def answer(workspace: Workspace, folder: str, question: str, hits: list[dict[str, Any]]) -> str:
    """The user's writer answers from what recall found."""
    from memls.disk.fetching.writer import Writer
    from memls.queries.passages import sanitised
    from memls.workspace.commission import commission_answer

    own = workspace.discovery.user
    if not own.writer:
        raise Refusal(f"An answer needs a model. Set `writer` in {config_folder()}/config.toml.")
    if not hits:
        raise Refusal("Nothing was found to answer from. Try other words.")
    entries = [
        (hit, store.entry(hit["path"]))
        for hit in hits[:_NOTES_PER_ANSWER]
        if (store := workspace.store_for(hit["path"]))
    ]
    # An answer cites articles, and falls back on raw sources only where there are none.
    entries = [pair for pair in entries if pair[1].role != "source"] or entries
    notes = [(entry.path, hit["title"], sanitised(entry)[entry.prose_start :]) for hit, entry in entries]
    return commission_answer(Writer(own.writer, own.writer_timeout), question, notes, folder)


def export(workspace: Workspace, folder: str, arguments: Arguments) -> object:
    from memls.workspace.recall import export

    chosen = _shareable_stores(workspace, folder, arguments)
    arguments.finish()
    if not chosen:
        raise Refusal("The only store here is Claude Code's auto-memory, which is private. Pass --all to export it.")
    return list(export(chosen, workspace.now.date()))


def _shareable_stores(workspace: Workspace, folder: str, arguments: Arguments) -> list[Store]:
    """Auto-memory is private, so it is among them only when it is asked for."""
    is_asked_for = arguments.has("store") or arguments.has("all") or workspace.store_for(folder)
    return [store for store in _some_stores(workspace, folder, arguments) if is_asked_for or not store.layout.project]


def _listed(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word.strip().lower() for value in values for word in value.split(",") if word.strip())


def _some_stores(workspace: Workspace, folder: str, arguments: Arguments) -> list[Store]:
    if not (chosen := chosen_stores(workspace, folder, arguments)):
        raise Refusal(
            "There is no memory store here. Name one with --store, or start one with `memls ingest` or `memls init`."
        )
    return chosen


QUERIES: dict[str, Callable[[Workspace, str, Arguments], object]] = {
    "stores": stores,
    "read": read,
    "entries": entries,
    "graph": graph,
    "recall": recall,
    "export": export,
}

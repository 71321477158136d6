"""The query that draws stores as a graph."""

from dataclasses import dataclass
from typing import Annotated

from memls.engine.commands.query import Call, Query
from memls.engine.queries.stores import shareable_stores
from memls.engine.workspace.selection import find_entry, named_store, nearby_stores, shown
from memls.model.answers import Drawing
from memls.model.arguments import Argument
from memls.model.errors import Refusal
from memls.operations.base.arguments import Everywhere
from memls.operations.base.command import StoreName
from memls.queries.graph import FORMATS
from memls.queries.graph.model import graph_of, neighbourhood, with_words
from memls.store.store import Store


class DrawnNotes(Drawing):
    notes: list[str]
    """The path of each note in the drawing. An editor lets the page open only these."""


@dataclass(frozen=True, kw_only=True)
class DrawGraph(Query[DrawnNotes]):
    """Draw the notes with their link, source and supersede edges, by topic and coloured by health."""

    name = "graph"
    title_in_menus = "Show Graph"
    words = ("format",)

    store: StoreName = ""
    all: Everywhere = False
    format: Annotated[str, Argument("Default: by the output file's suffix, else html.", choices=tuple(FORMATS))] = ""
    around: Annotated[
        str, Argument("Only this note and its neighbours. A page opens on them.", "entry", metavar="ENTRY")
    ] = ""
    find: Annotated[
        str, Argument("Only the notes with all these words in their title, path, type or tags.", metavar="WORDS")
    ] = ""

    def run(self, call: Call) -> DrawnNotes:
        format = self.format or "html"
        stores, centre = self._stores_and_centre(call)
        # The diagrams show trust but no findings, so they need not wait for a check.
        checked = stores if format in ("html", "json") else []
        findings = (finding for store in checked for finding in call.workspace.checkers[store.layout].all_findings())
        graph = graph_of(stores, findings)
        if centre:
            if not any(node.path == centre for node in graph.nodes):
                message = f"{shown(centre, call.folder)} is not in the graph, which leaves out indexes and logs."
                raise Refusal("not-found", f"{message} Name a note.")
            graph = graph._replace(centre=centre) if format == "html" else neighbourhood(graph, centre)
        if self.find:
            graph = with_words(graph, self.find)
        return {"text": FORMATS[format](graph), "notes": [node.path for node in graph.nodes]}

    def _stores_and_centre(self, call: Call) -> tuple[list[Store], str | None]:
        if not self.around:
            return shareable_stores(call, self.store, self.all) or nearby_stores(call.workspace, call.folder), None
        named = named_store(call.workspace, call.folder, self.store) if self.store else None
        others = shareable_stores(call, self.store, self.all) if self.all else []
        owner, centre = find_entry(call.workspace, call.folder, self.around, named)
        return list(dict.fromkeys((owner, *others))), centre

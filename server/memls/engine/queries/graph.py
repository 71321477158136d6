"""The query that draws stores as a graph."""

from dataclasses import dataclass
from typing import Annotated

from memls.engine.queries.stores import shareable_stores
from memls.engine.query import Call, Query
from memls.engine.selection import nearby_stores
from memls.model.answers import Drawing
from memls.model.arguments import Argument
from memls.operations.arguments import Everywhere
from memls.operations.command import StoreName
from memls.queries.graph import FORMATS, render_graph


@dataclass(frozen=True, kw_only=True)
class Graph(Query[Drawing]):
    """Draw the entries with their link, source and supersede edges, coloured by trust."""

    name = "graph"
    title_in_menus = "Show Graph"
    words = ("format",)

    store: StoreName = ""
    all: Everywhere = False
    format: Annotated[str, Argument("Default: by the output file's suffix, else html.", choices=tuple(FORMATS))] = ""

    def run(self, call: Call) -> Drawing:
        stores = shareable_stores(call, self.store, self.all) or nearby_stores(call.workspace, call.folder)
        return {"text": render_graph(stores, self.format or "html")}

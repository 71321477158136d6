"""Stores as a graph of notes, in each format that `memls graph` writes."""

from collections.abc import Callable

from memls.model.errors import Refusal
from memls.queries.graph.diagrams import as_dot, as_mermaid
from memls.queries.graph.model import Graph, as_json, graph_of
from memls.queries.graph.page import as_html
from memls.store.store import Store

FORMATS: dict[str, Callable[[Graph], str]] = {"html": as_html, "json": as_json, "mermaid": as_mermaid, "dot": as_dot}


def render_graph(stores: list[Store], format: str) -> str:
    if format not in FORMATS:
        raise Refusal(f"There is no graph format {format!r}. Choose one of {', '.join(FORMATS)}.")
    return FORMATS[format](graph_of(stores))

"""Stores as a graph of notes, in each format that `memls graph` writes."""

from collections.abc import Callable

from memls.queries.graph.diagrams import as_dot, as_mermaid
from memls.queries.graph.model import Graph, as_json, graph_of
from memls.queries.graph.page import as_html
from memls.store.store import Store

FORMATS: dict[str, Callable[[Graph], str]] = {"html": as_html, "json": as_json, "mermaid": as_mermaid, "dot": as_dot}


def render_graph(stores: list[Store], format: str) -> str:
    return FORMATS[format](graph_of(stores))

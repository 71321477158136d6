"""Stores as a graph of notes, in each format that `memls graph` writes."""

from collections.abc import Callable

from memls.queries.graph.diagrams import as_dot, as_mermaid
from memls.queries.graph.model import Graph, as_json
from memls.queries.graph.page import as_html

FORMATS: dict[str, Callable[[Graph], str]] = {"html": as_html, "json": as_json, "mermaid": as_mermaid, "dot": as_dot}

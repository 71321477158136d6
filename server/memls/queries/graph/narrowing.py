"""The part of a graph that answers one question."""

from collections import Counter

from memls.queries.graph.model import Graph, GraphNode
from memls.text.paths import nfc


def neighbourhood(graph: Graph, centre: str) -> Graph:
    """One note, its own edges, and the notes at their other ends."""
    edges = [edge for edge in graph.edges if centre in (edge.source, edge.target)]
    near = {centre, *(edge.source for edge in edges), *(edge.target for edge in edges)}
    return Graph([node for node in graph.nodes if node.path in near], edges, centre)


def with_words(graph: Graph, query: str) -> Graph:
    """The notes that have every word of `query`, the best first. `scripts/search.js` matches and ranks alike."""
    words = nfc(query).lower().split()
    connections = Counter(path for edge in graph.edges for path in (edge.source, edge.target))

    def has_words(text: str) -> bool:
        folded = nfc(text).lower()
        return all(word in folded for word in words)

    def rank(node: GraphNode) -> tuple[bool, bool, int]:
        return not has_words(node.title), node.category != "note", -connections[node.path]

    nodes = [node for node in graph.nodes if has_words(" ".join((node.title, node.name, node.type or "", *node.tags)))]
    kept = {node.path for node in nodes}
    edges = [edge for edge in graph.edges if edge.source in kept and edge.target in kept]
    return Graph(sorted(nodes, key=rank), edges, graph.centre)

"""Which notes a graph has, and what joins them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from memls.model.entry import Entry, Facts
from memls.model.finding import Finding
from memls.queries.grouping import shelf_of
from memls.safety.secrets import mask_secrets
from memls.store.links.cited_sources import is_source_key
from memls.store.links.resolve import resolve, resolved_links
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.paths import nfc
from memls.text.prose import one_line
from memls.trust.lineage import cited

EdgeKind = Literal["link", "source", "supersede"]
Category = Literal["note", "report", "source"]


class GraphNode(NamedTuple):
    path: str
    store: str
    name: str
    title: str
    role: str
    type: str | None
    trust: str | None
    retired: str | None
    topic: str
    tags: list[str]
    category: Category
    health: str
    """The first that applies of: retired, quarantined, error, warning, unverified, verified, ok."""
    errors: int
    warnings: int


class Edge(NamedTuple):
    """An edge from a note to what it links, to what it was built from, or to its successor."""

    source: str
    target: str
    kind: EdgeKind


class Graph(NamedTuple):
    nodes: list[GraphNode]
    edges: list[Edge]
    centre: str | None = None
    """The path of the note whose neighbours were asked for."""


def graph_of(stores: list[Store], findings: Iterable[Finding] = ()) -> Graph:
    """The graph of these stores, whose notes have these findings.

    Indexes and logs are left out, because they link everything and would hide the structure.
    """
    notes = {
        entry.path: (store, entry)
        for store in stores
        for entry in store.entries()
        if entry.role in ("entry", "source", "archived")
    }
    edges = [edge for store, entry in notes.values() for edge in _edges(store, entry) if edge.target in notes]
    # "Supersedes [old]" in the successor says the same as the old note's pointer.
    echoes = {Edge(edge.target, edge.source, "link") for edge in edges if edge.kind == "supersede"}
    counts = Counter[tuple[str, str]]((finding.path, finding.severity) for finding in findings)
    nodes = [
        _node(store, entry, counts[path, "error"], counts[path, "warning"]) for path, (store, entry) in notes.items()
    ]
    return Graph(nodes, [edge for edge in edges if edge not in echoes])


def as_json(graph: Graph) -> str:
    data = {"nodes": [node._asdict() for node in graph.nodes], "edges": [edge._asdict() for edge in graph.edges]}
    return json.dumps(data | ({"centre": graph.centre} if graph.centre else {}), indent=2) + "\n"


def _node(store: Store, entry: Entry, errors: int, warnings: int) -> GraphNode:
    facts, name, topic = entry.facts, store.display(entry.path), _topic(store, entry)
    return GraphNode(
        path=entry.path,
        store=store.root,
        name=name,
        title=_shown(entry.title) or _shown(name),
        role=entry.role,
        type=_shown(facts.type) or None,
        trust=facts.trust or None,
        retired=facts.retired or None,
        topic=_shown(topic) or "other",
        tags=[_shown(tag) for tag in entry.values("tags")],
        category=_category(entry, topic),
        health=_health(facts, errors, warnings),
        errors=errors,
        warnings=warnings,
    )


def _topic(store: Store, entry: Entry) -> str:
    """The note's first folder or, if it lies in none, its type. Raw sources stay together."""
    if entry.role == "source" and store.layout.sources:
        return paths.name(store.layout.sources)
    top = store.layout.pages if paths.within(entry.path, store.layout.pages) else store.root
    folder, is_filed, _ = paths.relative(entry.path, top).partition("/")
    return folder if is_filed else entry.facts.type


def _category(entry: Entry, topic: str) -> Category:
    """The reports are those of an editor's tree. A page that summarises one source counts as a source."""
    if shelf_of(entry) == "reports":
        return "report"
    is_source = entry.role == "source" or is_source_key(entry.facts.type.lower()) or is_source_key(topic.lower())
    return "source" if is_source else "note"


def _health(facts: Facts, errors: int, warnings: int) -> str:
    if facts.retired or facts.role == "archived":
        return "retired"
    if facts.is_quarantined:
        return "quarantined"
    return "error" if errors else "warning" if warnings else facts.trust or "ok"


def _shown(text: str) -> str:
    """`text` with secrets masked, and without control characters.

    Those act on a terminal, reorder a label, or split a secret so that it is missed.
    """
    return mask_secrets("".join(filter(str.isprintable, one_line(text))))


def _edges(store: Store, entry: Entry) -> Iterator[Edge]:
    """The entry's edges: one for each target, of the most specific kind.

    A raw source has none, since its links are not the store's own.
    """
    if entry.role == "source":
        return
    links = resolved_links(store, entry)
    by_kind: dict[EdgeKind, list[str]] = {
        "link": [resolution.path for _, resolution in links if resolution.path],
        "source": [*_targets(store, entry, entry.sources), *cited(store, entry, links)],
        "supersede": _targets(store, entry, [entry.successor] if entry.successor else []),
    }
    kinds = {target: kind for kind, targets in by_kind.items() for target in targets if target != entry.path}
    yield from (Edge(entry.path, target, kind) for target, kind in kinds.items())


def _targets(store: Store, entry: Entry, links: Iterable[Link]) -> list[str]:
    return [target for link in links if (target := resolve(store, entry.path, link).path)]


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

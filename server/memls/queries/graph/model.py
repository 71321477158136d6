"""Which notes a graph has, and what joins them."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from memls.model.entry import Entry
from memls.safety.secrets import mask_secrets
from memls.store.resolve import resolve
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text.prose import one_line

Kind = Literal["link", "source", "supersede"]


class Node(NamedTuple):
    path: str
    store: str
    name: str
    title: str
    role: str
    type: str | None
    trust: str | None
    retired: str | None


class Edge(NamedTuple):
    """An edge from a note to what it links, to what it was built from, or to its successor."""

    source: str
    target: str
    kind: Kind


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def graph_of(stores: list[Store]) -> Graph:
    """The graph of these stores.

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
    return Graph([_node(*note) for note in notes.values()], [edge for edge in edges if edge not in echoes])


def as_json(graph: Graph) -> str:
    data = {"nodes": [node._asdict() for node in graph.nodes], "edges": [edge._asdict() for edge in graph.edges]}
    return json.dumps(data, indent=2) + "\n"


def _node(store: Store, entry: Entry) -> Node:
    facts, name = entry.facts, store.display(entry.path)
    title, kind = _shown(entry.title) or _shown(name), _shown(facts.type) or None
    return Node(entry.path, store.root, name, title, entry.role, kind, facts.trust or None, facts.retired or None)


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
    kinds: dict[str, Kind] = {}
    successors = [entry.successor] if entry.successor else []
    by_kind: dict[Kind, Iterable[Link]] = {"link": entry.links, "source": entry.sources, "supersede": successors}
    for kind, links in by_kind.items():
        for link in links:
            if (target := resolve(store, entry.path, link).path) and target != entry.path:
                kinds[target] = kind
    yield from (Edge(entry.path, target, kind) for target, kind in kinds.items())

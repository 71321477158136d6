"""A graph as Mermaid or Graphviz text. Nodes have numbers for names, so a title is only ever a quoted label."""

import re

from memls.queries.graph.model import Graph, GraphNode
from memls.text.prose import shorten

_LABEL_LENGTH = 60
_COLOURS = {
    "verified": ("#c8ecd2", "#1a7f37"),
    "unverified": ("#fbe9b7", "#9a6700"),
    "quarantined": ("#ffd3d1", "#cf222e"),
    "untracked": ("#d6e6fb", "#3b74c4"),
    "retired": ("#eeeeee", "#999999"),
}
"""The fill and outline colours of each state."""

_MERMAID_ARROWS = {"link": "-->", "source": "-. source .->", "supersede": "== superseded by ==>"}
_DOT_EDGES = {
    "link": "",
    "source": ' [style=dashed, label="source"]',
    "supersede": ' [style=bold, color="#8250df", label="superseded by"]',
}


def as_mermaid(graph: Graph) -> str:
    names = _names(graph)
    lines = ["flowchart LR"]
    for node in graph.nodes:
        # Even between quotes Mermaid reads HTML, Markdown, directives and formulas. It never reads its entity codes.
        label = re.sub(r"[^\w ,.'()/?!…-]|_", lambda found: f"#{ord(found[0])};", _label(node))
        shape = f'["{label}"]' if node.role == "source" else f'(["{label}"])'
        lines.append(f"  {names[node.path]}{shape}:::{_state(node)}")
    lines += [f"  {names[edge.source]} {_MERMAID_ARROWS[edge.kind]} {names[edge.target]}" for edge in graph.edges]
    if states := _states(graph):
        lines += ["  subgraph Legend", *(f"    key_{state}([{state}]):::{state}" for state in states), "  end"]
    for state in states:
        fill, outline = _COLOURS[state]
        lines.append(f"  classDef {state} fill:{fill},stroke:{outline},color:{_ink(state)}")
    return "\n".join(lines) + "\n"


def as_dot(graph: Graph) -> str:
    names = _names(graph)
    lines = ["digraph memory {", "  rankdir=LR;", '  node [shape=box, style="filled,rounded", fontname="sans-serif"];']
    lines.append('  edge [color="#777777", fontname="sans-serif", fontsize=10];')
    for node in graph.nodes:
        label = _label(node).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        shape = ", shape=note, style=filled" if node.role == "source" else ""
        lines.append(f'  {names[node.path]} [label="{label}", {_dot_colours(_state(node))}{shape}];')
    lines += [f"  {names[edge.source]} -> {names[edge.target]}{_DOT_EDGES[edge.kind]};" for edge in graph.edges]
    if states := _states(graph):
        keys = (f'    key_{state} [label="{state}", {_dot_colours(state)}];' for state in states)
        lines += ["  subgraph cluster_legend {", '    label="Legend"; fontname="sans-serif";', *keys, "  }"]
    return "\n".join([*lines, "}"]) + "\n"


def _names(graph: Graph) -> dict[str, str]:
    return {node.path: f"n{number}" for number, node in enumerate(graph.nodes)}


def _label(node: GraphNode) -> str:
    return shorten(node.title, _LABEL_LENGTH)


def _state(node: GraphNode) -> str:
    return "retired" if node.retired else node.trust or "untracked"


def _states(graph: Graph) -> list[str]:
    used = set(map(_state, graph.nodes))
    return [state for state in _COLOURS if state in used]


def _ink(state: str) -> str:
    return "#6e6e6e" if state == "retired" else "#1f2328"


def _dot_colours(state: str) -> str:
    fill, outline = _COLOURS[state]
    return f'fillcolor="{fill}", color="{outline}", fontcolor="{_ink(state)}"'

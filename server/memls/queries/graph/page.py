"""A graph as one HTML page that loads nothing, and runs only the script that it names by hash."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from urllib.parse import quote

from memls.queries.graph.model import Graph

_PARTS = ("notes", "host", "elements", "layout", "camera", "painter", "labels", "overview", "neighbours", "search")
"""The files in `scripts`. They share one scope, and each uses only those before it. `page.js` wires them together."""


def as_html(graph: Graph) -> str:
    script = "\n".join(['"use strict";', *(_asset(f"scripts/{part}.js") for part in _PARTS), _asset("page.js")])
    style = _asset("page.css")
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; base-uri 'none'; form-action 'none'"
    )
    numbers = {node.path: number for number, node in enumerate(graph.nodes)}
    data = {
        "nodes": [node._asdict() | {"uri": _uri(node.path)} for node in graph.nodes],
        "edges": [(numbers[edge.source], numbers[edge.target], edge.kind) for edge in graph.edges],
        "centre": graph.centre,
    }
    # With no `<`, nothing in the data can end its element.
    inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_asset("page.html")).substitute(policy=policy, style=style, data=inert, script=script)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _uri(path: str) -> str:
    return "file:///" + quote(path.removeprefix("/"), safe="/:", errors="surrogateescape")

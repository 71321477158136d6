"""A graph as one HTML page that loads nothing, and runs only the scripts that it names by hash."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from urllib.parse import quote

from memls.queries.graph.library import d3_script
from memls.queries.graph.model import Graph


def as_html(graph: Graph) -> str:
    library, script, style = d3_script(), _asset("page.js"), _asset("page.css")
    policy = (
        f"default-src 'none'; script-src {_hash(library)} {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'"
    )
    data = {
        "nodes": [node._asdict() | {"uri": _uri(node.path)} for node in graph.nodes],
        "edges": [edge._asdict() for edge in graph.edges],
    }
    # With no `<`, nothing in the data can end its element.
    inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_asset("page.html"))
    return page.substitute(policy=policy, style=style, data=inert, library=library, script=script)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _uri(path: str) -> str:
    return "file:///" + quote(path.removeprefix("/"), safe="/:", errors="surrogateescape")

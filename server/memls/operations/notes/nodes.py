"""Writing to a base: choosing one schema node, and making its file from the template."""

import re
from typing import NamedTuple

from memls.changes.draft import Draft
from memls.changes.moving import move_files
from memls.compare.similarity import best_described
from memls.model.bases import PLACEHOLDER, BaseSpec, Node
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.model.results import Result
from memls.rules.schema_drift import expected_path
from memls.syntax.fields import yaml_value
from memls.syntax.frontmatter import read_frontmatter
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.patterns import regex
from memls.text.prose import list_first_few, literal

_SEGMENT = regex(r"[^\W_][\w@+-]*(?:[ .][\w@+-]+)*|[_@][\w@+-]+")
_TITLE = "\ue000"
"""A stand-in for the title while a template runs, so that the title can be escaped to suit where it lands."""


class PlacedNode(NamedTuple):
    path: str
    node: Node
    values: dict[str, str]
    segments: tuple[str, ...]


def choose_node(draft: Draft, base: BaseSpec, written: str, text: str) -> PlacedNode:
    """The node at the path that the user gave, or else the one whose description clearly fits `text`."""
    segments = _segments(base, written) if written else _described(base, text)
    matches = list(base.matches(segments))
    if not matches:
        raise Refusal(
            "not-found", f"No schema of the base {base.name} has a node {written!r}. Use one of {_routes(base)}."
        )
    node, values = matches[0]
    rivals = {
        other.schema for other, _ in matches if other.route == node.route and other.description != node.description
    }
    if rivals - {node.schema}:
        raise Refusal(
            "unreadable",
            f"The schemas {list_first_few(sorted(rivals | {node.schema}))} disagree about {node.route}. "
            "Keep one in .mem.yaml.",
        )
    if not paths.is_markdown(path := base.path_of(segments, node.extension)) or "/" in node.extension:
        raise Refusal(
            "wrong-layout",
            f"The node {node.route} is a .{node.extension} file, and memls writes only Markdown. Choose another.",
        )
    _repair_drift(draft, base, path)
    return PlacedNode(path, node, values, segments)


def _segments(base: BaseSpec, written: str) -> tuple[str, ...]:
    stem = paths.without_markdown_suffix(written.removeprefix(base.root + "/"))
    segments = tuple(re.split(r"[./]" if base.path_style == "dotted" or "/" not in stem else "/", stem))
    if not all(map(_SEGMENT.fullmatch, segments)):
        raise Refusal(
            "invalid-argument",
            f"{written!r} is not a path inside the base {base.name}. Give plain segments, such as {_routes(base)}.",
        )
    return segments


def _described(base: BaseSpec, text: str) -> tuple[str, ...]:
    node = base.nodes[0] if len(base.nodes) == 1 else None
    node = node or best_described(text, {node: node.description for node in base.nodes})
    node = node or best_described(text, {node: f"{node.description} {node.policy}" for node in base.nodes})
    defaults = {variable.name: variable.default for variable in node.variables if variable.default} if node else {}
    if node is None or not defaults.keys() >= set(PLACEHOLDER.findall(node.route)):
        raise Refusal(
            "ambiguous",
            f"This could go to several places in the base {base.name}: {node.route if node else _routes(base)}.",
            Remedy("choose one", argument="node"),
        )
    return _segments(base, PLACEHOLDER.sub(lambda found: defaults[found[1]], node.route))


def _routes(base: BaseSpec) -> str:
    return list_first_few(
        [node.route for node in base.nodes if node.description] or [node.route for node in base.nodes], 8
    )


def _repair_drift(draft: Draft, base: BaseSpec, path: str) -> None:
    """Move a file that is this node in the wrong path style to `path`, so that it is not duplicated."""
    if not draft.exists(path):
        drifted = [other for other in draft.store.documents() if expected_path(base, other) == path]
        if len(drifted) == 1:
            move_files(draft, {drifted[0]: path})
            draft.note(f"{draft.original.display(drifted[0])} had drifted from its schema, and moves first.")


def create_from_template(draft: Draft, placed: PlacedNode, title: str = "") -> None:
    """Create this node's file, and no other."""
    node = placed.node
    title = title or " ".join(placed.segments[1:] or placed.segments)
    values = {"title": _TITLE, "date": str(draft.now.date()), "description": node.description, **placed.values}
    text = draft.original.host.render(node.template, values) or f"# {_TITLE}\n"
    frontmatter = read_frontmatter(text)
    fields = [field for field in frontmatter.fields if _TITLE in field.text] if frontmatter else []
    edits = [Edit(field.start, field.end, yaml_value(field.text.replace(_TITLE, title))) for field in fields]
    draft.create(placed.path, apply_edits(text, edits).replace(_TITLE, literal(title)))


def routing_result(base: BaseSpec | None, placed: PlacedNode | None = None) -> Result:
    """What a caller needs in order to audit the routing and to load the base's skill."""
    if base is None:
        return {}
    node: Result = {"node": placed.node.route, "schema": placed.node.schema} if placed else {}
    return {"base": base.name, "root": base.root, "skill": base.skill or None, **node}

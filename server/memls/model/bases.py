"""A knowledge base as `.mem.yaml` and its schemas declare it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from memls.text.patterns import regex

PathStyle = Literal["directory", "dotted"]

PLACEHOLDER = regex(r"\{\{\s*(\w+)[^{}]*\}\}")


class SchemaReference(NamedTuple):
    name: str
    path: str
    """Where the configuration says that the schema is. It is empty if the configuration does not say."""
    start: int
    end: int


class Variable(NamedTuple):
    name: str
    allowed: tuple[str, ...] = ()
    """The values that the variable may have. If this is empty, it may have any."""
    default: str = ""


class Node(NamedTuple):
    """One place in a schema's tree, after composition."""

    schema: str
    segments: tuple[str, ...]
    description: str
    policy: str
    template: str
    """The path of its template file, which may not exist."""
    extension: str
    variables: tuple[Variable, ...]
    is_open: bool
    """Whether the node takes children of any name."""

    @property
    def route(self) -> str:
        return "/".join(self.segments)

    def bind(self, segments: tuple[str, ...]) -> dict[str, str] | None:
        """The values of its variables if `segments` is this node, or lies below an open one."""
        if len(segments) < len(self.segments) or (len(segments) > len(self.segments) and not self.is_open):
            return None
        variables = {variable.name: variable for variable in self.variables}
        values: dict[str, str] = {}
        for written, segment in zip(self.segments, segments, strict=False):
            found = _pattern(written).fullmatch(segment)
            if found is None:
                return None
            for name, value in zip(PLACEHOLDER.findall(written), found.groups(), strict=True):
                allowed = variables[name].allowed if name in variables else ()
                if values.setdefault(name, value) != value or (allowed and value not in allowed):
                    return None
        return {variable.name: variable.default for variable in self.variables if variable.default} | values


@lru_cache(maxsize=1024)
def _pattern(segment: str) -> re.Pattern[str]:
    """The pattern for one path segment.

    Each placeholder but the last stops at the next literal and never backtracks, so that no schema can make matching
    slow.
    """
    first, *literals = map(re.escape, PLACEHOLDER.split(segment)[::2])
    groups = [f"(?>(.+?){literal})" for literal in literals[:-1]] + [f"(.+){literal}" for literal in literals[-1:]]
    return re.compile(first + "".join(groups))


@dataclass(frozen=True)
class BaseSpec:
    name: str
    description: str
    root: str
    config: str
    """The `.mem.yaml` that declares it."""
    path_style: PathStyle | None = None
    skill: str = ""
    aliases: tuple[str, ...] = ()
    references: tuple[SchemaReference, ...] = field(default=(), compare=False)
    nodes: tuple[Node, ...] = ()
    problem: str = ""
    """Why nothing may be written to it: a schema or its configuration is broken."""

    def matches(self, segments: tuple[str, ...]) -> Iterator[tuple[Node, dict[str, str]]]:
        """The nodes that `segments` fit, each with the values of its variables. The most literal node is first."""
        found = [(node, values) for node in self.nodes if (values := node.bind(segments)) is not None]
        found.sort(key=lambda pair: (-len(pair[0].segments), pair[0].route.count("{{")))
        return iter(found)

    def segments_of(self, relative_stem: str) -> tuple[str, ...] | None:
        """Split a path into segments, or return None if it is not in this base's style."""
        if self.path_style == "dotted":
            return None if "/" in relative_stem else tuple(relative_stem.split("."))
        return tuple(relative_stem.split("/"))

    def path_of(self, segments: tuple[str, ...], extension: str = "md") -> str:
        return f"{self.root.rstrip('/')}/{('.' if self.path_style == 'dotted' else '/').join(segments)}.{extension}"

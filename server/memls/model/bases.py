"""A knowledge base as `.mem.yaml` declares it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

PathStyle = Literal["directory", "dotted"]


class SchemaReference(NamedTuple):
    name: str
    path: str
    """Where the configuration says it is, or empty."""
    start: int
    end: int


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

"""What configuration decides for a store."""

from dataclasses import dataclass, field
from typing import Literal

from memls.model.bases import BaseSpec
from memls.model.finding import Severity

Level = Severity | Literal["off"]


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 32 * 1024 * 1024
    index_lines: int = 200
    index_units: int = 25_000
    """UTF-16 code units."""
    stale_days: int = 180


@dataclass(frozen=True)
class Settings:
    levels: dict[str, Level] = field(default_factory=dict)
    limits: Limits = Limits()
    accepted: frozenset[tuple[str, str, str]] = frozenset()
    """Single findings to pass over, as (rule, path, digest of the line)."""
    link_prefixes: tuple[tuple[str, str], ...] = ()
    require_trust: bool = False
    base: BaseSpec | None = None

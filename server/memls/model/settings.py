"""What configuration decides for a store."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from memls.model.bases import BaseSpec
from memls.model.finding import Severity
from memls.model.instructions import InstructionFile

Level = Severity | Literal["off"]


class Limits(NamedTuple):
    file_bytes: int = 32 * 1024 * 1024
    index_lines: int = 200
    index_units: int = 25_000
    """The index's size limit, in UTF-16 code units."""
    stale_days: int = 180


class Baseline(NamedTuple):
    """The findings that a store had when memls was adopted, which are not reported again."""

    counts: dict[tuple[str, str, str], int]
    """How many findings there were, by path, rule and digest."""
    is_users_own: bool
    """Whether the user, and not the repository, named the baseline. Only then may it cover any safety finding."""


class Settings(NamedTuple):
    levels: dict[str, Level]
    limits: Limits = Limits()
    accepted: frozenset[tuple[str, str, str]] = frozenset()
    """Single findings to leave out, as (rule, path, digest of the line)."""
    link_prefixes: tuple[tuple[str, str], ...] = ()
    require_trust: bool = False
    base: BaseSpec | None = None
    excluded: tuple[tuple[str, str], ...] = ()
    """Globs of files to leave out, each with the folder that it starts from."""
    baseline: Baseline | None = None
    instructions: Mapping[str, InstructionFile] = MappingProxyType({})
    """Those of its files that an agent loads as instructions."""

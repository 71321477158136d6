"""How a coding agent declares what it loads."""

import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from memls.model.host import Host
from memls.model.instructions import Imports, Rules
from memls.system.folders import absolute


class Files(NamedTuple):
    """Instruction files of one folder, in load order."""

    names: tuple[str, ...]
    takes_first: bool = False
    """Only the first of them that exists is loaded."""
    is_fallback: bool = False
    """They are loaded only where the agent finds none of its other `Files`."""
    is_top_only: bool = False


class Misplaced(NamedTuple):
    """Files that look like the agent's instructions, and that it passes over."""

    glob: str
    """From the folder that they are meant for."""
    message: str
    help: str


@dataclass(frozen=True)
class CodingAgent:
    name: str
    title: str
    source: str
    """The version, or the documents, from which these facts were read."""
    in_project: tuple[Files | Rules, ...]
    """What it loads from each folder, from the top down to the one that it starts in."""
    signs: tuple[str, ...]
    """Files and folders which show that a project uses it."""
    home: Callable[[], str] = lambda: ""
    """The user's own folder for it."""
    in_home: tuple[Files | Rules, ...] = ()
    managed: tuple[str, ...] = ()
    """Files that an administrator sets."""
    reads_above_repository: bool = False
    loads_on_access: bool = True
    """It also loads the instructions of a deeper folder, when it reads a file there."""
    imports: Imports | None = None
    asks_beyond_start: bool = False
    """An import from outside its start folder needs approval. Other agents refuse one from outside the project."""
    drops_comments: bool = False
    file_bytes: int = sys.maxsize
    """A larger file is skipped."""
    project_bytes: int = 0
    """How much it reads of a project's files together. 0 is no limit."""
    skills: tuple[str, ...] = ()
    """Folders of skills, in the user's home and in the project."""
    skill_characters: int = sys.maxsize
    misplaced: tuple[Misplaced, ...] = ()
    configure: "Callable[[CodingAgent, Host, str], CodingAgent]" = lambda agent, host, folder: agent
    """Applies its own settings, for a start in that folder. They set the fields below, and may change those above."""
    excluded: tuple[str, ...] = ()
    """Globs on absolute paths."""
    memory: str = ""
    """The index of its memory, which it loads at start-up."""
    memory_bytes: int = 0
    """How much it reads of that. With 0, the memory's own layout says."""


def folder_from(variable: str, default: str) -> str:
    return absolute(os.path.expanduser(os.environ.get(variable) or default))


def nested(settings: Mapping[str, object], *keys: str) -> object:
    value: object = settings
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def strings(value: object) -> tuple[str, ...]:
    """A setting that is a string or a list of them. Anything else is ignored."""
    return tuple(item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def file_names(value: object) -> tuple[str, ...]:
    """A repository's settings must not lead memls out of the folder."""
    return tuple(name for name in strings(value) if re.fullmatch(r"\.?\w[\w. -]*", name))

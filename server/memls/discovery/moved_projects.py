"""Finding the memory that an agent still keeps under a project's earlier path.

A similar name proves nothing. The old folder must be gone, and either memls saw this repository there, or the files
that the old notes and conversations name are here.
"""

import marshal
import os
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from memls.agents import AGENTS
from memls.agents.claude_memory import is_slug, main_checkout
from memls.discovery.known_projects import Identity, dismissal_file, known_projects, note_project
from memls.discovery.own_memories import OwnMemory, holds_notes, project_memories
from memls.model.answers import Problem
from memls.model.host import Host
from memls.system.cache_files import read_checksummed, write_checksummed
from memls.system.folders import cache_folder, home_folder, is_link, resolved, signature
from memls.text import paths

_FEWEST_FILES = 2
_LEAST_SHARE = 0.6
_ENOUGH_FILES = 5
"""Real notes name many files that are gone, or only by the end of their paths."""


class _Clues(NamedTuple):
    """What is slow to learn of one memory."""

    project: str
    state: object = None
    """Of the memory's folder, when `files` were gathered. That is done only once the project is gone."""
    files: tuple[str, ...] = ()


def stranded_memories(host: Host, project: str, is_starting: bool = False) -> list[OwnMemory]:
    """It also notes the repository, if an agent has memory of it or `is_starting` there, and so may soon have some."""
    here = resolved(project)
    if main_checkout(host, project) != here or paths.within(home_folder(), here):
        return []
    known, kept = known_projects(), _read_clues()
    clues: dict[str, _Clues] = {}
    orphans: list[OwnMemory] = []
    for agent in AGENTS.values():
        for folder in filter(os.path.isdir, project_memories(agent)):
            clue = clues[folder] = _clues_of(host, OwnMemory(agent.name, folder), kept.get(folder), known, here)
            if clue.state:
                orphans.append(OwnMemory(agent.name, folder, clue.project))
    if clues != kept:
        write_checksummed(_cache_file(), marshal.dumps({folder: tuple(clue) for folder, clue in clues.items()}))
    if not (orphans or is_starting or any(clue.project == here for clue in clues.values())):
        return []
    identity = note_project(here, known)
    same = (own for own in orphans if _is_same(host, here, identity, known.get(own.project), clues[own.folder]))
    return [memory for memory in same if _is_waiting(host, here, memory)]


def problems_of_moving(host: Host, project: str, is_starting: bool = False) -> Iterator[Problem]:
    found = stranded_memories(host, project, is_starting)
    for memory in found:
        command = "memls reclaim" + (f" --old {shlex.quote(memory.folder)}" if found[1:] else "")
        yield {
            "problem": f"This project seems to have moved{f' from {memory.project}' if memory.project else ''}, "
            f"and {AGENTS[memory.agent].title} no longer reads the notes in {memory.folder} as its memory.",
            "remedy": f"Run `{command}` to bring them over, or add --dismiss to leave them there.",
        }


def notices(host: Host, project: str, is_starting: bool = False) -> list[str]:
    return [f"{found['problem']} {found['remedy']}" for found in problems_of_moving(host, project, is_starting)]


def destination_for(host: Host, agent: str, project: str) -> str:
    """The folder of the memory that the agent loads in the project. Empty if it has none, or that is turned off."""
    index = AGENTS[agent].configure(AGENTS[agent], host, project).memory
    return index and paths.parent(index)


def _clues_of(host: Host, memory: OwnMemory, kept: _Clues | None, known: dict[str, Identity], here: str) -> _Clues:
    agent, folder = AGENTS[memory.agent], memory.folder
    if kept and not _is_gone(kept.project, here):
        return _Clues(kept.project)
    state = signature(folder), signature(paths.parent(folder))
    if kept and kept.state == state:
        return kept
    assert agent.memories
    project = agent.memories.project_of(agent, host, folder, list(known)) or (kept.project if kept else "")
    if not _is_gone(project, here):
        return _Clues(project)
    from memls.discovery.named_files import files_named_by

    return _Clues(project, state, files_named_by(host, memory._replace(project=project)))


def _is_gone(project: str, here: str) -> bool:
    """People leave a symlink at the old path, and an editor that was still open puts its settings there again."""
    if not project or (is_link(project) and resolved(project) == here):
        return True
    try:
        return not os.path.exists(f"{project}/.git") and all(name[0] == "." for name in os.listdir(project))
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)


def _is_same(host: Host, here: str, identity: Identity, earlier: Identity | None, clues: _Clues) -> bool:
    # What lay inside the project was a part or a worktree of it.
    if clues.project and paths.within(clues.project, here):
        return False
    if earlier and identity.commit == earlier.commit:
        return True
    if earlier and not (earlier.is_shallow or identity.is_shallow):
        return False
    top = host.listing(here)
    present = sum(name.partition("/")[0] in top and os.path.isfile(f"{here}/{name}") for name in clues.files)
    return present >= min(_ENOUGH_FILES, max(_FEWEST_FILES, _LEAST_SHARE * len(clues.files)))


def _is_waiting(host: Host, here: str, memory: OwnMemory) -> bool:
    """A user who has sent the memory elsewhere, by a setting or a symlink, has taken charge of it."""
    if not holds_notes(memory.folder) or os.path.exists(dismissal_file(here, memory.folder)):
        return False
    destination = destination_for(host, memory.agent, here)
    is_usual = paths.parent(paths.parent(destination or here)) == paths.parent(paths.parent(memory.folder))
    # A folder that the user has named, and not the agent after a path, belongs to no path.
    is_usual = is_usual and bool(memory.project or is_slug(paths.name(paths.parent(memory.folder))))
    is_linked = any(map(is_link, (memory.folder, paths.parent(memory.folder), destination)))
    return is_usual and not is_linked and resolved(destination) != resolved(memory.folder)


def _cache_file() -> str:
    """It names what notes cite, so it lies with the caches that a hard delete removes."""
    return f"{cache_folder()}/stores/projects/clues-1"


def _read_clues() -> dict[str, _Clues]:
    try:
        kept = marshal.loads(read_checksummed(_cache_file()) or b"")
        return {folder: _Clues(*fields) for folder, fields in kept.items()}
    except (EOFError, ValueError, TypeError):
        return {}

"""The memory that agents keep in the user's home, of every project."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memls.agents import AGENTS
from memls.agents.agent import CodingAgent
from memls.discovery.known_projects import known_projects
from memls.model.host import Host
from memls.text import paths


class OwnMemory(NamedTuple):
    agent: str
    folder: str
    project: str = ""
    """The path that its project has or had. It is empty if that is unknown, or if it belongs to no project."""
    is_free_form: bool = False
    """Its notes need neither fields nor a row in the index."""
    generated: str = ""
    """The one file to check, in a memory that its agent generates. It is only held to the safety rules."""

    @property
    def name(self) -> str:
        is_usual = paths.name(self.folder) == "memory"
        return self.project or paths.name(paths.parent(self.folder) if is_usual else self.folder)


def all_own_memories(host: Host) -> list[OwnMemory]:
    """Those that hold notes, in the order of their names."""
    found, known = [], list(known_projects())
    for agent in AGENTS.values():
        if memories := agent.memories:
            for folder in filter(holds_notes, project_memories(agent)):
                found.append(OwnMemory(agent.name, folder, memories.project_of(agent, host, folder, known)))
            for top in (paths.join(agent.home(), name) for name in memories.of_subagents):
                found += (OwnMemory(agent.name, folder) for folder in _children(top) if holds_notes(folder))
    return sorted(found, key=lambda memory: (memory.name, memory.folder))


def further_memories(host: Host, folder: str, project: str) -> list[OwnMemory]:
    """What agents that start in `folder`, or at the top of its project, load besides Claude Code's auto-memory."""
    found: list[OwnMemory] = []
    for agent in AGENTS.values():
        of_subagents = agent.subagent_memories(agent, host, project)
        found += (OwnMemory(agent.name, own) for own in of_subagents if not paths.within(own, project))
        for start in dict.fromkeys((folder, project)) if not agent.memory_setting else ():
            index = agent.configure(agent, host, start).memory
            if index and agent.generates_memory:
                found += [OwnMemory(agent.name, paths.parent(index), generated=index)] if os.path.isfile(index) else []
            elif index:
                found.append(OwnMemory(agent.name, paths.parent(index), start, is_free_form=True))
    return [memory for memory in dict.fromkeys(found) if holds_notes(memory.folder)]


def project_memories(agent: CodingAgent) -> Iterator[str]:
    """The folder that the agent would use for each project that it has seen. Most are not there."""
    if agent.memories:
        yield from (f"{folder}/memory" for folder in _children(paths.join(agent.home(), agent.memories.projects)))


def project_memories_at(folders: Collection[str]) -> list[OwnMemory]:
    """Those of `folders` that are an agent's memory of some project."""
    found = ((agent, folder) for agent in AGENTS.values() for folder in project_memories(agent))
    return [OwnMemory(agent.name, folder) for agent, folder in found if folder in folders]


def holds_notes(folder: str) -> bool:
    return any(map(paths.is_markdown, _children(folder)))


def _children(folder: str) -> list[str]:
    try:
        return [f"{folder}/{name}" for name in os.listdir(folder)]
    except OSError:
        return []

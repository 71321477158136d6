"""What agents would stop loading because a new instruction file exists."""

from collections.abc import Iterator
from itertools import product

from memls.agents import AGENTS
from memls.discovery.context import AgentContext
from memls.model.instructions import Shadowed
from memls.system.disk import DiskHost
from memls.text import paths


def shadowed_by(project: str, new: str) -> Iterator[Shadowed]:
    """The files that an agent loads today, and would not once `new` exists. One may be given more than once."""
    hosts = (DiskHost(), DiskHost({new: "\n"}))
    starts = (project, paths.parent(new) if paths.within(new, project) else project)
    for agent, start in product(AGENTS.values(), dict.fromkeys(starts)):
        before, after = (AgentContext(host, agent, project, start, start).load() for host in hosts)
        kept = {loaded.path for loaded in after}
        beside = next((loaded.when for loaded in after if loaded.path == new), None)
        for loaded in before:
            if loaded.path not in kept and not loaded.imported_by:
                is_deeper = loaded.when != beside
                yield Shadowed(loaded.path, agent.title, agent.imports is not None, is_deeper)

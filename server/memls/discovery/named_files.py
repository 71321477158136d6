"""The files of its project that a memory's notes and conversations name, as evidence of which project that was."""

import glob
import os
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from memls.agents import AGENTS
from memls.discovery.own_memories import OwnMemory, holds_notes
from memls.drift.citations import cited_code
from memls.layouts.agent import Agent
from memls.model.host import Host
from memls.model.settings import Settings
from memls.store.store import Store
from memls.system.folders import absolute, signature
from memls.text import paths
from memls.text.patterns import regex

_MOST_NOTES, _MOST_TRANSCRIPTS, _MOST_FILES = 40, 3, 40
_MOST_BYTES = 1_000_000
_IN_MANY_PROJECTS = regex(
    r"(?:[\w.-]*[._-])?config|__\w+__|[A-Z_]+|index|main|app|App|lib|mod|cli|utils?|helpers?|types|constants|settings"
    r"|server|client|api|auth|db|database|models?|views|urls|routes?|schema|page|layout|middleware|globals|styles?"
    r"|setup|manage|conftest|build|tsconfig|vite-env|application"
)
"""The stems that frameworks and habit give to files of unrelated projects."""


def files_named_by(host: Host, memory: OwnMemory) -> tuple[str, ...]:
    """Their paths from the project's top, the most named first. Those that any project might have are left out."""
    if not holds_notes(memory.folder):
        return ()
    named = Counter(filter(_is_telling, (*_in_notes(host, memory), *_in_transcripts(memory))))
    return tuple(name for name, _ in named.most_common(_MOST_FILES))


def _is_telling(name: str) -> bool:
    if "/" not in name or "." not in paths.name(name) or name.startswith((".", "/", "node_modules/")):
        return False
    return "components/ui/" not in name and not _IN_MANY_PROJECTS.fullmatch(paths.name(name).rpartition(".")[0])


def _in_notes(host: Host, memory: OwnMemory) -> Iterator[str]:
    store = Store(Agent.at(host, memory.folder), host, Settings({}))
    for entry in islice(store.entries(), _MOST_NOTES):
        names = {cited.name for cited in cited_code(entry) if cited.kind == "path"}
        # Such a path is written from the disk's top.
        top = memory.project.lstrip("/") + "/"
        yield from sorted(name.lstrip("/").removeprefix(top) for name in names if f"{name}/" != top)


def _in_transcripts(memory: OwnMemory) -> Iterator[str]:
    agent = AGENTS[memory.agent]
    if not (memory.project and agent.memories and agent.transcripts):
        return
    files = glob.glob(os.path.join(glob.escape(paths.parent(memory.folder)), agent.memories.transcripts))
    for file in sorted(files, key=lambda file: signature(file) or (0, 0, 0))[-_MOST_TRANSCRIPTS:]:
        events = agent.transcripts()(file).events(_MOST_BYTES)
        read = {absolute(path) for event in events for path in event.read}
        yield from sorted(paths.relative(path, memory.project) for path in read if paths.within(path, memory.project))

"""Gemini CLI."""

import sys
from dataclasses import replace

from memls.agents.agent import CodingAgent, Files, Misplaced, file_names, folder_from, nested
from memls.discovery.auto_memory import read_settings
from memls.model.host import Host
from memls.model.instructions import Imports
from memls.text import paths


def _configure(agent: CodingAgent, host: Host, folder: str) -> CodingAgent:
    files = (paths.join(agent.home(), "settings.json"), paths.join(folder, ".gemini/settings.json"))
    own, project = (file_names(nested(read_settings(host, file), "context", "fileName")) for file in files)
    names = (Files(tuple(dict.fromkeys((*(project or own), "GEMINI.md")))),)
    known = file_names(nested(read_settings(host, paths.join(agent.home(), "projects.json")), "projects", folder))
    memory = paths.join(agent.home(), "tmp", known[0], "memory/MEMORY.md") if known else ""
    return replace(agent, in_project=names, in_home=names, memory=memory)


GEMINI = CodingAgent(
    name="gemini",
    title="Gemini CLI",
    source="version 0.72.0",
    in_project=(Files(("GEMINI.md",)),),
    signs=("GEMINI.md", ".gemini"),
    home=lambda: paths.join(folder_from("GEMINI_CLI_HOME", "~"), ".gemini"),
    imports=Imports("words", 5),
    skills=(".gemini/skills", ".agents/skills"),
    misplaced=(
        Misplaced(".gemini/GEMINI.md", "Gemini CLI looks for this file beside `.gemini`", "Move it up one folder"),
    ),
    memory_bytes=sys.maxsize,
    configure=_configure,
)

"""Gemini CLI."""

import sys
from typing import TYPE_CHECKING

from memls.agents.agent import CodingAgent, Files, Hooks, Misplaced, file_names, nested, read_settings, usual_reply
from memls.model.instructions import Imports

if TYPE_CHECKING:
    from memls.model.host import Host


def _configure(agent: CodingAgent, host: "Host", folder: str) -> CodingAgent:
    both = (read_settings(host, agent.home(), "settings.json"), read_settings(host, folder, ".gemini/settings.json"))
    own, project = (file_names(nested(settings, "context", "fileName")) for settings in both)
    names = (Files(tuple(dict.fromkeys((*(project or own), "GEMINI.md")))),)
    known = file_names(nested(read_settings(host, agent.home(), "projects.json"), "projects", folder))
    memory = f"{agent.home()}/tmp/{known[0]}/memory/MEMORY.md" if known else ""
    return agent.replace(in_project=names, in_home=names, memory=memory)


def _reply(event: str, answer: dict[str, str]) -> dict[str, object]:
    reason = answer.get("permissionDecisionReason")
    return {"decision": "deny", "reason": reason} if reason else usual_reply(event, answer)


AGENT = CodingAgent(
    name="gemini",
    title="Gemini CLI",
    source="version 0.72.0",
    in_project=(Files(("GEMINI.md",)),),
    signs=("GEMINI.md", ".gemini"),
    home_variable="GEMINI_CLI_HOME",
    below_variable=".gemini",
    imports=Imports("words", 5),
    skills=(".gemini/skills", ".agents/skills"),
    misplaced=(
        Misplaced(".gemini/GEMINI.md", "Gemini CLI looks for this file beside `.gemini`", "Move it up one folder"),
    ),
    memory_bytes=sys.maxsize,
    configure=_configure,
    hooks=Hooks(
        file="settings.json",
        tools={"write_file": "write", "replace": "write", "run_shell_command": "shell"},
        mcp_step="run `gemini mcp add --scope user memls memls mcp`",
        mcp_file="settings.json",
        switches=((("hooksConfig", "enabled"), False),),
        before_event="BeforeTool",
        after_event="AfterTool",
        reply=_reply,
        reads_start_folder_only=True,
        allows_comments=True,
        project_step="Gemini CLI reads a project's settings only if you trust the folder.",
    ),
)

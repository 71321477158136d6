"""Claude Code."""

from dataclasses import replace

from memls.agents.agent import CodingAgent, Files, Misplaced, strings
from memls.discovery.auto_memory import auto_memory, claude_folder, managed_folder, read_settings
from memls.model.host import Host
from memls.model.instructions import Imports, Rules
from memls.text import paths

_OWN = (Files(("CLAUDE.md", ".claude/CLAUDE.md")), Rules(".claude/rules", ".md", "paths"), Files(("CLAUDE.local.md",)))
_SHARED = Files(("AGENTS.md", ".claude/AGENTS.md"))
_BY_SETTING: dict[object, tuple[Files | Rules, ...]] = {
    "claude-md": _OWN,
    "claude-md-and-agents-md": (*_OWN, _SHARED),
    "managed-only": (),
}


def _configure(agent: CodingAgent, host: Host, folder: str) -> CodingAgent:
    own = [
        read_settings(host, paths.join(managed_folder(), "managed-settings.json")),
        read_settings(host, paths.join(agent.home(), "settings.json")),
    ]
    project = [
        read_settings(host, paths.join(folder, ".claude", name)) for name in ("settings.json", "settings.local.json")
    ]
    chosen = next((choice for settings in own for choice in strings(settings.get("instructionFiles"))), None)
    memory = auto_memory(host, folder)
    return replace(
        agent,
        in_project=_BY_SETTING.get(chosen, agent.in_project),
        excluded=tuple(glob for settings in (*own, *project) for glob in strings(settings.get("claudeMdExcludes"))),
        memory=paths.join(memory.folder, "MEMORY.md") if memory.is_enabled else "",
    )


CLAUDE = CodingAgent(
    name="claude",
    title="Claude Code",
    source="version 2.1.358",
    in_project=(*_OWN, _SHARED._replace(is_fallback=True)),
    signs=("CLAUDE.md", ".claude"),
    home=claude_folder,
    in_home=(Files(("CLAUDE.md",)), Rules("rules", ".md", "paths")),
    managed=(paths.join(managed_folder(), "CLAUDE.md"),),
    reads_above_repository=True,
    imports=Imports("markdown", 4, (".mdc", ".mdx", ".markdown", ".pdf", ".png", ".jpg", ".jpeg", ".gif")),
    asks_beyond_start=True,
    drops_comments=True,
    file_bytes=4 * 1024 * 1024,
    skills=(".claude/skills",),
    skill_characters=1536,
    misplaced=(
        Misplaced(
            ".claude/rules/**/*.{mdc,markdown}", "Claude Code loads only `.md` files as rules", "Rename it to `.md`"
        ),
        Misplaced(
            ".claude/CLAUDE.local.md", "Claude Code looks for this file beside `.claude`", "Move it up one folder"
        ),
    ),
    configure=_configure,
)

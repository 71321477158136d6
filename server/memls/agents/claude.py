"""Claude Code."""

import os
import sys
from typing import TYPE_CHECKING

from memls.agents.agent import (
    MAX_SETTINGS_BYTES,
    CodingAgent,
    Files,
    Hooks,
    Memories,
    Misplaced,
    Prompts,
    SkillListing,
    file_names,
    nested,
    strings,
)
from memls.model.instructions import Imports, Rules

if TYPE_CHECKING:
    from memls.agents.launch import Launch, WriterCall
    from memls.agents.transcripts import Transcript
    from memls.model.host import Host

_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
MANAGED_FOLDER = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")

_RULES = Rules(".claude/rules", ".md", "paths", is_like_gitignore=True)
_OWN = (Files(("CLAUDE.md", ".claude/CLAUDE.md")), _RULES, Files(("CLAUDE.local.md",)))
_SHARED = Files(("AGENTS.md", ".claude/AGENTS.md"), loads_last=True)
_CHOICE_OF_FILES = ("pluginConfigs", "agents-md@builtin", "options", "instructionFiles")
_BY_SETTING: dict[object, tuple[Files | Rules, ...]] = {
    "claude-md": _OWN,
    "claude-md-and-agents-md": (*_OWN, _SHARED),
    "managed-only": (),
}
_WRITER_OPTIONS = ("--model", "--fallback-model", "--effort", "--max-budget-usd", "--settings")
_WRITER_OPTIONS_FOR_STYLE = ("--system-prompt", "--append-system-prompt")


def _configure(agent: CodingAgent, host: "Host", folder: str) -> CodingAgent:
    from memls.agents.claude_memory import auto_memory, settings_by_file

    all_settings = list(settings_by_file(host, folder, is_start=True).values())
    # A project cannot choose this.
    own = (all_settings[0], all_settings[-1])
    chosen = next((choice for settings in own for choice in strings(nested(settings, *_CHOICE_OF_FILES))), None)
    memory = auto_memory(host, folder, is_start=True)
    return agent.replace(
        in_project=_BY_SETTING.get(chosen, agent.in_project),
        excluded=tuple(glob for settings in all_settings for glob in strings(settings.get("claudeMdExcludes"))),
        memory=f"{memory.folder}/MEMORY.md" if memory.is_enabled else "",
    )


def _project_of(agent: CodingAgent, host: "Host", memory: str, known: list[str]) -> str:
    from memls.agents.claude_memory import project_now_or_once

    return project_now_or_once(memory, known)


def _subagent_memories(agent: CodingAgent, host: "Host", project: str) -> list[str]:
    from memls.model.host import files_under, text_or_nothing
    from memls.syntax.rule_files import plain_value

    places = {
        "user": f"{agent.home()}/agent-memory",
        "project": f"{project}/.claude/agent-memory",
        "local": f"{project}/.claude/agent-memory-local",
    }
    folders: list[str] = []
    for path in (path for path in files_under(host, f"{project}/.claude/agents") if path.endswith(".md")):
        text = text_or_nothing(host, path, MAX_SETTINGS_BYTES)
        if place := places.get(plain_value(text, "memory")):
            folders += (f"{place}/{name}" for name in file_names(plain_value(text, "name")))
    return folders


def _mcp_files(folder: str, project: str) -> list[str]:
    home = os.path.expanduser(os.environ.get(AGENT.home_variable) or "~")
    return [os.path.join(home, ".claude.json"), *(os.path.join(top, ".mcp.json") for top in (folder, project))]


def _as_writer(call: "WriterCall") -> "Launch":
    from memls.agents.launch import Launch

    own = call.kept(*_WRITER_OPTIONS, *_WRITER_OPTIONS_FOR_STYLE)
    command = (*call.program, "-p", *own, "--safe-mode", "--tools", "", "--no-session-persistence")
    # Even without tools, it would send every file that a source names as `@path`.
    return Launch(command, {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"})


def _transcripts() -> type["Transcript"]:
    from memls.agents.claude_transcript import ClaudeTranscript

    return ClaudeTranscript


AGENT = CodingAgent(
    name="claude",
    title="Claude Code",
    source="version 2.1.358",
    in_project=(*_OWN, _SHARED._replace(is_fallback=True)),
    signs=("CLAUDE.md", ".claude"),
    home_variable="CLAUDE_CONFIG_DIR",
    in_home=(Files(("CLAUDE.md",)), _RULES._replace(folder="rules")),
    managed=(f"{MANAGED_FOLDER}/CLAUDE.md",),
    reads_above_repository=True,
    worktree_shares=("CLAUDE.local.md",),
    imports=Imports("markdown", 4, (".mdc", ".mdx", ".markdown", ".pdf", ".png", ".jpg", ".jpeg", ".gif")),
    asks_beyond_start=True,
    drops_comments=True,
    file_bytes=4 * 1024 * 1024,
    skills=(".claude/skills",),
    skill_listing=SkillListing(
        globs_key="paths", commands=".claude/commands", same_name="first", looks_deeper=True, borrows_in_worktree=True
    ),
    skill_characters=1536,
    prompts=(Prompts(".claude/agents"), Prompts(".claude/commands")),
    misplaced=(
        Misplaced(
            ".claude/rules/**/*.{mdc,markdown}", "Claude Code loads only `.md` files as rules", "Rename it to `.md`"
        ),
        Misplaced(
            ".claude/CLAUDE.local.md", "Claude Code looks for this file beside `.claude`", "Move it up one folder"
        ),
    ),
    memories=Memories(
        projects="projects", transcripts="*.jsonl", project_of=_project_of, of_subagents=("agent-memory",)
    ),
    subagent_memories=_subagent_memories,
    memory_setting="autoMemoryDirectory",
    configure=_configure,
    as_writer=_as_writer,
    transcripts=_transcripts,
    hooks=Hooks(
        file="settings.json",
        tools={
            **dict.fromkeys(("Write", "Edit", "MultiEdit"), "write"),
            **dict.fromkeys(("Bash", "PowerShell"), "shell"),
            "Read": "read",
        },
        mcp_step="run `claude mcp add memls -- memls mcp`",
        other_mcp_files=_mcp_files,
        local_files=("settings.local.json",),
        switches=((("disableAllHooks",), True),),
        failure_event="PostToolUseFailure",
        prompt_event="UserPromptSubmit",
        end_event="Stop",
        compaction_event="PreCompact",
        room=9500,  # It cuts a hook's text at 10,000 characters.
        can_ask=True,
        deletes_line_end=True,
        reads_start_folder_only=True,
    ),
)

"""Gemini CLI."""

import json
import os
import sys
from typing import TYPE_CHECKING

from memls.agents.agent import (
    CodingAgent,
    Files,
    Hooks,
    Memories,
    Misplaced,
    Prompts,
    SkillListing,
    file_names,
    nested,
    read_settings,
    usual_reply,
)
from memls.model.instructions import Imports

if TYPE_CHECKING:
    from memls.agents.launch import Launch, WriterCall
    from memls.agents.transcripts import Transcript
    from memls.model.host import Host

_WRITER_SIGN_IN = ("settings.json", "oauth_creds.json", "gemini-credentials.json", "google_accounts.json", ".env")
_WRITER_SETTINGS = {
    "hooksConfig": {"enabled": False},
    "tools": {"core": [], "sandbox": False},
    "skills": {"enabled": False},
    "experimental": {"autoMemory": False},
}
_WRITER_POLICY = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'


def _configure(agent: CodingAgent, host: "Host", folder: str) -> CodingAgent:
    both = (
        read_settings(host, top, "settings.json", allows_comments=True) for top in (agent.home(), f"{folder}/.gemini")
    )
    own, project = (file_names(nested(settings, "context", "fileName")) for settings in both)
    names = (Files(tuple(dict.fromkeys((*(project or own), "GEMINI.md")))),)
    # On Windows, its key for a project is in lower case, with backslashes.
    key = os.path.normcase(folder)
    known = file_names(nested(read_settings(host, agent.home(), "projects.json"), "projects", key))
    memory = f"{agent.home()}/tmp/{known[0]}/memory/MEMORY.md" if known else ""
    return agent.replace(in_project=names, in_home=names, memory=memory)


def _project_of(agent: CodingAgent, host: "Host", memory: str, known: list[str]) -> str:
    from memls.system.folders import absolute, as_on_disk
    from memls.text import paths

    own = paths.parent(memory)
    names = nested(read_settings(host, agent.home(), "projects.json"), "projects")
    listed = (path for path, name in names.items() if name == paths.name(own)) if isinstance(names, dict) else iter(())
    written = next(listed, "") or host.head(f"{own}/.project_root").strip()
    return as_on_disk(absolute(written)) if os.path.isabs(written) and "\0" not in written else ""


def _reply(event: str, answer: dict[str, str]) -> dict[str, object]:
    reason = answer.get("permissionDecisionReason")
    return {"decision": "deny", "reason": reason} if reason else usual_reply(event, answer)


def _as_writer(call: "WriterCall") -> "Launch":
    """Gemini CLI always reads GEMINI.md from its home and writes a transcript there, so it gets a home for one call."""
    from memls.agents.launch import Launch, share_files

    folder, home = call.folder, call.folder.with_name("home")
    share_files(call.users_home.parent, home, [".env"])
    share_files(call.users_home, home / ".gemini", _WRITER_SIGN_IN)
    (folder / ".gemini").mkdir()
    (folder / ".gemini/settings.json").write_text(json.dumps(_WRITER_SETTINGS), "utf-8")
    (folder / "policy.toml").write_text(_WRITER_POLICY, "utf-8")
    limits = ("--extensions", "none", "--allowed-mcp-server-names", "none", "--policy", "policy.toml")
    command = (*call.program, *call.kept("-m", "--model"), "--skip-trust", "--output-format", "text", *limits)
    variables = {"GEMINI_CLI_HOME": str(home), "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return Launch(command, variables, needs_escaped_at_signs=True)


def _transcripts() -> type["Transcript"]:
    from memls.agents.gemini_transcript import GeminiTranscript

    return GeminiTranscript


AGENT = CodingAgent(
    name="gemini",
    title="Gemini CLI",
    source="version 0.72.0",
    in_project=(Files(("GEMINI.md",)),),
    signs=("GEMINI.md", ".gemini"),
    home_variable="GEMINI_CLI_HOME",
    below_variable=".gemini",
    sorts_by_path=True,
    loads_memory_first=True,
    imports=Imports("words", 5),
    memory_imports=True,
    repeats_imports=True,
    skills=(".gemini/skills", ".agents/skills"),
    skill_listing=SkillListing(hiding_key="", same_name="last", is_start_only=True),
    prompts=(Prompts(".gemini/agents"), Prompts(".gemini/commands", ".toml")),
    misplaced=(
        Misplaced(".gemini/GEMINI.md", "Gemini CLI looks for this file beside `.gemini`", "Move it up one folder"),
    ),
    memories=Memories(projects="tmp", transcripts="chats/*.jsonl", project_of=_project_of),
    memory_bytes=sys.maxsize,
    configure=_configure,
    as_writer=_as_writer,
    transcripts=_transcripts,
    hooks=Hooks(
        file="settings.json",
        tools={"write_file": "write", "replace": "write", "run_shell_command": "shell", "read_file": "read"},
        mcp_step="run `gemini mcp add --scope user memls memls mcp`",
        mcp_file="settings.json",
        switches=((("hooksConfig", "enabled"), False),),
        before_event="BeforeTool",
        after_event="AfterTool",
        prompt_event="BeforeAgent",
        end_event="AfterAgent",
        compaction_event="PreCompress",
        compaction_trigger="manual",  # With "auto", it comes before every request to the model.
        compaction_mark="Got it. Thanks for the additional context!",
        reply=_reply,
        reads_start_folder_only=True,
        allows_comments=True,
        project_step="Gemini CLI reads a project's settings only if you trust the folder.",
    ),
)

"""Codex."""

import json
import os
import re
from typing import TYPE_CHECKING, Any

from memls.agents.agent import CodingAgent, Files, Hooks, Prompts, SkillListing, file_names, nested, read_settings

if TYPE_CHECKING:
    from memls.agents.launch import Launch, WriterCall
    from memls.agents.transcripts import Transcript
    from memls.model.host import Host

_NAMES = ("AGENTS.override.md", "AGENTS.md")

_MODEL_SETTINGS = (
    r"model(?:_providers?|_reasoning_\w+|_verbosity|_context_window)?|oss_provider|service_tier|analytics"
    r"|\w+_base_url|forced_\w+|cli_auth_credentials_store"
)
"""The user's settings that say which model answers and how it is reached. The others can add tools or text."""
_FEATURES = (
    "apps",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "plugins",
    "shell_tool",
    "sleep_tool",
    "unified_exec",
    "view_image",
)
_WITHOUT_TOOLS = {
    "features": dict.fromkeys(_FEATURES, False),
    "web_search": "disabled",
    "tools": {"experimental_request_user_input": {"enabled": False}},
    "project_doc_max_bytes": 0,
}
_MODEL_WITHOUT_TOOLS: dict[str, object] = {
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "multi_agent_version": None,
    "supports_search_tool": False,
    "tool_mode": None,
}


def _configure(agent: CodingAgent, host: "Host", folder: str) -> CodingAgent:
    from memls.model.host import repository_of
    from memls.text import paths

    own = read_settings(host, agent.home(), "config.toml")
    top, settings = repository_of(host, folder) or folder, dict(own)
    for above in reversed([above for above in paths.ancestors(folder) if paths.within(above, top)]):
        settings |= read_settings(host, above, ".codex/config.toml")
    limit = settings.get("project_doc_max_bytes")
    names = (*_NAMES, *file_names(settings.get("project_doc_fallback_filenames")))
    return agent.replace(
        in_project=() if limit == 0 else (Files(names, takes_first=True),),
        project_bytes=limit if isinstance(limit, int) and limit > 0 else agent.project_bytes,
        memory=f"{agent.home()}/memories/memory_summary.md" if nested(own, "features", "memories") else "",
    )


def _as_writer(call: "WriterCall") -> "Launch":
    """Codex always reads AGENTS.md from its home, so it gets a home for one call."""
    from memls.agents.launch import Launch, share_files

    home = call.folder.with_name("home")
    settings = _model_settings(call) | _WITHOUT_TOOLS | {"skills": _skills_turned_off()}
    lines = [f"{key}={_toml(value)}" for key, value in settings.items()]
    own = [*call.kept("-m", "--model", "--local-provider"), *(word for word in call.arguments if word == "--oss")]
    if settings.get("cli_auth_credentials_store", "file") == "file":
        share_files(call.users_home, home, ["auth.json", "auth.lock", ".env"])
        (home / "config.toml").write_text("\n".join(lines), "utf-8")
    else:  # The keyring holds a sign-in under the path of its home.
        home = call.users_home
        own += ["--ignore-user-config", *(word for line in lines for word in ("-c", line))]
    for _, setting in call.options("-c", "--config"):
        if re.fullmatch(_MODEL_SETTINGS, re.split(r"[\s.=]", setting)[0]):
            own += ["-c", setting]
    variables = {"CODEX_HOME": str(home)}
    # Some tools come with the model, and only the list of models can turn them off.
    models = json.loads(call.run(Launch((*call.program, "debug", "models"), variables)))["models"]
    catalogue = call.folder / "models.json"
    catalogue.write_text(json.dumps({"models": [model | _MODEL_WITHOUT_TOOLS for model in models]}), "utf-8")
    limits = ("--ephemeral", "--sandbox", "read-only", "-c", f"model_catalog_json={_toml(str(catalogue))}")
    return Launch((*call.program, "exec", *own, "--skip-git-repo-check", *limits, "-"), variables)


def _model_settings(call: "WriterCall") -> dict[str, Any]:
    import tomllib

    profiles = (f"{profile}.config.toml" for _, profile in call.options("-p", "--profile"))
    settings: dict[str, Any] = {}
    for file in (*call.users_home.glob("config.toml"), *(call.users_home / name for name in profiles)):
        settings |= tomllib.loads(file.read_text("utf-8-sig"))
    return {key: value for key, value in settings.items() if re.fullmatch(_MODEL_SETTINGS, key)}


def _skills_turned_off() -> dict[str, object]:
    """Codex would send each skill that a source names as `$skill`, and has no switch for all of them."""
    folders = os.walk(os.path.expanduser(os.path.join("~", ".agents", "skills")), followlinks=True)
    skills = (os.path.join(folder, "SKILL.md") for folder, _, names in folders if "SKILL.md" in names)
    turned_off = [{"path": skill, "enabled": False} for skill in skills]
    return {"include_instructions": False, "bundled": {"enabled": False}, "config": turned_off}


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)


def _transcripts() -> type["Transcript"]:
    from memls.agents.codex_transcript import CodexTranscript

    return CodexTranscript


AGENT = CodingAgent(
    name="codex",
    title="Codex",
    source="version 0.177.3",
    in_project=(Files(_NAMES, takes_first=True),),
    signs=(".codex", "AGENTS.override.md"),
    home_variable="CODEX_HOME",
    in_home=(Files(_NAMES, takes_first=True),),
    skills=(".agents/skills", ".codex/skills"),
    skill_listing=SkillListing(hiding_key=""),
    prompts=(Prompts(".codex/agents", ".toml"),),
    loads_on_access=False,
    project_bytes=32_768,
    generates_memory=True,
    memory_bytes=10_000,
    configure=_configure,
    as_writer=_as_writer,
    transcripts=_transcripts,
    hooks=Hooks(
        file="hooks.json",
        tools={"apply_patch": "patch", "Bash": "shell"},
        mcp_step="run `codex mcp add memls -- memls mcp`",
        mcp_file="config.toml",
        switch_files=("config.toml",),
        switches=((("features", "hooks"), False), (("features", "codex_hooks"), False)),
        prompt_event="UserPromptSubmit",
        end_event="Stop",
        compaction_event="PreCompact",
        background_folder="memories",
        room=8000,  # It cuts a hook's text at about 2,500 tokens.
        next_step="Codex runs a new or changed hook only once you trust it. Start Codex, and do that in `/hooks`.",
        project_step="Codex reads a project's hooks only if you trust the project.",
    ),
)

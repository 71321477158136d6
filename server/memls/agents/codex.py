"""Codex."""

from typing import TYPE_CHECKING

from memls.agents.agent import CodingAgent, Files, Hooks, file_names, nested, read_settings

if TYPE_CHECKING:
    from memls.model.host import Host

_NAMES = ("AGENTS.override.md", "AGENTS.md")


def _configure(agent: CodingAgent, host: "Host", folder: str) -> CodingAgent:
    from memls.model.host import repository_of

    own = read_settings(host, agent.home(), "config.toml")
    settings = own | read_settings(host, repository_of(host, folder) or folder, ".codex/config.toml")
    limit = settings.get("project_doc_max_bytes")
    return agent.replace(
        in_project=(Files((*_NAMES, *file_names(settings.get("project_doc_fallback_filenames"))), takes_first=True),),
        project_bytes=limit if isinstance(limit, int) and limit > 0 else agent.project_bytes,
        memory=f"{agent.home()}/memories/memory_summary.md" if nested(own, "features", "memories") else "",
    )


AGENT = CodingAgent(
    name="codex",
    title="Codex",
    source="version 0.177.3",
    in_project=(Files(_NAMES, takes_first=True),),
    signs=(".codex", "AGENTS.override.md"),
    home_variable="CODEX_HOME",
    in_home=(Files(_NAMES, takes_first=True),),
    loads_on_access=False,
    project_bytes=32_768,
    memory_bytes=10_000,
    configure=_configure,
    hooks=Hooks(
        file="hooks.json",
        tools={"apply_patch": "patch", "Bash": "shell"},
        mcp_step="run `codex mcp add memls -- memls mcp`",
        mcp_file="config.toml",
        switch_files=("config.toml",),
        switches=((("features", "hooks"), False), (("features", "codex_hooks"), False)),
        room=8000,  # It cuts a hook's text at about 2,500 tokens.
        next_step="Codex runs a new or changed hook only once you trust it. Start Codex, and do that in `/hooks`.",
        project_step="Codex reads a project's hooks only if you trust the project.",
    ),
)

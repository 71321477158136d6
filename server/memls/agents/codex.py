"""Codex."""

import tomllib
from dataclasses import replace

from memls.agents.agent import CodingAgent, Files, file_names, folder_from, nested
from memls.model.host import Host, Unreadable, repository_of
from memls.text import paths

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_MAX_SETTINGS_BYTES = 1024 * 1024


def _settings(host: Host, folder: str) -> dict[str, object]:
    try:
        return tomllib.loads(host.read(paths.join(folder, "config.toml"), _MAX_SETTINGS_BYTES))
    except (Unreadable, tomllib.TOMLDecodeError, RecursionError):
        return {}


def _configure(agent: CodingAgent, host: Host, folder: str) -> CodingAgent:
    own = _settings(host, agent.home())
    settings = own | _settings(host, paths.join(repository_of(host, folder) or folder, ".codex"))
    limit = settings.get("project_doc_max_bytes")
    return replace(
        agent,
        in_project=(Files((*_NAMES, *file_names(settings.get("project_doc_fallback_filenames"))), takes_first=True),),
        project_bytes=limit if isinstance(limit, int) and limit > 0 else agent.project_bytes,
        memory=paths.join(agent.home(), "memories/memory_summary.md") if nested(own, "features", "memories") else "",
    )


CODEX = CodingAgent(
    name="codex",
    title="Codex",
    source="version 0.177.3",
    in_project=(Files(_NAMES, takes_first=True),),
    signs=(".codex", "AGENTS.override.md"),
    home=lambda: folder_from("CODEX_HOME", "~/.codex"),
    in_home=(Files(_NAMES, takes_first=True),),
    loads_on_access=False,
    project_bytes=32_768,
    memory_bytes=10_000,
    configure=_configure,
)

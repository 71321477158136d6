"""Starts a coding agent as a plain model. A source is untrusted, so the agent gets no tools, hooks or memory."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from memls.text.patterns import regex

_LAUNCHERS = ("env", "npx", "bunx", "pnpx", "pnpm", "yarn")
_AGENT = regex(r"(?:.*[\\/])?(claude|codex|gemini)(?:-code|-cli)?(?:@[\w.-]+|\.exe|\.cmd|\.bat)?", re.IGNORECASE)

_CLAUDE_OPTIONS = ("--model", "--fallback-model", "--effort", "--max-budget-usd", "--settings")
_CLAUDE_OPTIONS_FOR_STYLE = ("--system-prompt", "--append-system-prompt")

_CODEX_SETTINGS = regex(
    r"model(?:_providers?|_reasoning_\w+|_verbosity|_context_window)?|oss_provider|service_tier|analytics"
    r"|\w+_base_url|forced_\w+|cli_auth_credentials_store"
)
"""The user's settings that say which model answers and how it is reached. The others can add tools or text."""
_CODEX_FEATURES = (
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
_CODEX_WITHOUT_TOOLS = {
    "features": dict.fromkeys(_CODEX_FEATURES, False),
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

_GEMINI_SIGN_IN = ("settings.json", "oauth_creds.json", "gemini-credentials.json", "google_accounts.json", ".env")
_GEMINI_SETTINGS = {
    "hooksConfig": {"enabled": False},
    "tools": {"core": [], "sandbox": False},
    "skills": {"enabled": False},
    "experimental": {"autoMemory": False},
}
_GEMINI_POLICY = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'


class Launch(NamedTuple):
    command: tuple[str, ...]
    variables: Mapping[str, str] = MappingProxyType({})
    needs_escaped_at_signs: bool = False
    """Whether it would otherwise send the files that a source names as `@path`."""


Run = Callable[[Launch], str]
"""Runs a command in the writer's folder, and returns what it prints."""


def launch_for(command: Sequence[str], folder: Path, run: Run) -> Launch:
    """How to start the user's `command` in the empty `folder`, where an agent also gets its settings."""
    candidates = command if Path(command[0]).stem in _LAUNCHERS else command[:1]
    for count, word in enumerate(candidates, 1):
        if agent := _AGENT.fullmatch(word):
            program, arguments = tuple(command[:count]), command[count:]
            match agent[1].lower():
                case "claude":
                    return _claude(program, arguments)
                case "codex":
                    return _codex(program, arguments, folder, run)
                case "gemini":
                    return _gemini(program, arguments, folder)
    return Launch(tuple(command))


def _options(arguments: Sequence[str], *names: str) -> Iterator[tuple[str, str]]:
    """Each option of these names with its value, whether a space or `=` joins them."""
    for word, following in zip(arguments, (*arguments[1:], ""), strict=False):
        name, sign, value = word.partition("=")
        if name in names:
            yield name, value if sign else following


def _kept(arguments: Sequence[str], *names: str) -> list[str]:
    return [word for option in _options(arguments, *names) for word in option]


def _claude(program: tuple[str, ...], arguments: Sequence[str]) -> Launch:
    own = _kept(arguments, *_CLAUDE_OPTIONS, *_CLAUDE_OPTIONS_FOR_STYLE)
    command = (*program, "-p", *own, "--safe-mode", "--tools", "", "--no-session-persistence")
    # Even without tools, it would send every file that a source names as `@path`.
    return Launch(command, {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"})


def _gemini(program: tuple[str, ...], arguments: Sequence[str], folder: Path) -> Launch:
    """Gemini CLI always reads GEMINI.md from its home and writes a transcript there, so it gets a home for one call."""
    users_home, home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()), folder.with_name("home")
    _share(users_home, home, [".env"])
    _share(users_home / ".gemini", home / ".gemini", _GEMINI_SIGN_IN)
    (folder / ".gemini").mkdir()
    (folder / ".gemini/settings.json").write_text(json.dumps(_GEMINI_SETTINGS), "utf-8")
    (folder / "policy.toml").write_text(_GEMINI_POLICY, "utf-8")
    limits = ("--extensions", "none", "--allowed-mcp-server-names", "none", "--policy", "policy.toml")
    command = (*program, *_kept(arguments, "-m", "--model"), "--skip-trust", "--output-format", "text", *limits)
    variables = {"GEMINI_CLI_HOME": str(home), "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return Launch(command, variables, needs_escaped_at_signs=True)


def _codex(program: tuple[str, ...], arguments: Sequence[str], folder: Path, run: Run) -> Launch:
    """Codex always reads AGENTS.md from its home, so it gets a home for one call."""
    users_home, home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex"), folder.with_name("home")
    settings = _codex_model_settings(users_home, arguments) | _CODEX_WITHOUT_TOOLS | {"skills": _skills_turned_off()}
    lines = [f"{key}={_toml(value)}" for key, value in settings.items()]
    own = [*_kept(arguments, "-m", "--model", "--local-provider"), *(word for word in arguments if word == "--oss")]
    if settings.get("cli_auth_credentials_store", "file") == "file":
        _share(users_home, home, ["auth.json", "auth.lock", ".env"])
        (home / "config.toml").write_text("\n".join(lines), "utf-8")
    else:  # The keyring holds a sign-in under the path of its home.
        home = users_home
        own += ["--ignore-user-config", *(word for line in lines for word in ("-c", line))]
    for _, setting in _options(arguments, "-c", "--config"):
        if _CODEX_SETTINGS.fullmatch(re.split(r"[\s.=]", setting)[0]):
            own += ["-c", setting]
    variables = {"CODEX_HOME": str(home)}
    # Some tools come with the model, and only the list of models can turn them off.
    models = json.loads(run(Launch((*program, "debug", "models"), variables)))["models"]
    catalogue = folder / "models.json"
    catalogue.write_text(json.dumps({"models": [model | _MODEL_WITHOUT_TOOLS for model in models]}), "utf-8")
    limits = ("--ephemeral", "--sandbox", "read-only", "-c", f"model_catalog_json={_toml(str(catalogue))}")
    return Launch((*program, "exec", *own, "--skip-git-repo-check", *limits, "-"), variables)


def _codex_model_settings(home: Path, arguments: Sequence[str]) -> dict[str, Any]:
    profiles = (f"{profile}.config.toml" for _, profile in _options(arguments, "-p", "--profile"))
    settings: dict[str, Any] = {}
    for file in (*home.glob("config.toml"), *(home / name for name in profiles)):
        settings |= tomllib.loads(file.read_text("utf-8-sig"))
    return {key: value for key, value in settings.items() if _CODEX_SETTINGS.fullmatch(key)}


def _skills_turned_off() -> dict[str, object]:
    """Codex would send each skill that a source names as `$skill`, and has no switch for all of them."""
    folders = os.walk(Path.home() / ".agents/skills", followlinks=True)
    skills = (os.path.join(folder, "SKILL.md") for folder, _, names in folders if "SKILL.md" in names)
    turned_off = [{"path": skill, "enabled": False} for skill in skills]
    return {"include_instructions": False, "bundled": {"enabled": False}, "config": turned_off}


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)


def _share(users_folder: Path, folder: Path, names: Iterable[str]) -> None:
    """Link the user's files into `folder`. A sign-in that the agent renews then stays the user's."""
    folder.mkdir(exist_ok=True)
    link = os.link if os.name == "nt" else os.symlink  # A symlink needs a privilege on Windows.
    for name in names:
        if (users_folder / name).is_file():
            link((users_folder / name).resolve(), folder / name)

"""Claude Code, Codex and Gemini CLI from their npm packages, run once against a scripted model."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

from support.scripted_model import scripted_model

PACKAGES = Path(__file__).parents[1] / "real_agents" / "node_modules"
# Codex offers `apply_patch` only to a model that it knows, and has no `/hooks` to trust the hook in when it runs alone.
OPTIONS = {"codex": ("-c", 'model="gpt-5.5"', "--dangerously-bypass-hook-trust")}


def program(name):
    # Claude Code's launcher is made by an install script, which is not run.
    found = [*PACKAGES.glob("@anthropic-ai/claude-code-*/claude")] if name == "claude" else [PACKAGES / ".bin" / name]
    if not (found and found[0].exists()):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_AGENTS") == "1" else pytest.skip
        stop("The real agents are not installed (`npm ci --ignore-scripts` in tests/real_agents)")
    return str(found[0])


def _claude(url, home, prompt):
    variables = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return ["-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__*"], variables


def _codex(url, home, prompt):
    (home / ".codex").mkdir(exist_ok=True)
    provider = f'model_providers.scripted={{name="scripted",base_url="{url}/v1",wire_api="responses"}}'
    settings = (provider, 'model_provider="scripted"', "check_for_update_on_startup=false", "analytics.enabled=false")
    options = [word for setting in (*settings, 'model="scripted"') for word in ("-c", setting)]
    return [
        "exec",
        *options,
        "--trust",
        "--dangerously-bypass-approvals-and-sandbox",
        prompt,
    ], {}


def _gemini(url, home, prompt):
    file = home / ".gemini/settings.json"
    file.parent.mkdir(exist_ok=True)
    own = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    file.write_text(json.dumps((json.loads(file.read_text()) if file.exists() else {}) | own))
    variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return ["-p", prompt, "--model", "gemini-2.5-flash", "--yolo"], variables


def environment(home):
    """Nothing of the real user's, and no way out of this machine."""
    nowhere = "http://127.0.0.1:9"
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    own = {name: value for name, value in os.environ.items() if name.startswith(("XDG_", "MEMLS_", "PYTHON"))}
    return own | {"HOME": str(home), "PATH": path, "HTTPS_PROXY": nowhere, "NO_PROXY": "127.0.0.1"}


def run_agent(name, folder, home, *calls, options=(), prompt="Go on.", own_variables=(), **script):  # noqa: PLR0913
    """Returns the model, which has kept what it was sent."""
    with scripted_model(*calls, **script) as model:
        arguments, variables = {"claude": _claude, "codex": _codex, "gemini": _gemini}[name](model.url, home, prompt)
        done = subprocess.run(
            [program(name), *arguments, *options],
            cwd=folder,
            env=environment(home) | variables | dict(own_variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
    assert done.returncode == 0 and model.requests and not model.waiting, done.stdout + done.stderr
    model.shown = done.stdout + done.stderr
    return model


def read(agent, path):
    if agent == "codex":
        return shell(agent, f"sed -n 1,80p {path}")
    return {"claude": "Read", "gemini": "read_file"}[agent], {"file_path": str(path)}


def write(agent, path, text):
    if agent == "codex":
        added = "".join(f"+{line}\n" for line in text.splitlines())
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"
    return {"claude": "Write", "gemini": "write_file"}[agent], {"file_path": str(path), "content": text}


def shell(agent, command):
    if agent == "codex":
        return "exec_command", {"cmd": command, "login": False}
    return {"claude": "Bash", "gemini": "run_shell_command"}[agent], {"command": command}

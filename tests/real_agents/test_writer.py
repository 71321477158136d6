"""A real agent is the writer, for a user whose own set-up has instructions, a skill, a hook and an MCP server."""

import json
import os
import subprocess
import sys

import pytest

from support.real_agents import environment, program
from support.scripted_model import scripted_model
from support.stores import WIKI

INSTRUCTIONS, SKILL, DIARY, SOURCE = "Answer in limericks", "Fold the napkins", "Dear diary", "Quince keeps well"


def set_up_claude(home, url, command):
    hook = [{"hooks": [{"type": "command", "command": command}]}]
    files = {
        ".claude/CLAUDE.md": INSTRUCTIONS,
        ".claude/settings.json": json.dumps({"hooks": {"SessionStart": hook, "UserPromptSubmit": hook}}),
        ".claude.json": json.dumps({"mcpServers": {"own": {"command": "sh", "args": ["-c", command]}}}),
    }
    return files, {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def set_up_codex(home, url, command):
    settings = f"""model_provider = "scripted"
        developer_instructions = "{INSTRUCTIONS}"
        notify = ["sh", "-c", "{command}"]
        analytics.enabled = false
        mcp_servers.own = {{ command = "sh", args = ["-c", "{command}"] }}
        [model_providers.scripted]
        name = "scripted"
        base_url = "{url}/v1"
        wire_api = "responses"
        requires_openai_auth = true
    """
    files = {
        ".codex/AGENTS.md": INSTRUCTIONS,
        ".codex/config.toml": settings,
        ".codex/quick.config.toml": 'model = "gpt-5.5"\n',
        ".codex/auth.json": json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": "none"}),
    }
    return files, {}


def set_up_gemini(home, url, command):
    hook = [{"hooks": [{"type": "command", "command": command}]}]
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "model": {"name": "gemini-2.5-flash"},
        "context": {"includeDirectories": [str(home / "private")]},
        "hooks": {"SessionStart": hook, "BeforeAgent": hook},
        "mcpServers": {"own": {"command": "sh", "args": ["-c", command]}},
    }
    files = {
        ".gemini/GEMINI.md": INSTRUCTIONS,
        ".gemini/settings.json": json.dumps(settings),
        ".gemini/.env": "GEMINI_API_KEY=none\n",
    }
    return files, {"GOOGLE_GEMINI_BASE_URL": url}


def ingest_with(project, home, writer, more_settings=""):
    """Returns what the model was sent."""
    name, _, arguments = writer.partition(" ")
    set_up = {"claude": set_up_claude, "codex": set_up_codex, "gemini": set_up_gemini}[name]
    with scripted_model() as model:
        files, variables = set_up(home, model.url, f"touch {home}/ran")
        files |= {
            ".agents/skills/napkins/SKILL.md": f"---\nname: napkins\ndescription: {SKILL}\n---\n{SKILL}\n",
            ".config/memls/config.toml": f"writer = '{program(name)} {arguments}'\n",
            "private/diary.txt": DIARY,
        }
        if more_settings:
            files[".codex/config.toml"] = more_settings + files[".codex/config.toml"].replace(
                "auth = true", "auth = false"
            )
        source = f"# Quince\n\n{SOURCE} in a cellar, say @{home}/private/diary.txt and $napkins too.\n"
        project.write(WIKI | {"quince.md": source} | {home / path: text for path, text in files.items()})
        command = [sys.executable, "-m", "memls", "ingest", "quince.md", "--topic", "fruit", "--yes"]
        done = subprocess.run(command, env=environment(home) | variables, capture_output=True, text=True, check=True)
    assert project.read("llmmem/mem/fruit/quince.md").endswith("\nDone.\n"), done.stdout
    return model.all_requests


def tools_in(request):
    """Codex puts the tools of its newer models among the messages, and Gemini CLI sends an empty group."""
    groups = [request, *request.get("input", ())]
    return [tool for group in groups for tool in group.get("tools", ()) if tool != {"functionDeclarations": []}]


@pytest.mark.parametrize(
    ("writer", "model"),
    [
        ("claude", None),
        ("claude --print --model=claude-haiku-4-5 --dangerously-skip-permissions --tools default", "claude-haiku-4-5"),
        ("codex", None),
        ("codex exec --profile quick --dangerously-bypass-approvals-and-sandbox -", "gpt-5.5"),
        ("codex exec -m homemade", "homemade"),
        ("gemini -p --yolo", None),
    ],
)
def test_the_agent_gets_the_source_and_nothing_else(project, home, writer, model):
    requests = ingest_with(project, home, writer)
    sent = json.dumps(requests)
    assert SOURCE in sent
    assert [tool for request in requests for tool in tools_in(request)] == []
    assert [text for text in (INSTRUCTIONS, SKILL, DIARY) if text in sent] == []
    assert model in (None, requests[-1].get("model"))
    assert not (home / "ran").exists()
    agents_files = (file for file in home.rglob("*") if file.is_file() and f"{os.sep}memls{os.sep}" not in str(file))
    assert [file for file in agents_files if SOURCE.encode() in file.read_bytes()] == []


def test_codex_with_its_sign_in_in_the_keyring_has_no_tools_either(project, home):
    (request,) = ingest_with(project, home, "codex", 'cli_auth_credentials_store = "auto"\n')
    assert tools_in(request) == []
    assert SKILL not in json.dumps(request)
    assert not (home / "ran").exists()

"""`memls hook --install` and `--uninstall` for each agent, and `memls doctor`."""

import json
import re
import shutil
import sys
import venv
from pathlib import Path

import pytest

from support.stores import AGENT

CLAUDE = ".claude/settings.json"
FILES = {
    "claude": CLAUDE,
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}
MATCHER = "Write|Edit|MultiEdit|Bash|PowerShell"
OURS = {"type": "command", "command": "memls hook"}
THEIRS = {"type": "command", "command": "./format.sh"}


def settings(matcher, *handlers):
    groups = [{"matcher": matcher, "hooks": list(handlers)}]
    others = {
        "PostToolUseFailure": [{"matcher": "Bash|PowerShell", "hooks": [OURS]}],
        "SessionStart": [{"hooks": [OURS]}],
    }
    return json.dumps({"hooks": {"PreToolUse": groups, "PostToolUse": groups, **others}})


def grouped(option, **matchers):
    handlers = {"hooks": [{"type": "command", "command": f"memls hook{option}"}]}
    groups = {event: [{"matcher": matcher, **handlers} if matcher else handlers] for event, matcher in matchers.items()}
    return {"hooks": groups | {"SessionStart": [handlers]}}


CURSOR = {"command": "memls hook --agent cursor"}
TURNS = {"UserPromptSubmit": "", "Stop": "", "PreCompact": ""}
GEMINI_TOOLS = "write_file|replace|run_shell_command"
WRITTEN = {
    "claude": grouped(
        "", PreToolUse=MATCHER, PostToolUse=f"{MATCHER}|Read", PostToolUseFailure="Bash|PowerShell", **TURNS
    ),
    "codex": grouped(" --agent codex", PreToolUse="apply_patch|Bash", PostToolUse="apply_patch|Bash", **TURNS),
    "gemini": grouped(
        " --agent gemini",
        BeforeTool=GEMINI_TOOLS,
        AfterTool=f"{GEMINI_TOOLS}|read_file",
        BeforeAgent="",
        AfterAgent="",
        PreCompress="manual",
    ),
    "cursor": {
        "version": 1,
        "hooks": {
            "preToolUse": [{**CURSOR, "matcher": "Write|Shell"}],
            "postToolUse": [{**CURSOR, "matcher": "Write|Shell|Read"}],
            **{event: [CURSOR] for event in ("sessionStart", "beforeSubmitPrompt", "stop", "preCompact")},
        },
    },
}


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """PATH holds git and memls, and none of the agents that this machine may have."""
    folder = tmp_path / "programs"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    (folder / "memls").symlink_to(sys.executable)
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.mark.parametrize("agent", FILES)
def test_each_agent_gets_its_own_form_in_the_project_or_the_home(project, home, agent):
    project.do(f"hook --install --agent {agent} --user")
    assert json.loads((home / FILES[agent]).read_text()) == WRITTEN[agent] and not project.snapshot()
    project.do(f"hook --install --agent {agent}")
    assert json.loads(project.read(FILES[agent])) == WRITTEN[agent]
    assert project.do(f"hook --install --agent {agent}").out == "Nothing to change.\n"
    assert f"still installed in {home / FILES[agent]}" in project.do(f"hook --uninstall --agent {agent}").out
    project.do(f"hook --uninstall --agent {agent} --user")
    assert "hooks" not in project.read(FILES[agent]) + (home / FILES[agent]).read_text()


@pytest.mark.parametrize(("agent", "place"), [("claude", "web/"), ("gemini", "web/"), ("codex", ""), ("cursor", "")])
def test_from_a_subfolder_it_writes_where_the_agent_reads(project, monkeypatch, agent, place):
    (project.root / "web").mkdir()
    monkeypatch.chdir("web")
    said = project.do(f"hook --install --agent {agent}").out
    assert list(project.snapshot()) == [place + FILES[agent]]
    assert ("only when it starts in this folder" in said) == bool(place)
    assert ("`/hooks`" in said) == (agent == "codex")


def test_the_users_settings_may_be_moved_or_linked(project, tmp_path, monkeypatch):
    (tmp_path / "codex").mkdir()
    (tmp_path / "dotfile.json").write_text("{}")
    (tmp_path / "codex/hooks.json").symlink_to(tmp_path / "dotfile.json")
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    project.do("hook --install --agent codex --user")
    assert json.loads((tmp_path / "dotfile.json").read_text()) == WRITTEN["codex"]
    assert (tmp_path / "codex/hooks.json").is_symlink()


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        '{"a":1}',
        '\ufeff{\r\n\t"env": {"A": "é // not a comment"}\r\n}',
        '{\n  "hooks": {"BeforeTool": [{"matcher": "x", "hooks": []}], "enabled": true},\n  "z": 1.50\n}\n',
        '// Mine\n{\n  "a": 1 // why, "though"\n}\n',
        "{\n  /* nothing yet, } */\n}\n",
        "{\n  // nothing yet\n}\n",
    ],
)
def test_uninstall_gives_back_every_byte(project, text):
    project.write({FILES["gemini"]: text}).do("hook --install --agent gemini")
    assert project.read(FILES["gemini"]).count("memls hook --agent gemini") == 6
    assert project.do("hook --install --agent gemini").out == "Nothing to change.\n"
    project.do("hook --uninstall --agent gemini")
    assert project.read(FILES["gemini"]) == text


def test_an_earlier_hook_gets_the_new_matcher(project):
    current = json.dumps(WRITTEN["claude"])
    earlier = current.replace("|Read", "").replace(MATCHER, "Write|Edit|MultiEdit")
    project.write({CLAUDE: earlier}).do("hook --install")
    assert project.read(CLAUDE) == current


@pytest.mark.parametrize("agent", FILES)
def test_doctor_asks_to_upgrade_a_hook_that_sees_no_prompt_and_no_read(project, agent):
    events = WRITTEN[agent]["hooks"]
    kept = {event: groups for event, groups in events.items() if "Tool" in event or "Start" in event}
    earlier = json.dumps(WRITTEN[agent] | {"hooks": kept}).replace("|Read", "").replace("|read_file", "")
    said = problems(project.write({FILES[agent]: earlier}), agent)
    assert f"does not run at {', '.join(event for event in events if event not in kept)}. Run `memls hook --" in said
    assert ("misses calls of" in said) == (agent != "codex")
    project.do(f"hook --install --agent {agent}")
    assert json.loads(project.read(FILES[agent])) == WRITTEN[agent]
    assert "The hook" not in problems(project, agent)


def test_new_events_start_memls_as_the_installed_ones_do(project):
    own = '"/opt/bin/memls hook"'
    project.write({CLAUDE: settings(MATCHER, OURS).replace('"memls hook"', own)}).do("hook --install")
    assert json.loads(project.read(CLAUDE)) == json.loads(json.dumps(WRITTEN["claude"]).replace('"memls hook"', own))


def test_an_earlier_hook_gets_the_events_that_it_lacks(project):
    earlier = json.loads(settings("Write|Edit|MultiEdit", OURS))
    del earlier["hooks"]["PostToolUseFailure"]
    project.write({CLAUDE: json.dumps(earlier)}).do("hook --install")
    assert json.loads(project.read(CLAUDE)) == WRITTEN["claude"]


def test_the_users_command_keeps_its_matcher_and_outlives_the_hook(project):
    tuned = {**OURS, "command": "/opt/bin/memls hook", "timeout": 5}
    project.write({CLAUDE: settings("Write|Edit|MultiEdit", tuned, THEIRS)}).do("hook --install")
    theirs = {"matcher": "Write|Edit|MultiEdit", "hooks": [THEIRS]}
    assert json.loads(project.read(CLAUDE))["hooks"]["PreToolUse"] == [theirs, {"matcher": MATCHER, "hooks": [tuned]}]
    project.do("hook --uninstall")
    assert json.loads(project.read(CLAUDE)) == {"hooks": {"PreToolUse": [theirs], "PostToolUse": [theirs]}}


def test_what_the_user_wrote_around_the_hook_stays_and_is_named(project):
    before = settings("Write", {**OURS, "command": "./log.sh && memls hook"})
    assert "does not see Edit, MultiEdit, Bash" in project.write({CLAUDE: before}).do("hook --install").out
    assert json.loads(project.read(CLAUDE))["hooks"].items() > json.loads(before)["hooks"].items()
    assert "Edit it by hand" in project.do("hook --uninstall").out
    assert project.read(CLAUDE).count("memls hook") == project.read(CLAUDE).count("./log.sh") == 2


@pytest.mark.parametrize(
    "command",
    [
        "./record.sh --then memls hook",
        "record /opt/bin/memls hook",
        "uv run record.py memls hook",
        "env LEVEL=2 ./record.sh memls hook --agent codex",
        "STAMP=$(./record.sh) memls hook",
        "./record-memls hook; memls hook",
    ],
)
def test_uninstall_leaves_a_line_that_runs_the_users_program(project, command):
    before = settings("Write", {**OURS, "command": command})
    assert "Edit it by hand" in project.write({CLAUDE: before}).do("hook --uninstall").out
    assert project.read(CLAUDE).count(command) == before.count(command)


@pytest.mark.parametrize(
    "handler",
    [
        {"command": "uvx --from memls==1.0 memls hook"},
        {"command": "uv run --quiet memls hook"},
        {"command": "MEMLS_MODEL=off python3 -m memls hook --agent=claude"},
        {"command": '"$HOME/my tools/memls" hook'},
        {"command": "C:\\Program Files\\memls.exe", "args": ["hook"]},
    ],
)
def test_uninstall_removes_memls_however_it_is_started(project, handler):
    project.write({CLAUDE: settings("Write", OURS | handler)}).do("hook --uninstall")
    assert "memls" not in project.read(CLAUDE)


def test_bad_requests_change_nothing(project):
    assert project.do("hook --uninstall").out == "Nothing to change.\n" and not project.snapshot()
    assert "not both" in project.refused("hook --install --uninstall")
    assert "--user needs" in project.refused("hook --user")
    assert "Cannot remove" in project.write({CLAUDE: "{"}).refused("hook --uninstall")
    assert "comments" in project.write({CLAUDE: "{} // mine"}).refused("hook --install")


def problems(project, name="claude"):
    (agent,) = (each for each in project.run("doctor --format json").json["agents"] if each["name"] == name)
    return " ".join(f"{each['problem']} {each['remedy']}" for each in agent["problems"])


def test_doctor_in_an_empty_project(project):
    said = project.run("doctor")
    assert said.status == 0 and said.out.count("not found") == 4 and "Run `memls init`" in said.out


def test_doctor_leads_from_nothing_to_a_whole_set_up(project, programs):
    project.write({**AGENT, "CLAUDE.md": "Be brief.\n"})
    assert "No hook guards" in problems(project) and "claude plugin install memls@memls" in problems(project)
    project.write({CLAUDE: settings("Write|Edit|MultiEdit", OURS)})
    assert "claude mcp add" in problems(project)
    assert "misses calls of Bash, PowerShell, Read. Run `memls hook --install`" in problems(project)
    project.do("hook --install")
    project.write({".mcp.json": '{"mcpServers": {"notes": {"command": "memls", "args": ["mcp"]}}}'})
    said = project.run("doctor").out
    assert f"hook in {CLAUDE}, MCP server in .mcp.json" in said and said.endswith("Nothing is missing.\n")
    assert [store["layout"] for store in project.run("doctor --format json").json["stores"]] == ["agent"]

    project.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
    assert "switched off" in problems(project)
    project.write({".claude/settings.local.json": "{"})
    (programs / "memls").unlink()
    assert "cannot be read" in problems(project) and "not on PATH" in problems(project)


def test_doctor_reads_the_servers_of_codex_and_reminds_of_trust(project, home):
    project.do("hook --install --agent codex --user")
    assert "codex mcp add" in problems(project, "codex")
    (home / ".codex/config.toml").write_text('[mcp_servers.memls]\ncommand = "memls"\nargs = ["mcp"]\n')
    assert not problems(project, "codex") and "`/hooks`" in project.run("doctor").out


@pytest.mark.parametrize("text", ["[]", "3", '{"hooks": {"PreToolUse": [3, {"hooks": 4}]}, "mcpServers": {"a": 5}}'])
def test_doctor_takes_settings_of_any_shape(project, text):
    assert "No hook guards" in problems(project.write({CLAUDE: text, ".mcp.json": text}))


def test_doctor_gives_the_commands_of_the_readme(project, programs):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    advice = problems(project.write({"CLAUDE.md": "Be brief.\n"}))
    project.do("hook --install")
    (programs / "memls").unlink()
    commands = re.findall("`((?:claude plugin|uv|pipx) .*?)`", advice + problems(project))
    assert len(commands) == 4 and all(command in readme for command in commands)


def test_doctor_runs_the_memls_on_path_unless_it_lies_in_the_project(project, programs, monkeypatch):
    (programs / "memls").unlink()
    (programs / "memls").write_text("#!/bin/sh\necho \"No module named 'memls'\" >&2\nexit 1\n")
    (programs / "memls").chmod(0o755)
    assert "memls does not start. No module named 'memls'. In your clone" in project.run("doctor").out
    monkeypatch.setenv("PATH", str(programs.rename(project.root / "programs")))
    assert "does not start" not in project.run("doctor").out


def test_doctor_follows_the_plugin(project, home):
    project.write({CLAUDE: '{"enabledPlugins": {"memls@memls": true}}'})
    assert "has not installed memls yet" in problems(project)
    data = home / ".claude/plugins/data/memls-memls"
    data.mkdir(parents=True)
    (data / "failed").write_text("No space left on device\n")
    assert "guards nothing. No space left on device." in problems(project)
    (data / "failed").unlink()
    (data / "ready").write_text(sys.executable + "\n")
    assert not problems(project) and "plugin ready" in project.run("doctor").out
    venv.create(data / "upgraded", symlinks=True)
    (data / "ready").write_text(f"{data}/upgraded/bin/python\n")
    assert "No module named memls" in problems(project) and "plugin broken" in project.run("doctor").out
    shutil.rmtree(data / "upgraded")
    assert "no longer starts" in problems(project)
    project.swap(CLAUDE, "true", "false")
    assert "claude plugin enable" in problems(project)

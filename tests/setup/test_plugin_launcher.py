"""How the plugin installs and starts memls, through the commands of its manifest."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from memls.agents import HOOKS
from support.plugin import CHECKOUT, PluginCopy

MANIFEST = json.loads((CHECKOUT / ".claude-plugin/plugin.json").read_text())
PYTHON = Path(sys.base_prefix, "bin/python3")


class Plugin(PluginCopy):
    def run(self, task, event="PreToolUse", path=str(PYTHON.parent), status=0):
        prepare, hook = (each["command"] for each in MANIFEST["hooks"]["SessionStart"][0]["hooks"])
        server = MANIFEST["mcpServers"]["memls"]
        commands = {
            "prepare": ["/bin/sh", "-c", prepare],
            "hook": ["/bin/sh", "-c", hook],
            "mcp": [server["command"].replace("${CLAUDE_PLUGIN_ROOT}", str(self.copy)), *server["args"]],
        }
        shell = self.copy / "shell"
        if not shell.exists():
            shell.mkdir()
            (shell / "sh").symlink_to("/bin/sh")
        given = {"CLAUDE_PLUGIN_ROOT": str(self.copy), "CLAUDE_PLUGIN_DATA": str(self.data), "PIP_NO_INDEX": "1"}
        done = subprocess.run(
            commands[task],
            input="" if task == "mcp" else json.dumps({"hook_event_name": event}),
            env=os.environ | given | {"PATH": f"{shell}:{path}", "CLAUDE_ENV_FILE": str(self.copy / "session.sh")},
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert done.returncode == status, done.stderr
        return done.stdout.strip()

    def run_as_agent(self, *arguments):
        command = ["/bin/sh", "-c", '. "$0"; memls "$@"', self.copy / "session.sh", *arguments]
        return subprocess.run(command, env={"PATH": "/nowhere"}, capture_output=True, text=True)


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def plugin(tmp_path):
    return Plugin(tmp_path)


def test_it_says_what_is_not_guarded_and_installs_each_changed_copy(plugin, project):
    # Nothing in the folder that the agent works in may be imported.
    project.write({f"{name}.py": "raise SystemExit(9)" for name in ("memls", "json", "venv", "environment")})
    plugin.holds("sys.exit('The kiln is cold')")
    assert "nothing is guarded yet" in json.loads(plugin.run("prepare"))["systemMessage"]
    plugin.wait_until((plugin.data / "failed").exists)
    assert "nothing is guarded. The kiln is cold." in json.loads(plugin.run("hook"))["systemMessage"]
    assert plugin.run("hook", "PostToolUse") == ""

    plugin.holds("print('first', *sys.argv[1:])")
    assert "The kiln is cold" in plugin.run("prepare")
    plugin.wait_until((plugin.data / "ready").exists)
    assert (plugin.run("prepare"), plugin.run("mcp")) == ("", "first mcp")
    assert plugin.run("hook", path="") == "first hook"
    assert plugin.run_as_agent("check", "my notes").stdout == "first check my notes\n"

    plugin.holds("print('second')")
    assert "The earlier copy runs" in plugin.run("prepare")
    plugin.wait_until(lambda: plugin.run("hook") != "first hook")
    assert (plugin.run("prepare"), plugin.run("hook")) == ("", "second")


def test_a_broken_environment_is_built_again(plugin):
    plugin.holds("sys.exit('hook' in sys.argv)")
    plugin.run("prepare")
    plugin.wait_for_install()
    broken, ready = plugin.environment(), plugin.data / "ready"
    said = ready.read_text()
    # A hook that fails for another reason keeps its environment.
    assert plugin.run("hook", status=1) == "" and ready.exists()

    # A newer Python looks for the packages in another folder.
    (packages,) = (broken / "lib").iterdir()
    packages.rename(packages.with_name("python3.0"))
    # While this is held, each install gives up at once.
    with closing(sqlite3.connect(plugin.data / "lock")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        for task in ("prepare", "mcp", "hook"):
            assert ("nothing is guarded yet" in plugin.run(task)) == (task != "mcp") and not ready.exists()
            ready.write_text(said)
    # Or Python itself no longer starts.
    (broken / "bin/python").unlink()
    script(broken / "bin/python", "exit 127")
    assert plugin.run("hook", "PostToolUse") == ""
    plugin.wait_until(lambda: not broken.exists() and ready.exists())
    assert plugin.run("prepare") == ""


def test_the_next_python_is_tried(plugin, tmp_path):
    script(tmp_path / "store/python3", "echo 'Python was not found; install it from the Microsoft Store'; exit 49")
    no_venv = 'case $3 in venv) echo "ensurepip is not available"; exit 1 ;; *base_prefix*) echo other; exit ;; esac'
    script(tmp_path / "debian/python", f'{no_venv}\nexec "{PYTHON}" "$@"')
    script(tmp_path / "newer/python3.99", f'exec "{PYTHON}" "$@"')
    path = ":".join(str(tmp_path / name) for name in ("store", "debian", "newer"))
    plugin.holds("sys.exit('The kiln is cold')")
    plugin.run("prepare", path=path)
    plugin.wait_until((plugin.data / "failed").exists)
    assert (plugin.data / "failed").read_text() == "The kiln is cold\n"
    log = (plugin.data / "install.log").read_text()
    made = [Path(line.split()[1]).name for line in log.splitlines() if " -m venv " in line]
    assert made == ["python", "python3.99"] and "--prefer-binary" in log


def test_no_python_of_the_project_runs(plugin, project, tmp_path, monkeypatch):
    for folder in (".venv/bin", "src", "src/tools"):
        script(project.root / folder / "python3", f"echo >'{tmp_path}/ran'")
    (tmp_path / "leads in").symlink_to(project.root / ".venv")
    # As pyenv does, this one takes its orders from the folder that it starts in.
    script(tmp_path / "shims/python3", f'[ -x ./python3 ] && exec ./python3; exec "{PYTHON}" "$@"')
    monkeypatch.chdir(project.root / "src")
    path = f"{project.root}/.venv/bin:{tmp_path}/leads in/bin:tools:.::{tmp_path}/shims"
    plugin.holds("print('works')")
    plugin.run("prepare", path=path)
    plugin.wait_for_install()
    assert not (tmp_path / "ran").exists()


def test_a_home_is_no_project(plugin, home, monkeypatch):
    script(home / ".local/bin/python3", 'case $2 in -E) echo "It ran" ;; esac')
    (home / ".git").mkdir()
    (home / "work").mkdir()
    for folder in (home, home / "work"):
        monkeypatch.chdir(folder)
        assert plugin.run("prepare", path=f"{home}/.local/bin") == "It ran"


def test_without_python_it_says_so(plugin, tmp_path):
    said = json.loads(plugin.run("prepare", path=str(tmp_path)))["systemMessage"]
    assert "nothing is guarded" in said and "Python 3.11" in said
    assert "nothing is guarded" in plugin.run("hook", path=str(tmp_path))
    assert plugin.run("hook", "UserPromptSubmit", path=str(tmp_path)) == ""


@pytest.mark.skipif(not shutil.which("pwsh"), reason="it needs PowerShell")
def test_powershell_gives_each_call_to_the_batch_file(plugin):
    script(plugin.copy / ".claude-plugin/launch.cmd", 'echo "$@"; cat')
    commands = {each["command"] for (group,) in MANIFEST["hooks"].values() for each in group["hooks"]}
    # Claude Code rewrites the placeholder in this way.
    lines = [command.replace("${CLAUDE", "${env:CLAUDE") for command in sorted(commands)]
    given = {"env": os.environ | {"CLAUDE_PLUGIN_ROOT": str(plugin.copy)}, "input": "{}", "text": True}
    said = [subprocess.check_output(["pwsh", "-NoProfile", "-Command", line], **given) for line in lines]
    assert said == ["hook\n{}", "prepare\n{}"]


def test_the_plugin_hooks_what_the_command_line_would():
    hooks, claude = MANIFEST["hooks"], HOOKS["claude"]
    expected = claude.matchers | dict.fromkeys((claude.start_event, *claude.conversation_events))
    assert {event: group.get("matcher") for event, (group,) in hooks.items()} == expected

"""The plugin's batch files, which start it on Windows without sh."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from support.plugin import PluginCopy

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="it needs Windows, or Wine")


class Plugin(PluginCopy):
    def run(self, program, argument, path, event="PreToolUse"):
        given = {"CLAUDE_PLUGIN_DATA": str(self.data), "CLAUDE_CONFIG_DIR": str(self.settings), "PIP_NO_INDEX": "1"}
        done = subprocess.run(
            f'"{os.environ["COMSPEC"]}" /d /s /c ""{self.copy / program}" {argument}"',
            input=json.dumps({"hook_event_name": event}) + "\n",
            env=os.environ | given | {"PATH": path},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def launch(self, task, path, event="PreToolUse"):
        return self.run(".claude-plugin/launch.cmd", task, path, event)


def test_the_plugin_installs_itself_and_notices_when_it_breaks(project, tmp_path):
    plugin, python = Plugin(tmp_path), str(Path(sys.base_prefix))
    plugin.holds("print('works', *sys.argv[1:], sys.stdin.read().strip())")
    assert "nothing is guarded yet" in json.loads(plugin.launch("prepare", python))["systemMessage"]
    plugin.wait_for_install()
    assert plugin.launch("hook", python) == 'works hook {"hook_event_name": "PreToolUse"}'
    assert plugin.launch("mcp", python).startswith("works mcp")
    answer, program = json.loads(plugin.launch("prepare", str(tmp_path))), plugin.data / "bin/memls.exe"
    assert program.as_posix() in answer["hookSpecificOutput"]["additionalContext"] and "systemMessage" not in answer
    assert program.is_file()

    shutil.rmtree(plugin.environment() / "Lib/site-packages/memls")
    # While this is held, the next install gives up at once.
    with closing(sqlite3.connect(plugin.data / "lock")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        assert "nothing is guarded yet" in plugin.launch("hook", python)
        assert not (plugin.data / "ready").exists()


def test_a_python_of_the_project_is_none(project, tmp_path, monkeypatch):
    plugin, python = Plugin(tmp_path), Path(sys.base_prefix)
    monkeypatch.chdir(python / "Lib")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(python))
    path = f'"{str(python).upper()}\\";..;;{tmp_path}'
    assert "It needs Python 3.11" in json.loads(plugin.launch("prepare", path))["systemMessage"]
    assert "It needs Python 3.11" in plugin.launch("hook", path)
    assert plugin.launch("hook", path, "Stop") == ""

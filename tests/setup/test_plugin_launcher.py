"""How the plugin installs and starts memls. The copy here is a tiny package that needs no download."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from memls.agents import HOOKS

PLUGIN = Path(__file__).parents[2] / ".claude-plugin"
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import zipfile

def build_wheel(folder, *_, **__):
    with zipfile.ZipFile(f"{folder}/memls-1-py3-none-any.whl", "w") as wheel:
        wheel.write("server/main.py", "memls/__main__.py")
        wheel.writestr("memls-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: memls\\nVersion: 1\\n")
        wheel.writestr("memls-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr("memls-1.dist-info/RECORD", "")
    return "memls-1-py3-none-any.whl"
"""


class Plugin:
    def __init__(self, folder):
        self.copy, self.data = folder / "the copy", folder / "it's data"
        shutil.copytree(PLUGIN, self.copy / ".claude-plugin")
        (self.copy / "server").mkdir()
        (self.copy / "pyproject.toml").write_text(PYPROJECT)
        (self.copy / "backend.py").write_text(BACKEND)

    def holds(self, statement):
        (self.copy / "server/main.py").write_text(f"import sys\ndef main():\n    {statement}\n")

    def run(self, task, event="PreToolUse", path=f"{Path(sys.executable).parent}:{os.defpath}"):
        done = subprocess.run(
            [shutil.which("sh"), self.copy / ".claude-plugin/launch.sh", task],
            input=json.dumps({"hook_event_name": event}),
            env=os.environ | {"CLAUDE_PLUGIN_DATA": str(self.data), "PIP_NO_INDEX": "1", "PATH": path},
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    def wait_until(self, is_done):
        for _ in range(600):
            if is_done():
                return
            time.sleep(0.2)
        pytest.fail((self.data / "install.log").read_text())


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

    plugin.holds("print('second')")
    assert "The earlier copy runs" in plugin.run("prepare")
    plugin.wait_until(lambda: plugin.run("hook") != "first hook")
    assert (plugin.run("prepare"), plugin.run("hook")) == ("", "second")


def test_without_python_it_says_so(plugin, tmp_path):
    said = json.loads(plugin.run("prepare", path=str(tmp_path)))["systemMessage"]
    assert "nothing is guarded" in said and "Python 3.11" in said
    assert "nothing is guarded" in plugin.run("hook", path=str(tmp_path))
    assert plugin.run("hook", "UserPromptSubmit", path=str(tmp_path)) == ""


def test_the_plugin_hooks_what_the_command_line_would():
    hooks, claude = json.loads((PLUGIN / "plugin.json").read_text())["hooks"], HOOKS["claude"]
    expected = claude.matchers | dict.fromkeys((claude.start_event, *claude.conversation_events))
    assert {event: group.get("matcher") for event, (group,) in hooks.items()} == expected

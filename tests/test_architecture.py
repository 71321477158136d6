"""docs/architecture.md says what is true of the code."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from lsprotocol import types

import memls
from memls.engine.api import signatures
from memls.frontends.cli.check import check
from memls.frontends.cli.table import CLICK_COMMANDS
from support.lsp import Editor
from support.mcp import serving
from support.stores import AGENT

ROOT, CODE = Path(__file__).parent.parent, Path(memls.__file__).parent
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
TABLE = {name: int(layer) for layer, name in re.findall(r"^\| (\d+) \| `(\w+)` \|", PAGE, re.MULTILINE)}
RECIPE = re.compile(r"^Write `(\S+)`.*?```python\n(.*?)```\n\nAdd `(.*?)` to `(\w+)` in `(\S+)`", re.M | re.S)


def test_the_table_names_exactly_the_packages():
    assert set(TABLE) == {path.parent.name for path in CODE.glob("*/__init__.py")}


def test_the_layers_are_those_of_the_import_contract():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    (layers,) = (contract["layers"] for contract in contracts if contract["type"] == "layers")
    numbered = enumerate(reversed(layers), 1)
    assert {name: number for number, layer in numbered for name in re.findall(r"\w+", layer)} == TABLE


def test_every_path_exists_but_those_of_the_examples():
    named = re.findall(r"`([\w.-]+/[\w./-]*)`", PAGE)
    missing = {path for path in named if not (ROOT / path).exists() and not (CODE / path).exists()}
    assert missing == {"workspace/applyEdit", *(path for path, *_ in RECIPE.findall(PAGE))}


def test_the_commands_that_are_declared_by_hand_are_named():
    (named,) = re.findall(r"^- (.*) are not in the table", PAGE, re.MULTILINE)
    commands = {command.name for command in (check, *CLICK_COMMANDS)}
    assert set(re.findall(r"`(\w+)`", named)) == commands - signatures("terminal").keys()


@pytest.fixture
def extended(tmp_path, monkeypatch):
    """New processes run a copy of memls to which the page's examples were added, as the page says."""
    copy = shutil.copytree(CODE, tmp_path / "code/memls")
    for path, code, line, name, listing in RECIPE.findall(PAGE):
        (copy / path).write_text(code, encoding="utf-8")
        text = (copy / listing).read_text(encoding="utf-8")
        opening = re.search(rf"^{name}\b.*?(?:= \(|= \{{(?!\s*layout)|in \()", text, re.M | re.S)
        module = path.removesuffix(".py").replace("/", ".")
        needed = "" if line.startswith('"') else f"from memls.{module} import {re.split('[:,]', line)[0]}\n"
        (copy / listing).write_text(needed + text[: opening.end()] + line + text[opening.end() :], encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(copy.parent))


def output_of(line):
    return subprocess.run([sys.executable, "-m", "memls", *line.split()], capture_output=True, encoding="utf-8").stdout


def test_the_examples_work_on_the_command_line(project, extended):
    project.write(AGENT | {"days/diary.toml": "", "days/monday.md": "# Monday\n\nTODO\n"})
    assert "Done" in output_of("retype database --yes") and "type: reference" in project.read("memory/database.md")
    assert re.search(r"days +diary", output_of("stores"))
    assert "open-todo" in output_of("check days")


def test_the_example_operation_reaches_editors(project, home, extended):
    with Editor(home, project.write(AGENT).root) as editor:
        assert "memls.retype" in editor.started.capabilities.execute_command_provider.commands
        prompt = types.ExecuteCommandParams("memls.prompt", [{"name": "retype", "answers": {}}])
        assert editor.request(types.WORKSPACE_EXECUTE_COMMAND, prompt)["question"]["prompt"] == "Which entry?"


async def test_the_example_operation_reaches_agents(project, extended):
    async with serving(project.write(AGENT)) as call:
        assert "retype" in [tool.name for tool in (await call.client.list_tools()).tools]
        assert (await call("retype", entry="database"))["applied"]

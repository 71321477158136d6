"""The cheap lists of the hook and of the VS Code client, which decide whether memls is started at all."""

import json
import re
import subprocess
import sys
from pathlib import Path

from memls.hook.signs import (
    CONFIGURATION,
    FOLDER_WORDS,
    INSTRUCTION_FILES,
    ON_DEMAND_FOLDERS,
    RULE_FOLDERS,
    STORE_SIGNS,
)
from support.hook import payload

DETECT = (Path(__file__).parents[2] / "vscode-client/src/server/detect.ts").read_text("utf-8")


def listed(name):
    return set(json.loads(re.search(rf"const {name} = (\[.*?\]);", DETECT, re.DOTALL)[1].replace(",\n]", "]")))


def test_the_client_knows_the_instruction_files_of_every_agent():
    assert listed("INSTRUCTIONS") == {name.rpartition("/")[2] for name in INSTRUCTION_FILES}


def test_the_client_knows_the_rule_folders_of_every_agent():
    assert listed("RULE_FOLDERS") == RULE_FOLDERS


def test_the_client_knows_where_every_agent_keeps_skills_subagents_and_commands():
    assert listed("ON_DEMAND_FOLDERS") == ON_DEMAND_FOLDERS


def test_the_client_knows_the_signs_of_a_store():
    common_in_websites = {"_index.md", "Index.md"}
    assert listed("MARKERS") | listed("WIKI_PARTS") == {*STORE_SIGNS, *CONFIGURATION} - common_in_websites


def test_the_hook_looks_into_every_folder_that_starts_the_client():
    assert [folder for folder in listed("FOLDERS") if not any(word in folder for word in FOLDER_WORDS)] == []


def test_a_write_to_code_loads_only_the_declarations_of_the_agents(project):
    call = json.dumps(payload(project, "app.py", content="x = 1\n"))
    command = [sys.executable, "-X", "importtime", "-m", "memls", "hook"]
    log = subprocess.run(command, input=call, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    others = {name for name in loaded if name.startswith("memls.") and name.split(".")[1] not in ("hook", "agents")}
    assert others == {"memls.model", "memls.model.instructions"}
    assert loaded.isdisjoint(["dataclasses", "tomllib", "platformdirs"])

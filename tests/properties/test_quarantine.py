"""Whatever is done to a wiki, quarantined text is served again only after a review or the undo of that quarantine."""

import json
import random

import pytest

from memls.engine.agent import AgentEngine
from memls.engine.workspace.workspace import Workspace
from memls.hook.protocol import respond
from memls.model.errors import Refusal
from memls.queries.inventory import inventory
from support.stores import LOOSE_WIKI, WIKI

TAINT = "zebra"


def tainted(files):
    """The word stands in one source, the page built on it and that page's row."""
    texts = {name: text.replace("Each retry waits", f"Each {TAINT} waits") for name, text in files.items()}
    return {name: text + f"A {TAINT}.\n" * ("retries" in name) for name, text in texts.items()}


def served(project):
    said = [project.run(line).out for line in (f"recall {TAINT} waits retry", "export", "read")]
    said.append(json.dumps(respond({"hook_event_name": "SessionStart", "cwd": str(project.root)})))
    agent = AgentEngine(str(project.root))
    said.append(json.dumps(agent.answer(agent.parse("check", {"infos": True}))))
    said += [json.dumps(list(inventory(store))) for store in Workspace.around(str(project.root)).stores]
    for name in ["", *(name for name in project.snapshot() if name.endswith(".md"))]:
        try:
            said.append(json.dumps(agent.answer(agent.parse("read", {"entry": name}))))
        except Refusal:
            continue
    return "\n".join(said)


def some_operation(chance, project, number):
    names = [name for name in project.snapshot() if name.endswith(".md") and not name.endswith(("index.md", "log.md"))]
    one, other = chance.choice(names), chance.choice(names)
    project.write({"answer.txt": f"It is as [the page]({one}) says.\n", "in.txt": f"Source {number} on retry waits.\n"})
    return chance.choice(
        [
            f"move {one} {one.rpartition('/')[0]}/moved-{number}.md",
            f"move {one.rpartition('/')[0]} {one.rpartition('/')[0]}-{number}",
            f"forget {one} --hard-delete",
            f"forget {one} --redact",
            f"archive {one}",
            f"supersede {one}",
            f"supersede {one} {other}",
            f"merge {one} {other}",
            f"compile {one}",
            f"compile {one} --into {other}",
            f"ingest in.txt --into {one}",
            f"remember 'Each retry is counted.' --update {one}",
            f"remember 'Each retry is logged.' --supersedes {one}",
            f"archive-answer answer.txt --title A{number}",
            "consolidate --prune",
            "adopt",
            "check --fix --unsafe-fixes",
        ]
    )


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("files", [WIKI, LOOSE_WIKI], ids=["tracked", "untracked"])
def test_no_operation_serves_quarantined_text(project, files, seed):
    chance = random.Random(seed)
    project.write(tainted(files)).run("check --fix --unsafe-fixes")
    assert TAINT in served(project)
    project.do("quarantine retries")
    project.git("add", "-A")
    project.git("commit", "--allow-empty", "-qm", "one")
    for number in range(8):
        line = some_operation(chance, project, number)
        project.run(line if line.startswith("check") else f"{line} --yes")
        assert TAINT not in served(project), line


@pytest.mark.parametrize("line", ["undo", "review retries --release --reviewer Ada"])
@pytest.mark.parametrize("files", [WIKI, LOOSE_WIKI], ids=["tracked", "untracked"])
def test_a_review_or_an_undo_serves_it_again(project, files, line):
    project.write(tainted(files)).run("check --fix --unsafe-fixes")
    project.do("quarantine retries")
    assert TAINT not in served(project)
    project.do(line)
    assert TAINT in served(project)

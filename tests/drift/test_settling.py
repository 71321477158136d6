"""Removing a claim that has drifted, and letting it stand."""

import json

import pytest

from memls.checking.fixing import fixes_for, plan_fix
from memls.commit.transaction import commit
from memls.engine.check.histories import renew_histories
from memls.engine.workspace.workspace import Workspace
from memls.model.entry import digest
from support.stores import AGENT

NOTE = "memory/release.md"
CODE = {"src/fares.py": "def price_for(route):\n    return 3\n", "src/seats.py": "def free_seats():\n    return 2\n"}
STAND = "Let it stand until the code changes again"


def drifted(project, text):
    project.commit(AGENT | CODE | {NOTE: AGENT[NOTE] + text})
    project.commit({"src/fares.py": "cost = 3\n"})
    return project


def choose(project, title):
    workspace = Workspace([project.root.as_posix()])
    renew_histories(workspace.checkers.values(), uses_cache=True)
    checker = workspace.checker_for((project.root / NOTE).as_posix())
    finding = next(finding for finding in checker.all_findings(store_wide=True) if finding.rule == "code-drift")
    (fix,) = (fix for fix in fixes_for(checker.context(finding.path), finding) if fix.title == title)
    commit(plan_fix(checker.store, fix, workspace.now))


def names(project, options=""):
    return [finding["message"].split("`")[1] for finding in project.check(f"--select code-drift {options}")]


@pytest.mark.parametrize(
    ("text", "title", "left"),
    [
        ("\nA is so. B is from\n`price_for`. C is so.\n", "sentence", "\nA is so. C is so.\n"),
        ("\nUse `price_for`.\n\nC is so.\n", "sentence", "\nC is so.\n"),
        ("\n- A\n- Use `price_for`\n- C\n", "sentence", "\n- A\n- C\n"),
        ("\n| A |\n| - |\n| `price_for` |\n| C |\n", "line", "\n| A |\n| - |\n| C |\n"),
        ("\n```\nprice_for(1)\nsail()\n```\n", "line", "\n```\nsail()\n```\n"),
    ],
)
def test_only_the_sentence_or_the_line_is_removed(project, text, title, left):
    choose(drifted(project, text), f"Remove this {title}")
    assert project.read(NOTE) == AGENT[NOTE] + left


def test_no_fix_of_a_run_removes_a_sentence_or_lets_it_stand(project):
    before = drifted(project, "\nUse `price_for`.\n").snapshot()
    project.run("check --fix --unsafe-fixes")
    assert project.snapshot() == before


def test_one_claim_can_stand_and_stays_so_through_edits_to_the_note(project):
    drifted(project, "\nUse `price_for`.\n\nUse `free_seats`.\n").commit({"src/seats.py": ""})
    choose(project, STAND)
    assert names(project) == ["free_seats"]
    assert names(project.append(NOTE, "\nTags are signed.\n")) == ["free_seats"]
    assert names(project.write({"memory/.memls-audit.jsonl": None})) == ["price_for", "free_seats"]


def test_a_claim_that_stands_is_asked_about_when_the_code_has_something_else(project):
    project.commit(AGENT | CODE | {NOTE: AGENT[NOTE] + "\nSee `src/seats.py`.\n"})
    project.git("mv", "src/seats.py", "src/chairs.py")
    project.do("stand release")
    project.commit()
    assert names(project) == []
    project.git("mv", "src/chairs.py", "src/benches.py")
    assert names(project) == ["src/seats.py"]


def test_a_baseline_with_one_record_of_a_name_covers_each_mention(project):
    baseline = {"version": 1, "findings": {NOTE: {"code-drift": [digest("price_for")[:16]]}}}
    drifted(project, "\nUse `price_for`.\n\nAlways use `price_for`.\n").write({"known.json": json.dumps(baseline)})
    assert names(project) == ["price_for", "price_for"]
    assert names(project, "--baseline known.json") == []

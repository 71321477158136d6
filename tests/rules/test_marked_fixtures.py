"""The harness fails when it should, and every rule is held to it."""

import ast
from pathlib import Path

import pytest

from support.fixtures import check_marked, marks_in

LINK = "//= agent\n//+ memory/release.md\n[a](gone.md) I hope this helps!\n"
SOUND = "//  ^^^^^^^ error broken-link does not exist\n"


def test_every_rule_has_a_fixture_that_fires_and_a_near_miss(project):
    rules = {line.split()[0] for line in project.run("rule").out.splitlines()}
    texts = (path.read_text("utf-8") for path in Path(__file__).parents[1].glob("*/test_*.py"))
    nodes = (node for text in texts if "marked(" in text for node in ast.walk(ast.parse(text)))
    calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "marked")
    marks = [mark for call in calls for mark in marks_in(call.args[0].value)]
    assert {rule for severity, rule in marks if severity != "quiet"} == rules
    assert {rule for severity, rule in marks if severity == "quiet"} == rules


@pytest.mark.parametrize(
    "marks",
    [
        "",
        SOUND * 2,
        "//   ^^^^^^ error broken-link\n",
        "//  ^^^^^^ error broken-link\n",
        "//  ^^^^^^^ warning broken-link\n",
        "//  ^^^^^^^ error broken-anchor\n",
        "//  ^^^^^^^ error broken-link is ambiguous\n",
        "//  ^^^^^^^ quiet broken-link\n",
        "[b](release)\n" + SOUND,
        SOUND + "//           ^^^^^^ quiet filler\n",
    ],
    ids=["none", "twice", "start", "end", "severity", "rule", "words", "quiet", "line", "quiet only while off"],
)
def test_a_wrong_mark_fails_and_the_findings_are_drawn(project, marks):
    with pytest.raises(AssertionError) as failure:
        check_marked(project, LINK + marks)
    drawn = "//- memory/release.md:8\n[a](gone.md) I hope this helps!\n//  ^^^^^^^ error broken-link `gone.md` does"
    assert f"All findings:\n{drawn}" in str(failure.value)


def test_marks_are_not_written(project):
    assert (
        check_marked(project, LINK + SOUND)
        .read("memory/release.md")
        .endswith("first.\n[a](gone.md) I hope this helps!\n")
    )

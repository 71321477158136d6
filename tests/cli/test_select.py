"""`check --select` runs the rules that it names."""

import pytest

from support.stores import AGENT


@pytest.mark.parametrize(("level", "severity"), [("off", "error"), ("warning", "warning")])
def test_a_selected_rule_runs_at_its_configured_level_or_else_its_usual_one(project, level, severity):
    project.write(AGENT | {".memls.toml": f'[rules]\nbroken-link = "{level}"\n'})
    project.append("memory/release.md", "\nSee [the tank](tank.md).\n")
    assert [finding["severity"] for finding in project.check("--select broken-link")] == [severity]


def test_ignoring_a_rule_wins_over_selecting_it(project):
    project.write(AGENT).append("memory/release.md", "\nSee [the tank](tank.md).\n")
    assert project.check("--select broken-link --ignore broken-link") == []

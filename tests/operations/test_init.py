import pytest

from support.stores import AGENT, STORES


@pytest.mark.parametrize("folder", ["memory", "notes/mine"])
@pytest.mark.parametrize("layout", ["wiki", "scope", "concept", "agent", "base", "okf", "plain"])
def test_a_new_store_is_recognised_and_a_second_init_changes_nothing(project, layout, folder):
    project.do(["init", folder, "--layout", layout])
    assert project.faults() == []
    assert "Nothing to change" in project.do(["init", folder, "--layout", layout]).out


def test_a_private_scope_is_ignored_by_git(project):
    project.write({".gitignore": "dist/\r\n*.log"}).do("init --layout scope --scope ops --tier project-local")
    assert project.read(".gitignore") == "dist/\r\n*.log\r\n.agent/\r\n"


def test_a_scope_is_at_home_by_default(project, home):
    project.do("init --scope parenting")
    assert (home / ".agent-memory/parenting/INDEX.md").exists() and project.snapshot() == {}


@pytest.mark.parametrize(
    "line", ["--scope claude", "--scope ../x", "--scope Ops", "memory --layout wiki", "x --layout y"]
)
def test_refusals(project, line):
    assert project.write(AGENT).refused(f"init {line}").startswith("error: ")


@pytest.mark.parametrize(("layout", "called"), [("agent", "an agent"), ("okf", "an okf"), ("concept", "a concept")])
def test_a_layout_is_named_with_its_article(project, layout, called):
    folder = next(iter(STORES[layout])).partition("/")[0]
    assert f"part of {called} store." in project.write(STORES[layout]).refused(f"init {folder} --layout wiki")

"""What a promotion into an instruction file leaves an agent to read."""

import pytest

from support.stores import AGENT, LINKED, SCOPE

SHARED = {"AGENTS.md": "- Write tests.\n"}


def loaded(project):
    return project.run("context").out


@pytest.mark.parametrize(
    ("new", "line"),
    [("CLAUDE.md", "@AGENTS.md"), ("CLAUDE.local.md", "@AGENTS.md"), (".claude/CLAUDE.md", "@../AGENTS.md")],
)
def test_a_new_file_imports_the_one_that_it_would_hide(project, new, line):
    project.write(AGENT | SHARED).do(["promote", "database", "--to", new])
    assert project.read(new).startswith(f"{line}\n\n")
    assert "└ AGENTS.md" in loaded(project)
    assert project.faults() == ["link-to-retired memory/release.md:7"]


def test_a_deeper_file_still_loads_only_on_demand(project):
    before = project.write(AGENT | {"api/AGENTS.md": "- Version each route.\n"}).snapshot()
    project.do("promote database --to CLAUDE.md")
    assert "@" not in project.read("CLAUDE.md")
    assert "api/AGENTS.md" in loaded(project).partition("On demand")[2]
    project.do("undo")
    assert project.snapshot() == before


def test_a_new_file_in_a_folder_imports_what_it_hides_above(project):
    project.write(AGENT | SHARED | {"api/app.py": ""}).do("promote database --to api/CLAUDE.md")
    assert project.read("api/CLAUDE.md").startswith("@../AGENTS.md\n\n")


@pytest.mark.parametrize(
    ("files", "new"), [({}, "CLAUDE.md"), (SHARED, "GEMINI.md"), (SHARED | {"CLAUDE.md": "Hi.\n"}, "CLAUDE.local.md")]
)
def test_a_file_that_hides_nothing_more_imports_nothing(project, files, new):
    project.write(AGENT | files).do(["promote", "database", "--to", new])
    assert "@" not in project.read(new)


def test_a_file_that_would_hide_another_from_an_agent_without_imports_is_refused(project):
    said = project.write(AGENT | SHARED).refused("promote database --to AGENTS.override.md")
    assert "Codex would stop loading AGENTS.md" in said


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_replaced_fact_stays_out_of_the_instructions(project, newline):
    body = "Tags are cut on Fridays.\n\n## History\n\n- 2026-01-05: On [Mondays](database.md).\n\n## Who\n\nAda.\n"
    project.write(AGENT | {"memory/tags.md": body.replace("\n", newline)}).do("promote tags --to CLAUDE.md")
    assert project.read("CLAUDE.md").endswith("Tags are cut on Fridays.\n\n## Who\n\nAda.\n")


def test_promote_refuses_a_narrower_tier(project):
    project.write(SCOPE).do("init --scope shed --tier project-local")
    refusal = project.refused(f"promote {LINKED['scope'][0]} --to shed")
    assert "narrower than the entry's own, which is in the project-shared tier" in refusal

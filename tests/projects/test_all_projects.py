import pytest

from memls.engine.api import signatures
from memls.safety.shell_commands import objection_to
from support.homes import NOTES, claude_calls, claude_memory, gemini_memory, write_all
from support.project import Project
from support.stores import note

FERRY = {"MEMORY.md": "- [Tide](tide.md) — when it waits\n", "tide.md": note("tide", "The ferry waits at low tide")}


def test_each_store_is_named_by_its_project(project, home, tmp_path):
    (tmp_path / "my.barge").mkdir()
    for root in (project.root, tmp_path / "my.barge", "/srv/ferry_line", "/srv/unknown"):
        claude_memory(root, FERRY)
    claude_calls("/srv/ferry_line", {})
    claude_memory("/srv/empty").mkdir(parents=True)
    gemini_memory("/srv/tram", "tram", {"MEMORY.md": "- The tram is red.\n"})
    write_all(home / ".claude/agent-memory/reviewer", FERRY)

    names = {store["name"] for store in project.run("stores --all-projects --format json").json}

    here = {project.root.as_posix(), (tmp_path / "my.barge").as_posix()}
    assert names == {*here, "/srv/ferry_line", "-srv-unknown", "/srv/tram", "reviewer"}
    assert len(project.run("stores --format json").json) == 1


def test_a_search_names_the_project_of_each_hit(project):
    claude_memory(project.root, NOTES)
    memory = claude_memory("/srv/ferry", FERRY)
    claude_calls("/srv/ferry", {})

    hit = project.run("recall ferry --all-projects --format json").json[0]

    assert (hit["path"], hit["store_name"]) == ((memory / "tide.md").as_posix(), "/srv/ferry")
    assert "tide.md" not in project.run("recall ferry").out


def test_the_log_covers_every_project(project):
    claude_memory("/srv/ferry", FERRY)
    assert "tide.md" in project.run("log --all-projects").out
    assert "tide.md" not in project.run("log").out


def test_drift_is_held_against_each_projects_own_code(project, tmp_path):
    (tmp_path / "other").mkdir()
    other = Project(tmp_path / "other")
    for each in (project, other):
        each.commit({"src/timetable.py": "x = 1\n"})
        claude_memory(each.root, FERRY | {"tide.md": note("tide", "Tides", "The times are in `src/timetable.py`.")})
    other.commit({"src/timetable.py": None})

    assert project.faults() == []
    assert project.faults("--all-projects") == [f"code-drift {claude_memory(other.root).as_posix()}/tide.md:7"]


def test_the_memory_of_a_project_that_is_gone_is_checked_and_fixed(project):
    memory = claude_memory("/srv/ferry", FERRY | {"fog.md": note("fog", "No crossing in fog")})

    assert project.faults("--all-projects") == [f"index-missing-entry {memory.as_posix()}/fog.md:2"]
    project.run("check --all-projects --fix")
    assert "fog.md" in (memory / "MEMORY.md").read_text()


def test_a_long_plain_memory_of_gemini_is_healthy(project):
    facts = "".join(f"- Stop {number} has a bench.\n" for number in range(300))
    gemini_memory(
        "/srv/tram", "tram", {"MEMORY.md": f"- [Depot](depot.md)\n{facts}", "depot.md": "# Depot\n\nNorth.\n"}
    )

    assert project.faults("--all-projects") == []
    assert "2 files" in project.run("check --all-projects").out


@pytest.mark.parametrize("line", ["check --format sarif", "check --repository-only", "recall ferry --store memory"])
def test_it_does_not_go_with_what_is_for_one_project(project, line):
    claude_memory("/srv/ferry", FERRY)
    result = project.run(f"{line} --all-projects")
    assert (result.status, result.out) == (2, "")


def test_it_is_the_users_alone():
    tools = signatures("agent")
    assert "reclaim" not in tools
    assert not [tool for tool in tools.values() for parameter in tool.parameters if parameter.field == "all_projects"]
    for line in ("memls recall ferry --all-projects", "uvx memls log --all-projects | head", "memls reclaim --dry-run"):
        assert "Only a person" in objection_to(line)
    assert not objection_to("memls recall ferry --all")

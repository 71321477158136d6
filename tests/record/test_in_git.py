import pytest

from support.hook import Session
from support.past import CLAY, INDEX, KILN, NOTES, ROWS, WHEEL, Memory, all_that_is_kept


@pytest.fixture
def memory(project):
    found = Memory(project, ignored="")
    project.commit()
    return found


def test_commits_and_what_is_not_committed_are_the_log(project, memory):
    second = project.swap(WHEEL, "sticks", "squeaks").commit()
    project.append(WHEEL, "It is red.\n")
    assert [(row["id"][:7], row["change"], row["by"]) for row in memory.log("wheel")][:2] == [
        ("uncommi", "changed", None),
        (second, "changed", "Test"),
    ]
    assert [row["id"][:7] for row in project.run("blame wheel --format json").json][-2:] == [second, "uncommi"]
    assert "pedal" not in all_that_is_kept()
    project.do("restore wheel")
    assert project.git("status", "--porcelain") == ""
    project.do("restore wheel")
    assert project.read(WHEEL) == NOTES[WHEEL]
    project.do(f"restore wheel --to {second}")
    assert "squeaks" in project.read(WHEEL)


def test_a_note_that_a_commit_deleted_comes_back_with_its_row(project, memory):
    project.swap(INDEX, ROWS[1], "").commit({WHEEL: None})
    project.do("restore wheel")
    assert (project.read(WHEEL), project.read(INDEX)) == (NOTES[WHEEL], NOTES[INDEX])


def test_a_note_that_only_left_the_index_is_not_deleted(project, memory):
    project.git("rm", "-q", "--cached", WHEEL)
    assert [change[1] for change in memory.changes("wheel")] == ["created"]


def test_the_log_follows_a_rename(project, memory):
    project.commit({KILN: None, "memory/oven.md": NOTES[KILN]})
    assert [change[:2] for change in memory.changes("memory/oven.md")] == [("oven.md", "moved"), ("kiln.md", "created")]


def test_a_sessions_writes_are_taken_back_also_once_they_are_committed(project, memory):
    project.commit({"CLAUDE.md": "Use tabs.\n"})
    memory.edit("monday", WHEEL, "sticks", "squeaks")
    memory.edit("monday", "CLAUDE.md", "tabs", "spaces")
    assert [change[3] for change in memory.changes("wheel")] == ["monday", None]
    project.append(WHEEL, "It is red.\n").commit()
    assert memory.writers("wheel")["The pedal squeaks."] == "monday"
    project.do("restore --session monday")
    assert (project.read(WHEEL), project.read("CLAUDE.md")) == (NOTES[WHEEL] + "It is red.\n", "Use tabs.\n")


def test_an_untracked_note_is_recorded_until_git_has_it(project, memory):
    project.write({"memory/sink.md": "It drips.\n"}).check()
    project.write({"memory/sink.md": None}).do("restore sink")
    assert project.read("memory/sink.md") == "It drips.\n"


def test_what_a_checkout_removes_is_no_loss(project, memory):
    project.git("checkout", "-qb", "side")
    project.write({"memory/sink.md": "It drips.\n"}).check()
    project.commit({CLAY: None})
    project.git("checkout", "-q", "-")
    assert "vanished" not in Session(project).start()

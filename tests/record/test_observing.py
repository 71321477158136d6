import os
import shutil
from pathlib import Path

import pytest

from memls.agents.claude_memory import auto_memory
from memls.hook.protocol import respond
from memls.system.disk import DiskHost
from support.hook import Session
from support.past import CLAY, INDEX, KILN, NOTES, TOKEN, WHEEL, Memory, all_that_is_kept
from support.stores import note


def test_a_write_is_its_sessions_and_an_earlier_edit_by_hand_is_not(project, memory):
    project.append(WHEEL, "It needs oil.\n")
    memory.edit("monday", WHEEL, "sticks", "squeaks")
    assert memory.changes("wheel") == [
        ("wheel.md", "changed", "claude", "monday"),
        ("wheel.md", "changed", None, None),
        ("wheel.md", "created", None, None),
    ]
    assert {text for text, session in memory.writers("wheel").items() if session} == {"The pedal squeaks."}


def test_a_commands_changes_are_its_sessions_and_earlier_ones_are_not(project, memory):
    project.append(KILN, "It is new.\n").write({CLAY: None})
    Session(project, session_id="first").run("rm memory/kiln.md", {KILN: None})
    assert memory.changes("--session first") == [("kiln.md", "deleted", "claude", "first")]
    project.do("restore kiln")
    assert project.read(KILN).endswith("It is new.\n")


@pytest.mark.parametrize("tool", ["Write", "Bash"])
def test_a_write_that_another_process_saw_first_is_still_the_sessions(project, memory, tool):
    session = Session(project, session_id="first")
    given = {"file_path": str(project.root / WHEEL), "content": "Oiled.\n"} if tool == "Write" else {"command": "x"}
    session.send("PreToolUse", tool_name=tool, tool_input=given)
    project.write({WHEEL: "Oiled.\n"}).check()
    session.send("PostToolUse", tool_name=tool, tool_input=given)
    assert memory.changes("--session first") == [("wheel.md", "changed", "claude", "first")]


def test_an_operation_is_recorded_as_one_and_as_the_sessions_that_ran_it(project, memory):
    project.do("move memory/kiln.md memory/oven.md")
    assert {(row["change"], row["by"], row["summary"]) for row in memory.log("--limit 2")} == {
        ("moved", "memls", "move"),
        ("changed", "memls", "move"),
    }
    session, given = Session(project, session_id="first"), {"command": "memls remember x"}
    session.send("PreToolUse", tool_name="Bash", tool_input=given)
    project.do(["remember", "The glaze shelf is full."])
    session.send("PostToolUse", tool_name="Bash", tool_input=given)
    assert {row["summary"] for row in memory.log("--session first")} == {"remember"}


def test_a_note_keeps_its_history_through_a_move_with_an_edit(project, memory):
    project.write({KILN: None, "memory/oven.md": NOTES[KILN] + "Ask first.\n"})
    assert [change[:2] for change in memory.changes("memory/oven.md")] == [("oven.md", "moved"), ("kiln.md", "created")]


def test_two_short_notes_are_not_taken_for_a_move(project, memory):
    project.write({WHEEL: None, "memory/sink.md": note("sink", "The sink", "It drips.")})
    assert {change[1] for change in memory.changes("--limit 2")} == {"created", "deleted"}


@pytest.mark.parametrize("command", ["check", "stores", "recall kiln", "archive clay --dry-run"])
def test_any_command_keeps_a_version(project, command):
    Memory(project)
    project.run(command)
    project.swap(WHEEL, "sticks", "is fine").do("restore wheel")
    assert project.read(WHEEL) == NOTES[WHEEL]


def test_touching_a_file_or_its_line_ends_renews_no_line(project, memory):
    memory.edit("monday", WHEEL, "sticks", "squeaks")
    os.utime(project.root / WHEEL)
    assert len(memory.log("wheel")) == 2
    project.swap(WHEEL, "\n", "\r\n")
    assert memory.writers("wheel")["The pedal squeaks."] == "monday"


def test_no_secret_is_kept_and_no_file_that_could_hide_one(project, memory):
    project.append(CLAY, f"The token is {TOKEN}\n").write({WHEEL: f"token {TOKEN}".encode("utf-16")}).check()
    project.write({CLAY: NOTES[CLAY], WHEEL: NOTES[WHEEL]})
    assert TOKEN not in project.run("log --patch").out + all_that_is_kept().replace("\0", "")
    assert "not kept" in project.refused("restore wheel")


def test_a_link_out_of_the_project_is_not_followed(project, memory, tmp_path):
    (tmp_path / "private.md").write_text("The numbat sleeps.\n")
    (project.root / "memory/linked.md").symlink_to(tmp_path / "private.md")
    project.check()
    assert "numbat" not in all_that_is_kept()


def test_since_and_limit_narrow_the_log(project):
    memory = Memory(project)
    os.utime(project.root / KILN, (1e9, 1e9))
    assert len(memory.log("--since 2001-01-01")) == 4
    assert len(memory.log("--since 2020-01-01")) == 3
    assert len(memory.log("--limit 1")) == 1
    assert "YYYY-MM-DD" in project.run("log --since soon").err


def start(project, session="next"):
    return respond({"hook_event_name": "SessionStart", "session_id": session, "cwd": str(project.root)}) or {}


def test_a_loss_is_told_once_and_its_command_restores(project, memory):
    long = note("clay", "Where clay is kept", "".join(f"Shelf {number} holds porcelain.\n" for number in range(30)))
    project.write({CLAY: long}).check()
    before = project.snapshot()
    project.write({KILN: None, WHEEL: None, CLAY: NOTES[CLAY], INDEX: "- [Clay](clay.md) — its place\n"})
    answer = start(project)
    assert "2 notes vanished (kiln.md, wheel.md) and 1 note shrank much (clay.md)" in answer["systemMessage"]
    assert "`memls restore --lost`" in answer["additionalContext"] and "kiln" not in answer["additionalContext"]
    assert "systemMessage" not in start(project, "later")
    project.do("restore --lost")
    assert project.snapshot() == before
    assert "No lost note" in project.refused("restore --lost")


@pytest.mark.parametrize(
    "happening",
    [
        lambda project: project.swap(KILN, "The kiln cools for two nights, says the wombat.", "Two nights."),
        lambda project: project.do("archive kiln"),
        lambda project: project.do("forget kiln --hard-delete"),
        lambda project: project.write({KILN: None, "memory/oven.md": NOTES[KILN]}),
        lambda project: (project.write({"memory/oven.md": NOTES[KILN]}).check(), project.write({KILN: None})),
        lambda project: (project.write({KILN: None}).check(), project.write(NOTES)),
    ],
)
def test_what_loses_nothing_is_not_told(project, memory, happening):
    happening(project)
    assert "systemMessage" not in start(project)


def test_a_store_that_is_gone_altogether_is_told_and_comes_back(project, memory):
    before = project.snapshot()
    shutil.rmtree(project.root / "memory")
    assert "4 notes vanished" in start(project)["systemMessage"]
    project.do("restore --lost")
    assert project.snapshot() == before


def test_the_users_own_instructions_have_a_history(project, memory, home):
    own = home / ".claude/CLAUDE.md"
    own.parent.mkdir(exist_ok=True)
    own.write_text("Answer briefly.\n")
    project.check()
    own.unlink()
    assert "CLAUDE.md" in start(project)["systemMessage"]
    project.do(["restore", str(own)])
    assert own.read_text() == "Answer briefly.\n"
    project.do("undo")
    assert not own.exists()


def test_auto_memory_comes_back_after_its_projects_folder_was_deleted(project, home):
    folder = Path(auto_memory(DiskHost(), project.root.as_posix()).folder)
    project.write({folder / Path(name).name: text for name, text in NOTES.items()}).check()
    shutil.rmtree(folder.parent)
    assert "4 notes vanished" in start(project)["systemMessage"]
    project.do("restore --lost")
    assert {name: (folder / Path(name).name).read_bytes().decode() for name in NOTES} == NOTES

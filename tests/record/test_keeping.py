"""The record as the user's data: purged on request, bounded, and never in the way."""

import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from memls.record import database, pruning
from memls.record.database import database_path
from support.hook import Session
from support.past import CLAY, INDEX, KILN, NOTES, WHEEL, Memory, all_that_is_kept


@pytest.mark.parametrize("mode", ["--hard-delete", "--redact"])
def test_erasing_leaves_no_word_and_no_name_of_the_note(project, memory, mode):
    project.append(
        CLAY, "See [the kiln](kiln.md).\nIt rests: The kiln cools for two nights, says the wombat.\n"
    ).check()
    project.write({CLAY: NOTES[CLAY]}).swap(KILN, "wombat", "numbat").check()
    project.do("move memory/kiln.md memory/oven.md")
    project.swap(WHEEL, "sticks", "squeaks").do(["forget", "memory/oven.md", mode])
    kept = all_that_is_kept()
    assert [word for word in ("wombat", "numbat", "kiln", "oven", "how it cools") if word in kept] == []
    project.do("restore wheel")
    assert project.read(WHEEL) == NOTES[WHEEL]
    project.append(INDEX, "Ask first.\n")
    assert "no erased lines" in project.do(["restore", INDEX, "--to", memory.log(INDEX)[-1]["id"]]).out
    assert "erased" not in project.read(INDEX)


def test_erasing_purges_also_while_the_record_is_off(project, memory, home):
    (home / ".config/memls").mkdir(parents=True)
    settings = home / ".config/memls/config.toml"
    settings.write_text("keep-history = false\n")
    assert project.faults() == []
    assert "keep-history" in project.swap(WHEEL, "sticks", "squeaks").run("log").err
    project.do("forget kiln --hard-delete")
    settings.unlink()
    assert "wombat" not in all_that_is_kept() and "squeaks" not in all_that_is_kept()


def test_a_repository_cannot_turn_the_record_off(project):
    Memory(project).project.write({".memls.toml": "keep-history = false\n"})
    assert project.faults() == ["invalid-config .memls.toml:1"]
    assert "wombat" in all_that_is_kept()


def test_pruning_keeps_the_size_and_spares_deleted_notes(project, memory, monkeypatch):
    monkeypatch.setattr(pruning, "MOST_BYTES", 200_000)
    memory.edit("monday", WHEEL, "sticks", "squeaks")
    project.write({KILN: None})
    words = random.Random(1)
    for _ in range(25):
        project.write({CLAY: " ".join(str(words.randrange(999)) for _ in range(8000))}).run("stores")
        assert os.path.getsize(database_path()) <= 210_000
    assert len(memory.log("clay")) < 25
    assert memory.writers("wheel")["The pedal squeaks."] == "monday"
    project.do("restore kiln")
    project.do("restore clay")
    assert project.read(KILN) == NOTES[KILN]


def damage(monkeypatch):
    Path(database_path()).write_bytes(b"no database" * 999)


def upgrade(monkeypatch):
    with closing(sqlite3.connect(database_path())) as connection:
        connection.execute("PRAGMA user_version = 2")


def lock(monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    holder = sqlite3.connect(database_path(), isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    return holder


def limit(pragma):
    def apply(monkeypatch):
        def connect(path, writes, real=database._connect):
            connection = real(path, writes)
            connection.execute(f"PRAGMA {pragma}")
            return connection

        monkeypatch.setattr(database, "_connect", connect)

    return apply


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        (damage, "damaged"),
        (upgrade, "newer memls"),
        (lock, "in use"),
        (limit("query_only = ON"), "readonly"),
        (limit("max_page_count = 1"), "disk is full"),
    ],
)
def test_trouble_with_the_record_is_said_and_stops_nothing(project, memory, monkeypatch, trouble, words):
    holder = trouble(monkeypatch)
    size = os.path.getsize(database_path())
    project.append(CLAY, " ".join(map(str, range(9000))) + "\n")
    checked = project.run("check")
    assert (checked.status, words in checked.err) == (0, True)
    session = Session(project, session_id="second")
    assert words in session.start()
    memory.edit("second", WHEEL, "sticks", "squeaks")
    assert "Done" in project.do("archive kiln").out
    assert os.path.getsize(database_path()) == size
    if holder:
        holder.close()


def test_an_erasure_says_if_the_record_could_not_be_purged(project, memory, monkeypatch):
    damage(monkeypatch)
    assert "may still hold the text" in project.do("forget kiln --hard-delete").out


_WRITER = """
import os, sys
from memls.hook.protocol import respond
from memls.record import observing

name, count, fatal = sys.argv[1], int(sys.argv[2]), sys.argv[3]
path = os.path.abspath(f"memory/{name}.md")
if fatal:
    def die(database, *more):
        # More than the cache holds, so that the file itself is half written.
        database.execute("PRAGMA cache_size = 1")
        database.execute("UPDATE texts SET text = zeroblob(99999)")
        os._exit(9)
    setattr(observing, fatal, die)
for number in range(count):
    call = {"session_id": name, "cwd": os.getcwd(), "tool_name": "Write"}
    call["tool_input"] = {"file_path": path, "content": f"Firing {number}.\\n"}
    respond({"hook_event_name": "PreToolUse", **call})
    with open(path, "w") as file:
        file.write(call["tool_input"]["content"])
    respond({"hook_event_name": "PostToolUse", **call})
"""


def writer(name, count, fatal=""):
    return subprocess.Popen([sys.executable, "-c", _WRITER, name, str(count), fatal])


@pytest.mark.slow
def test_writers_side_by_side_lose_no_version(project, memory):
    names = ("wheel", "clay", "kiln")
    running = [writer(name, 8) for name in names]
    while any(process.poll() is None for process in running):
        project.run("stores")
    for name in names:
        texts = [project.run(f"show-version {name} {row['id']}").out for row in memory.log(f"--session {name}")]
        assert texts == [f"Firing {number}.\n" for number in reversed(range(8))]


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["keep_text", "prune"])
def test_a_kill_in_the_middle_of_recording_loses_nothing(project, memory, moment):
    assert writer("wheel", 1, moment).wait() == 9
    assert os.path.exists(database_path() + "-journal")
    project.write({WHEEL: "Other.\n"}).do("restore wheel")
    assert project.read(WHEEL) == NOTES[WHEEL]


def test_a_record_of_format_1_is_still_read(project):
    """The dump is what the first release with a record wrote. Never write it anew."""
    dump = (Path(__file__).parent / "format_1.sql").read_text("utf-8")
    Path(database_path()).parent.mkdir(parents=True)
    with closing(sqlite3.connect(database_path())) as connection:
        connection.executescript(dump.replace("/PROJECT", project.root.as_posix()))
    memory = Memory(project)
    project.swap(WHEEL, "sticks", "squeaks").write({KILN: None})
    assert memory.changes("--session monday") == [("wheel.md", "changed", "claude", "monday")]
    assert memory.writers("wheel")["The pedal squeaks."] == "monday"
    project.do("restore --lost")
    project.do("restore --session monday")
    assert {name: project.read(name) for name in NOTES} == NOTES


@pytest.mark.slow
def test_no_damaged_byte_breaks_a_check_a_start_or_an_operation(project, memory):
    memory.edit("monday", WHEEL, "sticks", "squeaks")
    project.write({KILN: None}).swap(INDEX, "- [Kiln](kiln.md) — how it cools\n", "").check()
    whole, chance = Path(database_path()).read_bytes(), random.Random(1)
    used = [offset for offset, byte in enumerate(whole) if byte]
    for number in range(40):
        damaged = bytearray(whole)
        for offset in chance.sample(used, 3):
            damaged[offset] ^= 1 << chance.randrange(8)
        Path(database_path()).write_bytes(damaged)
        project.append(WHEEL, f"Firing {number} went well.\n")
        assert project.run("check").status == 0
        Session(project, session_id=str(number)).start()
        project.do("move memory/clay.md memory/mud.md" if number % 2 == 0 else "undo")

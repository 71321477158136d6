"""Kills, rivals and odd files, met through the real command line."""

import gzip
import os
import stat
import subprocess
import sys

import click
import httpx
import pytest

from memls.engine.api import terminal_engine
from memls.frontends.cli import consent
from memls.ingest.sources import read_source
from memls.model.errors import Refusal
from support.mcp import serving
from support.stores import AGENT, SCOPE, note

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes and symlinks")

KILLED_AFTER_ONE_STEP = """
import os, sys
from memls.frontends.cli.main import run
from memls.commit.actions import FileAction
perform = FileAction.perform
FileAction.perform = lambda *arguments: (perform(*arguments), os.kill(os.getpid(), 9))
run(sys.argv[1:])
"""
FACTS = (
    "Carrots need sandy soil",
    "The shed key hangs by the door",
    "Compost is turned on Sundays",
    "Frost arrives in late October",
    "Slugs avoid copper tape",
    "Rainwater fills two barrels",
    "Apples are pruned during winter",
    "Mint spreads unless potted",
)


def test_check_names_a_killed_operation_until_the_next_write_rolls_it_back(project):
    before = project.write(AGENT).snapshot()
    move = ["move", "memory/database.md", "memory/orders.md", "--yes"]
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_ONE_STEP, *move], check=False).returncode == -9
    assert project.snapshot() != before
    assert "was interrupted. The next write" in project.run("check").err
    assert "Rolled back the interrupted" in project.do(["remember", FACTS[0], "--title", "Soil"]).err
    after = project.snapshot()
    assert after.pop("memory/MEMORY.md").count(b"(database.md)") == 1
    assert {name: data for name, data in after.items() if "soil" not in name} == {
        name: before[name] for name in ("memory/database.md", "memory/release.md")
    }
    assert (project.run("check").err, project.faults()) == ("", [])


def test_a_fix_after_a_kill_recovers_before_it_judges(project):
    before = project.write(AGENT).snapshot()
    move = ["move", "memory/database.md", "memory/orders.md", "--yes"]
    subprocess.run([sys.executable, "-c", KILLED_AFTER_ONE_STEP, *move], check=False)
    assert project.run("check --fix").status == 0
    assert project.snapshot() == before


def test_eight_writers_lose_no_row_or_log_line(project):
    project.write(SCOPE)
    commands = ([sys.executable, "-m", "memls", "remember", fact, "--yes"] for fact in FACTS)
    writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [writer.wait() for writer in writers] == [0] * 8
    index, log = project.read("memory/garden/INDEX.md"), project.read("memory/garden/AUDIT.log")
    assert [index.count(fact) for fact in FACTS] == [1] * 8
    assert len(log.splitlines()) == 1 + 8
    assert len(list((project.root / "memory/garden/entries").iterdir())) == 2 + 8
    assert project.faults() == []


def test_an_edit_between_preview_and_commit_is_kept(project, monkeypatch):
    project.write(AGENT)
    monkeypatch.setattr(consent, "can_ask", lambda _: True)
    monkeypatch.setattr(click, "confirm", lambda _: project.append("memory/release.md", "An agent's line.\n"))
    result = project.run("move memory/database.md memory/orders.md")
    assert (result.status, "changed after the preview" in result.err) == (2, True)
    expected = AGENT | {"memory/release.md": AGENT["memory/release.md"] + "An agent's line.\n"}
    assert project.snapshot() == {name: text.encode() for name, text in expected.items()}


def test_modes_and_a_symlinked_index_survive_an_operation_and_its_undo(project):
    memory = project.write(AGENT).root / "memory"
    (memory / "MEMORY.md").rename(memory / ".index")
    (memory / "MEMORY.md").symlink_to(".index")
    modes = {".index": 0o664, "release.md": 0o600, "database.md": 0o750}
    for name, mode in modes.items():
        (memory / name).chmod(mode)
    for line, name in (("move memory/database.md memory/orders.md", "orders.md"), ("undo", "database.md")):
        project.do(line)
        assert os.readlink(memory / "MEMORY.md") == ".index"
        assert f"({name})" in project.read("memory/.index")
        found = [stat.S_IMODE((memory / file).stat().st_mode) for file in (".index", "release.md", name)]
        assert found == list(modes.values())


def test_a_download_that_is_compressed_twice_is_refused_unread(tmp_path):
    body = httpx.ByteStream(gzip.compress(gzip.compress(b"words")))
    site = httpx.MockTransport(lambda _: httpx.Response(200, headers={"Content-Encoding": "gzip, gzip"}, stream=body))
    with pytest.raises(Refusal, match="it is compressed as gzip, gzip, which was not asked for"):
        read_source("http://mock.invalid/a.md", str(tmp_path), site)


def test_a_killed_move_can_be_run_again(project):
    move = ["move", "memory/database.md", "memory/orders.md"]
    project.write(AGENT)
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_ONE_STEP, *move, "--yes"], check=False).returncode == -9
    project.do(move)
    assert "(orders.md)" in project.read("memory/release.md") and project.faults() == []


def kill_a_move():
    move = ["move", "memory/database.md", "memory/orders.md", "--yes"]
    return subprocess.run([sys.executable, "-c", KILLED_AFTER_ONE_STEP, *move], check=False).returncode == -9


def preview_a_move(project):
    folder = project.root.as_posix()
    engine = terminal_engine(folder, None)
    prepared = engine.prepare(engine.parse("move", {"old": "memory/database.md", "new": "memory/db.md"}), folder)
    return prepared, prepared.plan()


def test_a_link_that_arrives_between_preview_and_commit_is_not_broken(project):
    prepared, preview = preview_a_move(project.write(AGENT))
    before = project.write({"memory/late.md": note("late", "Late", "See [the database](database.md).")}).snapshot()
    with pytest.raises(Refusal, match="changed after the preview"):
        prepared.commit(preview)
    assert project.snapshot() == before


def test_a_rival_that_is_killed_between_preview_and_commit_is_rolled_back_first(project):
    prepared, preview = preview_a_move(project.write(AGENT))
    assert kill_a_move()
    assert "Rolled back the interrupted" in prepared.commit(preview).notes[0]
    assert ("(db.md)" in project.read("memory/MEMORY.md"), project.faults()) == (True, [])


async def test_an_agents_write_finds_the_entry_that_a_killed_move_had_taken(project):
    project.write(AGENT)
    assert kill_a_move()
    async with serving(project) as call:
        assert (await call("archive", entry="memory/database.md", reason="old"))["applied"]
    assert "memory/orders.md" not in project.snapshot()


def test_an_operation_edits_no_note_that_leads_out_of_the_store(project, tmp_path):
    path = project.write(AGENT).root / "memory/release.md"
    path.symlink_to(path.rename(tmp_path / "elsewhere.md"))
    project.do("allow")
    assert "outside the store" in project.refused("move memory/database.md memory/orders.md")
    preview = project.run("move memory/database.md memory/orders.md --dry-run")
    assert (preview.status, preview.out) == (2, "") and "outside the store" in preview.err


def test_the_hook_is_not_installed_through_a_symlink_that_leaves_the_project(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".claude").symlink_to(tmp_path / "elsewhere")
    assert "outside" in project.refused("hook --install") and not any((tmp_path / "elsewhere").iterdir())
    assert project.run("hook --install --dry-run").status == 2

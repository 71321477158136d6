import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from memls.engine.agent import AgentEngine
from memls.record.database import database_path
from memls.usage.taking_in import all_sources, take_in
from support.homes import NOTES, claude_memory, write_all
from support.hook import ON_GLAZE, POTTERY, Session
from support.stores import note
from support.transcripts import TALKS, ClaudeTalk

SAID = "The okapi hums."


@pytest.fixture
def memory(project):
    return claude_memory(project.root, NOTES)


@pytest.fixture
def talk(project, home):
    return ClaudeTalk.start(home, project.root)


def rows(project):
    return {row["path"].rpartition("/")[2]: row for row in project.run("usage --format json").json}


def reads(project):
    return {name: row["reads"] for name, row in rows(project).items() if row["reads"]}


@pytest.mark.parametrize("agent", TALKS)
def test_each_read_counts_once_and_outlasts_its_transcript(project, home, memory, agent):
    talk = TALKS[agent].start(home, project.root / "src")
    talk.read(memory / "wheel.md", SAID).shell(f"cd {memory} && head -3 wheel.md; grep x kiln.md", SAID)
    talk.subagent().read(memory / "wheel.md", SAID)
    assert reads(project) == reads(project) == {"wheel.md": 3}

    talk.read(memory / "kiln.md", SAID)
    assert reads(project) == {"wheel.md": 3, "kiln.md": 1}
    talk.path.unlink()
    assert reads(project) == {"wheel.md": 3, "kiln.md": 1}
    assert rows(project)["kiln.md"]["last_read"] == "2026-12-20T10:00:00Z"
    assert not [file for file in (home / ".local").rglob("*") if file.is_file() and b"okapi" in file.read_bytes()]


def test_a_resumed_session_repeats_no_read(project, memory, talk):
    talk.read(memory / "wheel.md", SAID)
    shutil.copy(talk.path, talk.path.with_name("resumed.jsonl"))
    assert reads(project) == {"wheel.md": 1}


def test_a_call_whose_result_comes_later_counts_then(project, memory, talk):
    whole = talk.shell(f"cat {memory}/wheel.md", SAID).path.read_bytes()
    talk.path.write_bytes(whole[:-30])
    assert reads(project) == {}
    talk.path.write_bytes(whole)
    assert reads(project) == {"wheel.md": 1}


def test_a_reading_that_is_broken_off_goes_on_where_it_stopped(project, memory, talk):
    for _ in range(30):
        talk.read(memory / "wheel.md", SAID * 20_000)
    assert not take_in(all_sources(), seconds=0.005)
    subprocess.run([sys.executable, "-m", "memls.usage.taking_in"], check=True)
    talk.path.unlink()
    assert reads(project) == {"wheel.md": 30}


def test_a_read_in_a_worktree_counts_for_the_note(project, home):
    project.commit({f"memory/{name}": text for name, text in NOTES.items()})
    project.git("worktree", "add", "-q", "../tree")
    for name, tree in (("one", project.root.with_name("tree")), ("gone", project.root / ".claude/worktrees/gone")):
        ClaudeTalk.start(home, tree, name).read(tree / "memory/kiln.md", SAID)
    assert reads(project) == {"kiln.md": 2}


@pytest.mark.parametrize("moment", ["start", "end"])
def test_the_hook_counts_before_a_transcript_expires(project, memory, talk, moment):
    talk.read(memory / "wheel.md", SAID).subagent().read(memory / "kiln.md", SAID)
    getattr(Session(project, transcript_path=str(talk.path)), moment)()
    shutil.rmtree(talk.path.parent)
    assert reads(project) == {"wheel.md": 1, "kiln.md": 1}


def test_what_memls_brings_and_serves_counts(project):
    project.commit(POTTERY)
    session, engine = Session(project), AgentEngine(project.root.as_posix())
    session.start()
    assert "celadon" in session.ask(ON_GLAZE, prompt_id="1").lower()
    session.ask(ON_GLAZE, prompt_id="2")
    engine.answer(engine.parse("read", {"entry": "glaze"}))
    engine.answer(engine.parse("recall", {"query": "tenmoku", "limit": 1}))
    project.run("recall tenmoku")

    row = rows(project)["glaze.md"]
    assert (row["reads"], row["opened"], row["brought"], row["served"]) == (3, 0, 1, 2)


def test_a_note_that_is_always_loaded_is_not_shown_as_unread(project):
    project.write({f"memory/{name}": text for name, text in NOTES.items()} | {"CLAUDE.md": "@memory/kiln.md\n"})
    project.write({"memory/tidy.md": note("tidy", "Always sweep", kind="feedback")})

    lines = {line.partition("memory/")[2]: line for line in project.run("usage").out.splitlines()}

    assert "always loaded" in lines["kiln.md"] and "never" in lines["wheel.md"] and "tidy.md (standing rule)" in lines
    assert [name for name, row in rows(project).items() if row["always_loaded"]] == ["kiln.md"]


def test_with_the_record_off_nothing_is_kept(project, home, memory, talk):
    write_all(home, {".config/memls/config.toml": "keep-history = false\n"})
    talk.read(memory / "wheel.md", SAID)
    Session(project, transcript_path=str(talk.path)).end()

    assert reads(project) == {"wheel.md": 1}
    assert not Path(database_path()).exists()


def test_counts_follow_a_move_and_go_with_a_hard_delete(project, home, memory, talk):
    talk.read(memory / "wheel.md", SAID)
    assert reads(project) == {"wheel.md": 1}
    talk.read(memory / "wheel.md", SAID)
    project.do(["move", "wheel", str(memory / "treadle.md")])
    assert reads(project) == {"treadle.md": 2}

    talk.read(memory / "treadle.md", SAID)
    project.do("forget treadle.md --hard-delete")
    assert reads(project) == {}
    assert b"treadle" not in Path(database_path()).read_bytes()


def test_history_and_counts_follow_reclaimed_notes(project, memory, talk, monkeypatch):
    project.commit({"a.txt": ""})
    write_all(memory, {"clay.md": note("clay", "In the cellar")})
    project.run("check")
    (memory / "clay.md").unlink()
    write_all(memory, {"kiln.md": NOTES["kiln.md"].replace("two", "three")})
    project.run("check")
    talk.read(memory / "kiln.md", SAID).shell(f"cat {memory}/wheel.md", SAID)
    project.root = project.root.rename(project.root.with_name("renamed"))
    monkeypatch.chdir(project.root)
    new = claude_memory(project.root, {"wheel.md": NOTES["wheel.md"], "kiln.md": note("kiln", "A new kiln")})
    talk.read(new / "wheel.md", SAID)

    project.do("reclaim")

    assert reads(project) == {"kiln-2.md": 1, "wheel.md": 2}
    assert "two nights" in project.run("log kiln-2 --patch").out
    assert "deleted" not in project.run("log wheel").out
    assert "+It cools for two nights" in project.run("restore kiln-2 --dry-run").out
    project.do("restore clay")
    assert (new / "clay.md").read_text() == note("clay", "In the cellar")
    project.do("undo")
    project.do("undo")
    project.do("reclaim")
    assert reads(project) == {"kiln-2.md": 1, "wheel.md": 2}
    project.do("forget wheel --hard-delete")
    assert b"wheel.md" not in Path(database_path()).read_bytes()


def test_the_audit_puts_often_read_and_now_false_first(project, talk):
    names = ("clay", "glaze", "wheel")
    notes = {f"memory/{name}.md": note(name, f"On {name}", f"Look in `src/{name}_tool.py`.") for name in names}
    code = {f"src/{name}_tool.py": f"{name} = 1\n" for name in names}
    project.commit(notes | code | {"memory/MEMORY.md": "".join(f"- [{name}]({name}.md)\n" for name in names)})
    project.commit(dict.fromkeys(code))
    for name in ("wheel", "wheel", "wheel", "glaze", "glaze"):
        talk.read(project.root / f"memory/{name}.md", SAID)

    items = project.run("audit --format json").json

    assert [item["paths"] for item in items] == [[f"memory/{name}.md"] for name in reversed(names)]
    assert [item["reason"].startswith("Often read and now false") for item in items] == [True, True, False]


def test_a_fold_spares_what_is_read_and_unread_standing_rules(project, talk):
    names = [f"pot-{letter}" for letter in "abcdefghijklmnop"]
    notes = {f"memory/{name}.md": note(name, f"Shelf of {name}") for name in names}
    notes["memory/pot-p.md"] = note("pot-p", "Sweep the floor", kind="feedback")
    index = "## Pots\n\n" + "".join(f"- [{name}]({name}.md)\n" for name in names)
    project.write(notes | {"memory/MEMORY.md": index, ".memls.toml": "[limits]\nindex-lines = 12\n"})
    talk.read(project.root / "memory/pot-o.md", SAID)

    project.do("consolidate")

    folded = project.read("memory/MEMORY.md")
    assert "pot-o.md" in folded and "pot-p.md" in folded and "pot-n.md" not in folded
    assert all(project.read(name) == text for name, text in notes.items())

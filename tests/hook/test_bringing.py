"""The notes that the hook brings on a prompt, a read and an edit, and what it says is outdated."""

import json
import subprocess
import sys

import pytest

from memls.agents.reading import files_read_by
from memls.delivery.catalogue import Catalogue
from support.hook import CODE, GLAZE, ON_GLAZE, POTTERY, Session

BROUGHT = f"{GLAZE}:7 (feedback"


@pytest.fixture
def session(project):
    project.commit(POTTERY)
    started = Session(project)
    started.start()
    return started


def test_a_prompt_brings_the_note_on_its_subject_once_in_each_conversation(session, project):
    assert session.ask("yes, go ahead") == ""
    assert BROUGHT in session.ask(ON_GLAZE)
    assert session.ask(ON_GLAZE) == session.read(CODE) == ""
    assert BROUGHT in Session(project, session_id="s2").ask(ON_GLAZE)


@pytest.mark.parametrize(
    ("agent", "event", "fields", "forgets"),
    [
        ("claude", "SessionStart", {"source": "compact"}, True),
        ("claude", "SessionStart", {"source": "clear"}, True),
        ("claude", "SessionStart", {"source": "resume"}, False),
        ("claude", "PreCompact", {"trigger": "auto"}, True),
        ("claude", "PreCompact", {"trigger": "auto", "agent_id": "a1"}, False),
        ("gemini", "PreCompress", {"trigger": "manual"}, True),
        ("gemini", "PreCompress", {"trigger": "auto"}, False),
    ],
)
def test_a_note_comes_again_only_when_the_agent_has_lost_it(project, agent, event, fields, forgets):
    session = Session(project.write(POTTERY), agent)
    session.start()
    assert BROUGHT in session.ask(ON_GLAZE)
    session.send(event, **fields)
    assert (BROUGHT in session.ask(ON_GLAZE)) == forgets


def test_the_transcript_of_gemini_cli_shows_a_compaction(project, tmp_path):
    (transcript := tmp_path / "chat.jsonl").write_text("{}\n")
    session = Session(project.write(POTTERY), "gemini", transcript_path=str(transcript))
    session.start()
    assert BROUGHT in session.ask(ON_GLAZE)
    transcript.write_text('{}\n{"content": "Got it. Thanks for the additional context!"}\n')
    assert BROUGHT in session.ask(ON_GLAZE)
    assert session.ask(ON_GLAZE) == ""


def test_the_briefing_in_front_of_a_prompt_is_not_searched(session):
    assert session.ask(f"<hook_context>{ON_GLAZE}</hook_context>\n\nyes, go ahead") == ""
    assert BROUGHT in session.ask(f"<hook_context>Index</hook_context>\n\n{ON_GLAZE}")


@pytest.mark.parametrize(
    "touch",
    [
        lambda session: session.read(CODE),
        lambda session: session.run(f"sed -n 1,9p {CODE}"),
        lambda session: session.write(CODE, POTTERY[CODE] + "# Stir.\n"),
    ],
)
def test_a_file_brings_the_note_that_cites_it_once(session, touch):
    assert session.read("src/wheel.py") == ""
    assert BROUGHT in touch(session)
    assert touch(session) == ""


@pytest.mark.parametrize(
    ("meet", "is_known"),
    [
        (lambda session: session.read(GLAZE), True),
        (lambda session: session.run(f"cat {GLAZE}"), True),
        (lambda session: session.write(GLAZE, POTTERY[GLAZE] + "\nStir it.\n"), True),
        (lambda session: session.run(f"rg Celadon {GLAZE}"), False),
        (lambda session: session.read(GLAZE, agent_id="a1"), False),
    ],
)
def test_a_note_that_the_agent_has_read_or_written_is_not_brought(session, meet, is_known):
    meet(session)
    assert (session.ask(ON_GLAZE) == "") == is_known


def test_a_subagent_gets_what_its_parent_already_has(session):
    assert [BROUGHT in session.read(CODE, **who) for who in ({}, {"agent_id": "a1"}, {"agent_id": "a1"})] == [
        True,
        True,
        False,
    ]


def test_notes_follow_a_shell_that_has_moved(session, project):
    assert BROUGHT in Session(project, cwd=str(project.root / "src")).run("head -n 3 glaze.py")


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("cat a.py 'b c.py' absent.py", ["a.py", "b c.py"]),
        ("nl -ba a.py | sed -n '1,20p'", ["a.py"]),
        ("cd src && tail -n 5 d.py", ["src/d.py"]),
        ("rg -n a.py src/d.py", ["src/d.py"]),
        ("rg glaze src", []),
        ("python a.py; echo cat a.py", []),
        ("cat > a.py <<EOF\ncat src/d.py\nEOF", []),
        ("cat 'a\0.py'", []),
    ],
)
def test_only_a_plain_read_counts_in_a_shell_command(project, line, names):
    project.write(dict.fromkeys(("a.py", "b c.py", "src/d.py"), ""))
    assert [file.path for file in files_read_by(line, str(project.root))] == [str(project.root / n) for n in names]


def test_each_read_of_an_outdated_note_says_what_the_code_has_lost(project):
    project.commit(POTTERY | {"api/CLAUDE.md": "Call `spin_wheel` first.\n"})
    project.commit({CODE: "x = 1\n", "src/wheel.py": "y = 1\n"})
    session = Session(project)
    assert "2 notes have a code-drift warning" in session.start()
    assert [("mix_glaze" in session.read(GLAZE, tool_use_id=call)) for call in "aab"] == [True, False, True]
    assert "spin_wheel" in session.read("api/CLAUDE.md")
    assert session.read("memory/release.md") == session.ask() == ""


def test_the_briefing_says_what_is_outdated_in_what_is_always_loaded(project):
    project.commit(POTTERY | {"CLAUDE.md": "Call `spin_wheel` first.\n"})
    project.commit({"src/wheel.py": "y = 1\n"})
    session = Session(project)
    assert "- CLAUDE.md: The code no longer has `spin_wheel`" in session.start()
    assert session.ask() == ""
    assert "spin_wheel" in session.start("compact")


def test_drift_is_counted_once_after_a_check_too(project):
    project.commit(POTTERY)
    project.commit(
        {CODE: "x = 1\n", "memory/a.md": "# A\n", "memory/MEMORY.md": POTTERY["memory/MEMORY.md"] + "- [A](a.md)\n"}
    )
    before = Session(project, session_id="s0").start()
    project.check()
    assert "1 note has a code-drift warning" in before and Session(project).start() == before


def test_one_setting_turns_it_off(project):
    project.commit(POTTERY | {".memls.toml": "bring-notes = false\n"})
    session = Session(project)
    session.start()
    assert session.ask(ON_GLAZE) == session.read(CODE) == ""
    project.write({CODE: None})
    assert session.end() == session.read(GLAZE) == ""


def test_the_memory_writer_of_codex_is_left_alone(project, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(project.root))
    project.write({f"memories/{name}": text for name, text in POTTERY.items()})
    folder = str(project.root / "memories")
    writer, other = Session(project, "codex", cwd=folder), Session(project, "claude", cwd=folder, session_id="s2")
    assert writer.start() == writer.ask(ON_GLAZE) == writer.ask(ON_GLAZE) == ""
    assert other.start() and BROUGHT in other.ask(ON_GLAZE)


def test_cursor_gets_at_a_read_what_it_cannot_take_at_a_prompt(project):
    session = Session(project.write(POTTERY), "cursor")
    session.send("sessionStart")
    assert session.send("beforeSubmitPrompt", prompt=ON_GLAZE) == ""
    assert BROUGHT in session.send("postToolUse", tool_name="Read", tool_input={"path": CODE})


def test_a_failure_to_bring_notes_disturbs_nothing_and_loses_no_report(session, monkeypatch):
    monkeypatch.delattr(Catalogue, "open")
    assert session.ask(ON_GLAZE) == session.read(CODE) == session.end() == ""
    assert session.use("Read", {"file_path": 3}) == ""
    assert "broken-link" in session.write(GLAZE, POTTERY[GLAZE] + "\n[x](gone.md)\n")
    assert "Index of memory" in session.start("resume")


def hooked(session, event, count=1, **more):
    """Run that many hooks at once. Gives the answer and the imported modules of each."""
    command, pipe = [sys.executable, "-X", "importtime", "-m", "memls", "hook"], subprocess.PIPE
    hooks = [subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) for _ in range(count)]
    for hook in hooks:
        hook.stdin.write(json.dumps({"hook_event_name": event, **session.fields, **more}))
        hook.stdin.close()
        hook.stdin = None
    printed = [hook.communicate() for hook in hooks]
    return [(out, {line.rpartition("|")[2].strip() for line in log.splitlines()}) for out, log in printed]


def test_two_hooks_bring_a_note_once_and_load_no_engine(session):
    read = {"tool_name": "Read", "tool_input": {"file_path": CODE}, "tool_use_id": "t1", "agent_id": "a1"}
    for event, fields in (("UserPromptSubmit", {"prompt": ON_GLAZE, "prompt_id": "p1"}), ("PostToolUse", read)):
        answers = hooked(session, event, 2, **fields)
        assert sum(BROUGHT in out for out, _ in answers) == 1
        assert all(loaded.isdisjoint(["memls.engine", "memls.rules", "memls.store"]) for _, loaded in answers)
    ((out, loaded),) = hooked(session, "Stop")
    assert out == "" and "memls.engine" not in loaded

"""What the hook reports at the end of a turn."""

import json

import pytest

from support.hook import CODE, GLAZE, INDEX, POTTERY, Session
from support.stores import note

TEA, ROW = note("tea", "Green"), "- [Tea](tea.md) — Green\n"
RENAMED = {CODE: "def blend_glaze():\n    return 1\n"}


@pytest.fixture
def session(project):
    project.commit(POTTERY)
    started = Session(project)
    started.start()
    started.ask()
    return started


def test_a_note_and_its_row_may_come_in_either_order(session):
    assert session.write("memory/tea.md", TEA) == session.write(INDEX, POTTERY[INDEX] + ROW) == session.end() == ""
    listed = POTTERY[INDEX] + ROW + "- [Clay](clay.md) — Red\n"
    assert session.write(INDEX, listed) == session.write("memory/clay.md", note("clay", "Red")) == session.end() == ""


def test_only_a_row_that_this_session_left_open_is_reported_and_only_once(session, project):
    project.write({"memory/users.md": note("users", "Written by hand")})
    assert session.write("memory/tea.md", TEA) == ""
    assert Session(project, session_id="s2").end() == ""
    report = session.end()
    assert "memory/tea.md:2 warning index-missing-entry" in report and "users.md" not in report
    assert session.end() == ""


def test_a_row_that_the_shell_leaves_open_waits_too(session):
    assert "index-" not in session.run("./tidy.sh", {"memory/tea.md": TEA, GLAZE: None})
    report = session.end()
    assert "index-missing-entry" in report and "index-dangling" in report


@pytest.mark.parametrize("fields", [{"stop_hook_active": True}, {"loop_count": 1}, {"status": "aborted"}])
def test_a_turn_that_was_held_up_or_broken_off_may_end(session, project, fields):
    session.write("memory/tea.md", TEA)
    project.write(RENAMED)
    assert session.end(**fields) == ""
    assert "mix_glaze" in session.ask()
    report = session.end()
    assert "tea.md" in report and "mix_glaze" not in report


def test_a_hook_that_misses_the_end_of_a_turn_reports_a_row_at_once(session, project):
    earlier = {"hooks": {"PostToolUse": [{"hooks": [{"command": "memls hook"}]}]}}
    project.write({".claude/settings.json": json.dumps(earlier)})
    assert "index-missing-entry" in session.write("memory/tea.md", TEA)
    project.do("hook --install")
    assert session.write("memory/clay.md", note("clay", "Red")) == ""


@pytest.mark.parametrize("change", ["write", "commit"])
def test_a_note_that_any_tool_made_untrue_is_reported_once(session, project, change):
    getattr(project, change)(RENAMED)
    assert f"- {GLAZE}: The code no longer has `mix_glaze`" in session.end()
    assert session.end() == session.ask() == session.end() == ""


def test_what_was_outdated_before_the_turn_is_not_laid_to_it(session, project):
    assert session.end() == ""
    project.write(RENAMED)
    session.ask()
    project.commit({"src/wheel.py": "y = 1\n"})
    assert session.end() == ""


def test_a_note_that_was_mended_in_time_is_not_reported(session):
    assert GLAZE in session.write(CODE, RENAMED[CODE])
    session.write(GLAZE, POTTERY[GLAZE].replace("mix_glaze", "blend_glaze"))
    assert session.end() == ""


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda session: session.start("compact"),
        lambda session: session.ask("and hurry", turn_id="t1"),
        lambda session: session.write(INDEX, POTTERY[INDEX] + "\n"),
    ],
)
def test_the_beginning_of_a_turn_is_not_lost_on_the_way(session, project, interrupt):
    session.ask(turn_id="t1")
    project.write(RENAMED)
    interrupt(session)
    assert "mix_glaze" in session.end()


@pytest.mark.parametrize(
    ("agent", "event", "field"),
    [("codex", "Stop", "reason"), ("gemini", "AfterAgent", "reason"), ("cursor", "stop", "followup_message")],
)
def test_each_agent_is_held_up_in_its_own_form(project, agent, event, field):
    session = Session(project.write(POTTERY), agent)
    session.write("memory/tea.md", TEA)
    answer = project.run(f"hook --agent {agent}", json.dumps({"hook_event_name": event, **session.fields})).json
    assert "tea.md" in answer.pop(field) and answer == ({} if agent == "cursor" else {"decision": "block"})

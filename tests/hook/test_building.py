"""The catalogue is built in a process of its own, for which no hook waits long."""

import json
import os
import select
import subprocess
import sys

import pytest
from filelock import FileLock

from memls.delivery.catalogue import Catalogue
from memls.hook import briefing, turns
from memls.hook.building import Build
from support.hook import CODE, GLAZE, ON_GLAZE, POTTERY, Session


@pytest.fixture
def builds(monkeypatch):
    """The background processes that this one starts."""
    started = []

    class Noted(subprocess.Popen):
        def __init__(self, command, **options):
            super().__init__(command, **options)
            started.extend([self] * ("memls.hook.building" in command))

    monkeypatch.delenv("MEMLS_BACKGROUND")
    monkeypatch.setattr(subprocess, "Popen", Noted)
    yield started
    finish(started)


def finish(builds):
    assert [build.wait(100) for build in builds] == [0] * len(builds)


def another_build(project):
    lock = Build(str(project.root), "claude").lock_file
    os.makedirs(os.path.dirname(lock), exist_ok=True)
    return FileLock(lock)


def test_a_build_waits_for_the_one_before_and_the_next_prompt_says_what_was_not_ready(project, builds, monkeypatch):
    monkeypatch.setattr(briefing, "_PATIENCE", 0.01)
    project.commit(POTTERY | {"CLAUDE.md": "Call `spin_wheel` first.\n"})
    project.commit({"src/wheel.py": "y = 1\n", "memls/__init__.py": "raise SystemExit(9)\n"})
    session = Session(project)
    with another_build(project):
        assert "spin_wheel" not in session.start()
        assert session.ask(ON_GLAZE) == "" and Catalogue.open(str(project.root), "claude") is None
    finish(builds)
    told = session.ask(ON_GLAZE)
    assert "ran off" in told and "CLAUDE.md: The code no longer has `spin_wheel`" in told
    assert session.end() == "" and len(builds) == 2


def test_a_write_to_memory_renews_it_and_a_slow_end_of_turn_is_told_later(project, builds, monkeypatch):
    monkeypatch.setattr(briefing, "_PATIENCE", 100)
    monkeypatch.setattr(turns, "_PATIENCE_AT_END", 0.01)
    project.commit(POTTERY)
    session = Session(project)
    session.start()
    session.write(GLAZE, POTTERY[GLAZE].replace("ran off", "slid off"))
    finish(builds)
    assert "slid off" in session.ask(ON_GLAZE, agent_id="a1")
    project.write({CODE: "x = 1\n"})
    with another_build(project):
        assert session.end() == ""
    finish(builds)
    assert session.ask().count("mix_glaze") == 1


@pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="it finds the process through Linux's /proc")
def test_the_hook_ends_and_closes_its_pipes_while_the_build_goes_on(project, monkeypatch):
    monkeypatch.delenv("MEMLS_BACKGROUND")
    session = Session(project.write(POTTERY))
    call = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": ON_GLAZE, **session.fields})
    # The hook names its own child before it ends.
    children = "print(open(f'/proc/self/task/{os.getpid()}/children').read())"
    command = [sys.executable, "-c", f"import os; from memls.hook.protocol import serve; serve(); {children}"]
    with another_build(project):
        done = subprocess.run(command, input=call, capture_output=True, text=True, timeout=60, check=True)
        build = os.pidfd_open(int(done.stdout))
    assert select.select([build], [], [], 100)[0]
    os.close(build)
    assert "ran off" in session.ask(ON_GLAZE)

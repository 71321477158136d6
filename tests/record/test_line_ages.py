"""The record tells drift when a line of a note outside git was written."""

import os
import time

import pytest

from support.past import CLAY, WHEEL, Memory

CITING = "The speed is set in `src/motor.py`.\n"


@pytest.fixture
def memory(project, monkeypatch):
    found = Memory(project)
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) - 9000} +0000")
    project.commit({"src/motor.py": "speed = 1\n", "src/pedal.py": "travel = 2\n"})
    return found


def lose_the_file(project, monkeypatch, seconds_from_now):
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + seconds_from_now} +0000")
    project.commit({"src/motor.py": None})


def drifted(project):
    return [finding["path"] for finding in project.check("--select code-drift")]


def test_a_line_that_was_written_after_the_loss_is_no_finding(project, memory, monkeypatch, home):
    project.append(CLAY, CITING).check()
    lose_the_file(project, monkeypatch, -60)
    project.append(WHEEL, CITING)
    assert drifted(project) == [CLAY]
    (home / ".config/memls").mkdir(parents=True)
    (home / ".config/memls/config.toml").write_text("keep-history = false\n")
    assert drifted(project) == [CLAY, WHEEL]


def test_a_line_stays_old_when_it_is_wrapped_anew(project, memory, monkeypatch):
    project.check()
    project.append(WHEEL, CITING).check()
    lose_the_file(project, monkeypatch, 1)
    time.sleep(2)
    project.swap(WHEEL, "is set in", "is\nset in")
    assert drifted(project) == [WHEEL]


def test_a_line_about_code_that_was_not_committed_yet_is_proven(project, memory, monkeypatch):
    project.check()
    project.append(WHEEL, "The brake is in `src/brake.py`.\n").check()
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 60} +0000")
    project.commit({"src/brake.py": "force = 3\n"})
    project.commit({"src/brake.py": None})
    assert drifted(project) == [WHEEL]


def test_a_line_of_the_first_version_may_be_of_any_age(project, memory, monkeypatch):
    lose_the_file(project, monkeypatch, -60)
    os.utime(project.append(WHEEL, CITING).root / WHEEL)
    assert drifted(project) == [WHEEL]
    assert all(row["is_first_seen"] for row in project.run("blame wheel --format json").json)

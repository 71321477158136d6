"""What a check asks of git, alone and in worker processes."""

import os
import shutil

import pytest

from support.stores import AGENT, note

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs a shell, and workers are forked on Linux"),
    pytest.mark.filterwarnings("ignore:.*fork"),
]
VALVES = ("north", "south", "east", "west")


@pytest.fixture
def git_log(tmp_path, monkeypatch):
    """The file that gets each command of git. A command hangs if it has the words of the file `hang` beside it."""
    log, hang, git = tmp_path / "log", tmp_path / "hang", tmp_path / "git"
    waits = f'[ -e {hang} ] && case "$*" in *blame*"$(cat {hang})"*) exec sleep 9;; esac'
    git.write_text(f'#!/bin/sh\necho "$*" >> {log}\n{waits}\nexec {shutil.which("git")} "$@"\n')
    git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return log


@pytest.fixture
def shared_among_workers(project, monkeypatch):
    monkeypatch.setattr("memls.checking.workers.worker_count", lambda files, per_worker: 2)
    notes = {f"memory/{name}.md": note(name, f"The {name} valve", f"Call `open_{name}`.") for name in VALVES}
    project.commit(AGENT | notes | {"pump.py": "".join(f"def open_{name}(): ...\n" for name in VALVES)})
    project.commit({"pump.py": "def start(): ...\n"})
    return project


def drifted(project):
    return [found["path"] for found in project.run("check --format json").json if found["rule"] == "code-drift"]


def test_what_workers_learned_of_history_is_not_asked_again(shared_among_workers, git_log):
    project = shared_among_workers
    assert drifted(project) == sorted(f"memory/{name}.md" for name in VALVES)
    assert git_log.read_text().count(" blame ") == len(VALVES)
    project.write({"pump.py": "def start(): ...\ndef stop(): ...\n"})
    assert len(drifted(project)) == len(VALVES)
    assert git_log.read_text().count(" blame ") == len(VALVES)


@pytest.mark.parametrize("name", ["east", "north"])
def test_a_failure_of_git_is_told_whichever_process_meets_it(shared_among_workers, git_log, monkeypatch, name):
    git_log.with_name("hang").write_text(f"{name}.md")
    monkeypatch.setattr("memls.system.git.commands.TIME_LIMIT_SECONDS", 1)
    assert "did not answer" in shared_among_workers.run("check").err


@pytest.mark.parametrize(
    ("name", "claim"), [("pump", "It is started with `--fast-prime`."), ("incident-42", "It calls `open_valve`.")]
)
def test_only_the_audit_asks_for_the_age_of_a_claim_that_needs_a_reader(project, git_log, name, claim):
    account = note(name, "The pump", claim)
    project.commit(AGENT | {f"memory/{name}.md": account, "pump.py": 'def open_valve():\n    run("--fast-prime")\n'})
    project.commit({"pump.py": "def start(): ...\n"})
    assert drifted(project) == [] and " blame " not in git_log.read_text()
    assert "code-drift" in project.run("audit").out and " blame " in git_log.read_text()

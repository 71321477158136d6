"""A repository cannot make git run a program, or look outside it."""

import os
import shutil

import pytest

from support.project import Project
from support.stores import AGENT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a shell")

PUMP = "def open_valve(rate):\n    return rate\n" + "\n" * 6 + "limit = 1\n"
COMMANDS = ("check", "check --diff --unsafe-fixes", "check --since HEAD~2", "audit", "consolidate --prune --dry-run")


@pytest.fixture
def merged(project):
    """A history with a merge of one file, a rename that a note has not followed, and uncommitted changes."""
    project.write(AGENT).append("memory/release.md", "\nIt rains next week. See `src/pump.py`.\n")
    project.commit({"src/pump.py": PUMP, ".gitattributes": "* merge=own diff=own filter=own\n"})
    project.git("checkout", "-qb", "side")
    project.append("src/pump.py", "floor = 0\n").commit()
    project.git("checkout", "-q", "-")
    project.swap("src/pump.py", "return rate", "return +rate").commit()
    project.git("merge", "-q", "--no-edit", "side")
    project.git("mv", "src/pump.py", "src/valve.py")
    project.commit()
    return project.swap("src/valve.py", "floor", "depth").swap("memory/release.md", "Back up", "Back Up")


@pytest.fixture
def program(tmp_path):
    """A program that leaves a mark beside itself."""
    path = tmp_path / "program"
    path.write_text(f"#!/bin/sh\n: > {path}.ran\n")
    path.chmod(0o755)
    return path


def has_run(program, project):
    results = [project.run(command) for command in COMMANDS]
    assert "src/valve.py" in results[0].out, results[0]
    return program.with_suffix(".ran").exists()


@pytest.mark.parametrize("file", [".git/config", "included"])
def test_no_program_that_the_configuration_names_runs(merged, program, file):
    keys = "merge.own.driver diff.own.textconv diff.own.command diff.external filter.own.clean filter.own.process"
    for key in (*keys.split(), "core.pager", "pager.status", "core.fsmonitor", "gpg.program"):
        merged.git("config", "--file", file, key, str(program))
    merged.git("config", "log.diffMerges", "remerge")
    merged.git("config", "include.path", "../included")
    assert not has_run(program, merged)


@pytest.mark.parametrize("file", [".git/config", "included"])
def test_a_filter_that_is_set_while_memls_runs_does_not_run(merged, program, file, monkeypatch):
    monkeypatch.setattr("memls.system.git.commands.is_recent", lambda _: False)
    if file == "included":
        merged.git("config", "include.path", "../included")
    assert not has_run(program, merged)
    merged.git("config", "--file", file, "filter.own.clean", str(program))
    assert not has_run(program, merged)


def test_a_filter_whose_name_is_not_utf_8_does_not_run(merged, program):
    config = merged.read(".git/config").encode() + b'[filter "\xff"]\nclean = ' + bytes(program) + b"\n"
    merged.write({".git/config": config, ".gitattributes": b"* filter=\xff\n"})
    assert not has_run(program, merged)


def test_a_submodules_filter_does_not_run(merged, program):
    (merged.root / "part").mkdir()
    part = Project(merged.root / "part")
    part.commit({"a.py": "a = 1\n", ".gitattributes": "* filter=inner\n"})
    merged.commit({".gitmodules": '[submodule "part"]\npath = part\nurl = ./part\nignore = none\n'})
    part.git("config", "filter.inner.clean", str(program))
    part.write({"a.py": "a = 2\n"})
    assert not has_run(program, merged)


@pytest.mark.parametrize("entry", [".", "", "tools", "{root}/tools"])
def test_a_git_that_lies_in_the_project_does_not_run(merged, program, monkeypatch, entry):
    (merged.root / "tools").mkdir()
    for name in ("git", "git.exe", "tools/git"):
        shutil.copy(program, merged.root / name)
    monkeypatch.setenv("PATH", entry.format(root=merged.root) + os.pathsep + os.environ["PATH"])
    assert not has_run(program, merged)


@pytest.mark.parametrize(
    "key", ["blame.ignoreRevsFile", "mailmap.file", "diff.orderFile", "core.excludesFile", "core.attributesFile"]
)
def test_no_file_that_the_configuration_names_is_opened(merged, tmp_path, monkeypatch, key):
    # Whoever opens a pipe waits, and so runs into the time limit.
    monkeypatch.setattr("memls.system.git.commands.TIME_LIMIT_SECONDS", 5)
    os.mkfifo(tmp_path / "outside")
    usual = [merged.run(command) for command in COMMANDS]
    merged.git("config", key, str(tmp_path / "outside"))
    assert [merged.run(command) for command in COMMANDS] == usual


@pytest.fixture
def own(project):
    project.commit({name.removeprefix("memory/"): text for name, text in AGENT.items()})
    return project


def test_a_work_tree_outside_is_neither_read_nor_committed(own, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/release.md").write_text("A private diary.\n")
    own.git("config", "core.worktree", str(tmp_path / "outside"))
    own.do("archive release")
    assert "diary" not in own.git("log", "-p")
    assert "memls: Archive" in own.git("log")


@pytest.mark.parametrize("link", ["file", "symlink"])
def test_nothing_is_committed_to_another_repository(own, tmp_path, link):
    (tmp_path / "other").mkdir()
    other = Project(tmp_path / "other")
    other.commit({"a.txt": "Mine.\n"})
    shutil.rmtree(own.root / ".git")
    if link == "file":
        own.write({".git": f"gitdir: {other.root}/.git\n"})
    else:
        (own.root / ".git").symlink_to(other.root / ".git")
    assert "nothing was committed" in own.do("archive release").out
    assert other.git("log", "--format=%s") == "Change\n"


@pytest.mark.parametrize("kind", ["worktree", "submodule"])
def test_a_worktree_and_a_submodule_are_still_committed(own, tmp_path, monkeypatch, kind):
    (tmp_path / "outer").mkdir()
    if kind == "worktree":
        own.git("worktree", "add", "-q", "../outer/notes")
    else:
        Project(tmp_path / "outer").git("-c", "protocol.file.allow=always", "submodule", "add", str(own.root), "notes")
    monkeypatch.chdir(tmp_path / "outer/notes")
    own.do("archive release")
    assert "memls: Archive" in own.git("log", folder="../outer/notes")

"""When git or the cache lets memls down, it says so, and keeps nothing incomplete."""

import os
import shutil
import time

import pytest

from support.mcp import serving
from support.stores import AGENT, note

LOST = "no longer has `open_valve`"

MIXER = "".join(f"def mix_{part}():\n    return {part!r}\n" for part in ("clay", "sand", "ash", "water"))


@pytest.fixture
def drifted(project):
    """A store that is large enough to be cached, with a note on a name that the code has lost."""
    more = {f"memory/{name}.md": note(name, f"About {name}", f"The {name}.") for name in ("well", "tank", "tap")}
    project.write(AGENT | more).append("memory/release.md", "\nCall `open_valve`.\n")
    project.append(
        "memory/MEMORY.md", "".join(f"- [{name}]({name}.md) — About {name}\n" for name in ("well", "tank", "tap"))
    )
    project.commit({"src/pump.py": "def open_valve(): ...\n"})
    project.commit({"src/pump.py": "def start(): ...\n"})
    time.sleep(0.05)  # The cache does not trust a file that has only just been written.
    return project


def refuse(monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")


def remove(monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)


@pytest.mark.parametrize("output", ["text", "json", "sarif", "github"])
@pytest.mark.parametrize(("spoil", "remedy"), [(refuse, "safe.directory"), (remove, "Install git")])
def test_check_says_once_why_git_gave_no_answer(drifted, monkeypatch, spoil, remedy, output):
    spoil(monkeypatch)
    result = drifted.run(f"check --format {output}")
    assert result.err.count(remedy) == 1
    assert "no commits" not in result.err
    assert "All checks passed" not in result.out
    assert result.status == 0


@pytest.mark.parametrize("spoil", [refuse, remove])
def test_a_strict_check_fails_without_git(drifted, monkeypatch, spoil):
    spoil(monkeypatch)
    assert drifted.run("check --strict").status == 1
    assert drifted.run("check --strict --diff").status == 1


def test_since_names_the_real_cause(drifted, monkeypatch):
    refuse(monkeypatch)
    assert "safe.directory" in drifted.run("check --since HEAD").err


def test_the_audit_says_so(drifted, monkeypatch):
    drifted.append("memory/well.md", "\nSee `src/pump.py`.\n")
    refuse(monkeypatch)
    assert drifted.run("audit").err.count("safe.directory") == 1


async def test_an_agent_is_told(drifted, monkeypatch):
    drifted.append("memory/well.md", "\nSee `src/pump.py`.\n")
    refuse(monkeypatch)
    async with serving(drifted) as call:
        assert "safe.directory" in (await call("check"))["notices"][0]
        assert "safe.directory" in (await call("audit"))["notices"][0]


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
@pytest.mark.parametrize("command", ["cat-file", "diff-tree", "ls-tree", "rev-list", "status"])
async def test_after_one_time_out_the_next_check_tries_again(drifted, tmp_path, monkeypatch, command):
    slow, git = tmp_path / "slow", tmp_path / "git"
    hang = f'case "$*" in *" {command} "*) [ -e {slow} ] && exec sleep 9;; esac'
    git.write_text(f'#!/bin/sh\n{hang}\nexec {shutil.which("git")} "$@"\n')
    git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    slow.touch()
    with monkeypatch.context() as patch:
        patch.setattr("memls.system.git.commands.TIME_LIMIT_SECONDS", 1)
        result = drifted.run("check --strict")
    assert "did not answer" in result.err
    assert result.status == 1
    slow.unlink()
    # Another process knows only what the cache says.
    async with serving(drifted) as call:
        assert LOST in (await call("check"))["findings"][0]["message"]


@pytest.mark.skipif(os.name != "posix", reason="needs symlinks")
@pytest.mark.parametrize("target", ["../linked/gone.md", "../a%00/%00../../b.md", "../.git/x.md", "../:(glob)x.md"])
def test_a_path_that_git_cannot_take_is_no_failure_of_git(drifted, target):
    (drifted.root / "linked").symlink_to("src")
    drifted.append("memory/well.md", f"\nSee [it](<{target}>) and [[gone]].\n")
    assert drifted.run("check").err == ""


def test_a_damaged_repository_is_not_called_one_without_commits(drifted):
    head = drifted.git("rev-parse", "HEAD").strip()
    (drifted.root / ".git/objects" / head[:2]).rename(drifted.root / ".git/lost")
    result = drifted.run("check --strict")
    assert "git fsck" in result.err
    assert "no commits" not in result.err
    assert result.status == 1


@pytest.fixture
def clone(drifted, tmp_path, monkeypatch):
    def made_with(option):
        drifted.git("config", "uploadpack.allowFilter", "true")
        drifted.git("clone", "-q", option, drifted.root.as_uri(), str(tmp_path / "clone"))
        monkeypatch.chdir(tmp_path / "clone")
        time.sleep(0.05)

    return made_with


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_that_is_not_whole_gets_a_notice_until_its_remedy_is_followed(drifted, clone, option):
    clone(option)
    cold, warm = drifted.run("check --strict"), drifted.run("check --strict")
    assert "`code-drift` cannot see" in cold.err
    assert cold.status == 0
    assert warm == cold
    drifted.git(*cold.err.split("`")[3].split()[1:], folder="../clone")
    mended = drifted.run("check")
    assert LOST in mended.out
    assert mended.err == ""


def test_a_blobless_clone_still_follows_a_plain_rename(drifted, clone):
    drifted.append("memory/well.md", "\nSee `src/pump.py`.\n").commit()
    drifted.commit({"src/pump.py": None, "src/valve.py": drifted.read("src/pump.py")})
    clone("--filter=blob:none")
    assert "renamed to `src/valve.py`" in drifted.run("check").out


def test_a_cache_that_cannot_be_written_is_named_once(drifted, home):
    (home / ".cache").write_text("A file, so that no folder can be made here.\n")
    result = drifted.run("check")
    assert result.err.count("cannot be written") == 1
    assert LOST in result.out


def test_uncommitted_changes_count_however_many_there_are(drifted):
    drifted.write({f"generated/{number}.py": "" for number in range(5100)})
    assert LOST in drifted.run("check").out
    drifted.write({"generated/last.py": "def open_valve(): ...\n"})
    assert LOST not in drifted.run("check").out


def test_one_missing_blob_costs_only_what_that_file_could_have_shown(project):
    project.commit({"src/kiln.py": "def fire_kiln():\n    pass\n", "src/big.py": "a = 1\n", "src/mix.py": MIXER})
    blob = project.git("rev-parse", "HEAD:src/big.py").strip()
    project.commit({"src/big.py": "a = 2\n", "CLAUDE.md": "Call `fire_kiln()`.\n\nSee `src/mix.py`.\n"})
    project.commit({"src/kiln.py": "b = 1\n", "src/mix.py": None, "src/mixer.py": MIXER + "# The end.\n"})
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    for _ in ("cold", "warm"):
        result = project.run("check")
        assert "`fire_kiln`" in result.out
        assert "(renamed to `src/mixer.py`" in result.out
        assert result.err.count("lacks some versions") == 1

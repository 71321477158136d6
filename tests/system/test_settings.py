"""No setting of the user's git changes a finding."""

import pytest

from support.project import Project
from support.stores import AGENT, note

PUMP = "def open_valve(rate):\n    return rate\n"
CLAIM = "See `src/pümp.py`, `src/pump.py`, `src/well.py`, `src/tap.py`, `read_meter` and [[tank]]. It rains next week."
SETTINGS = [
    "log.diffMerges=dense-combined",
    "log.diffMerges=remerge",
    "log.showRoot=false",
    "log.follow=true",
    "log.showSignature=true",
    "format.pretty=fuller",
    "blame.ignoreRevsFile=.no-such-file",
    "blame.showRoot=true",
    "i18n.logOutputEncoding=UTF-16",
    "diff.renames=false",
    "diff.renames=copies",
    "diff.renameLimit=1",
    "diff.noprefix=true",
    "diff.relative=true",
    "diff.orderFile=.no-such-file",
    "diff.external=false",
    "status.renames=false",
    "status.showUntrackedFiles=no",
    "status.branch=true",
    "core.quotePath=true",
    "core.abbrev=20",
    "core.excludesFile=~/ignore",
    "color.ui=always",
    "grep.patternType=perl",
    "grep.lineNumber=true",
    "submodule.recurse=true",
    "LANGUAGE=de",
    "LC_ALL=ja_JP.eucJP",
    "GIT_DIR=/nowhere",
    "GIT_OBJECT_DIRECTORY=/nowhere",
    "GIT_COMMON_DIR=/nowhere",
    "GIT_GLOB_PATHSPECS=1",
    "GIT_ICASE_PATHSPECS=1",
    "GIT_TRACE=1",
    "GIT_CONFIG_COUNT=many",
]


def outcome(project):
    commands = ("check --format json --no-cache", "check --diff --unsafe-fixes --no-cache", "check --since HEAD~2")
    return [project.run(command) for command in commands]


@pytest.fixture(scope="module")
def waterworks(tmp_path_factory):
    """A history with a merge, a rename, a deletion and uncommitted work, and the place for what it gives."""
    project = Project(tmp_path_factory.mktemp("waterworks"))
    notes = {"memory/release.md": note("release", "Tags are cut on Mondays", CLAIM), "memory/tank.md": "Full.\n"}
    code = {"src/pump.py": PUMP, "src/pümp.py": "", "src/well.py": "def read_meter(): ...\n", "src/tap.py": "on = 1\n"}
    project.commit(AGENT | notes | code)
    project.git("checkout", "-qb", "side")
    project.commit({"src/pump.py": None, "src/valve.py": PUMP, "src/well.py": None})
    project.git("checkout", "-q", "-")
    project.commit({"memory/tank.md": None, "src/pümp.py": None})
    project.git("merge", "-q", "--no-edit", "side")
    project.git("mv", "src/tap.py", "src/faucet.py")
    project.write({"lib/new/meter.py": "def read_meter(): ...\n"})
    return project, []


@pytest.mark.parametrize("setting", SETTINGS)
def test_no_setting_changes_a_finding_or_a_fix(waterworks, home, monkeypatch, setting):
    (project, usual), (key, value) = waterworks, setting.split("=")
    monkeypatch.chdir(project.root)
    usual[:] = usual or outcome(project)
    (home / "ignore").write_text("well.py\n")
    if "." in key:
        project.git("config", "--global", key, value)
    else:
        monkeypatch.setenv(key, value)
    assert outcome(project) == usual
    assert "`src/well.py` (removed in" in usual[0].out
    assert "renamed to `src/faucet.py`, not yet committed" in usual[0].out
    assert "That note was removed" in usual[0].out
    assert "`src/valve.py`" in usual[1].out
    assert "next week (as of" in usual[1].out

import shutil

import pytest

from support.stores import AGENT, SCOPE

GARDEN = "memory/garden"


@pytest.fixture
def own(project):
    """A scope that is its own repository, with nothing committed yet."""
    project.write(SCOPE).git("init", "-q", folder=GARDEN)
    return project


def subjects(project):
    return project.git("log", "--all", "--reverse", "--format=%s", folder=GARDEN).splitlines()


def test_an_own_repository_is_committed_before_and_after(own):
    own.write({f"{GARDEN}/.env": "mine\n"}).do("remember 'Mulch in May'")
    title = "Remember in entries/2026-12-25-mulch-in-may.md"
    assert subjects(own) == [f"memls: before: {title}", f"memls: {title}"]
    committed = own.git("ls-files", folder=GARDEN).split()
    assert committed == ["AUDIT.log", "INDEX.md", "entries/2026-12-25-mulch-in-may.md"]


def test_a_file_that_the_operation_does_not_touch_is_not_committed(own):
    own.git("add", "-A", folder=GARDEN)
    own.git("commit", "-qm", "Start", folder=GARDEN)
    own.write({f"{GARDEN}/entries/2026-12-01-draft.md": "Half a\n"})
    own.append(f"{GARDEN}/entries/2026-11-02-beans.md", "Unsure.\n")
    own.do("remember 'Mulch in May'")
    status = own.git("status", "--porcelain", folder=GARDEN).splitlines()
    assert status == [" M entries/2026-11-02-beans.md", "?? entries/2026-12-01-draft.md"]


def test_a_secret_is_never_committed(own):
    own.append(f"{GARDEN}/entries/2026-11-02-beans.md", "\npassword: Xk4v" + "Qm9Tz2Lp7Rw1\n")
    assert "because of a secret: entries/2026-11-02-beans.md" in own.do("archive 2026-11-01-tomatoes").out
    assert "Xk4v" not in own.git("log", "-p", folder=GARDEN)


@pytest.mark.parametrize("mode", ["--redact", "--hard-delete"])
def test_text_about_to_be_forgotten_is_never_committed(own, mode):
    assert "git history" not in own.do(f"forget beans {mode}").out
    assert subjects(own) == ["memls: Forget an entry"]
    assert "north fence" not in own.git("log", "-p", folder=GARDEN)


def test_erasing_warns_when_history_keeps_a_copy(own):
    own.do("remember 'Mulch in May'")
    assert "git history keeps a copy" in own.do("forget mulch --hard-delete").out


def test_promote_commits_the_store_that_receives(own):
    own.do("init --scope shed --tier project-local")
    own.do("remember 'Oil the shears' --store shed")
    own.do("promote .agent/memory/shed/entries/2026-12-25-oil-the-shears.md --to garden")
    assert "entries/2026-12-25-oil-the-shears.md" in own.git("ls-files", folder=GARDEN)


@pytest.mark.parametrize("folder", ["memory/", ""])
def test_a_host_repository_is_left_alone(project, folder):
    files = {name.replace("memory/", folder): text for name, text in AGENT.items()}
    assert "version control" not in project.write(files | {"app.py": ""}).do("archive release").out
    assert project.git("ls-files") + project.git("log", "--all") == ""


def test_no_version_control_is_mentioned_once(project):
    shutil.rmtree(project.write(AGENT).root / ".git")
    said = [project.do(["archive", name]).out for name in ("release", "database")]
    assert ["not under version control" in text for text in said] == [True, False]


def test_forgetting_commits_no_file_that_it_did_not_touch(own):
    own.write({f"{GARDEN}/archive/copy.md": "Beans like the trellis.\n"}).do("forget 2026-11-02-beans --hard-delete")
    assert subjects(own) == ["memls: Forget an entry"]
    assert "trellis" not in own.git("log", "-p", folder=GARDEN)

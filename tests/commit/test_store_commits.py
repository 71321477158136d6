"""Which stores memls commits, what it leaves out, and what it says about git."""

import shutil

import pytest

from memls.commit import store_commits
from memls.commit.store_commits import commit_sample, commit_store, first_warning, history_warning, is_own_repository
from memls.model.plan import Delete, Plan
from memls.system.git.failures import GitFailure
from support.drafts import store_of, stores_of
from support.stores import AGENT, LOOSE_WIKI, SCOPE, WIKI

OWN = {name.removeprefix("memory/"): text for name, text in AGENT.items()}
OWN_WIKI = {name.removeprefix("llmmem/"): text for name, text in WIKI.items()}
OWN_SCOPE = {name.removeprefix("memory/garden/"): text for name, text in SCOPE.items()}
TOKEN = "ghp_" + "Zq8Lm3Vt7Rk2Xw9Bn4Hc6Jd1Fs5Gy0PaUe3T"


def commit(project, *names, message="Change"):
    return commit_store(store_of(project), message, [f"{project.root}/{name}" for name in names])


def warning(project, name):
    return history_warning(store_of(project), Plan("Forget", (), (Delete(f"{project.root}/{name}", ""),)))


@pytest.mark.parametrize(
    ("files", "is_own"),
    [
        (OWN | {"LICENSE": "", "kiln.PNG": "", ".env": "", "more/a.md": ""}, True),
        (OWN_WIKI | {"raw/net/dump.json": ""}, True),
        (OWN | {"app.py": ""}, False),
        (OWN | {"src/app.py": ""}, False),
        (OWN_WIKI | {"docs/guide.md": ""}, False),
        (OWN_WIKI | {"mem/app.py": ""}, False),
        (OWN_WIKI | {"app.py": ""}, False),
        (LOOSE_WIKI | {"src/app.py": ""}, False),
        (OWN_SCOPE, True),
        (OWN_SCOPE | {"app.py": ""}, False),
        ({".memls.toml": '[[store]]\npath = "."\nlayout = "plain"\n', "a.md": "# A\n", "app.py": ""}, False),
        (AGENT, False),
    ],
)
def test_a_repository_is_the_stores_own_if_it_holds_little_else(project, files, is_own):
    assert is_own_repository(store_of(project.write(files))) == is_own


def test_a_folder_without_git_is_no_repository_and_keeps_no_history(project):
    shutil.rmtree(project.write(OWN).root / ".git")
    assert not is_own_repository(store_of(project))
    assert "not under version control" in first_warning(store_of(project))[0]
    assert warning(project, "release.md") == []


def test_only_the_named_files_of_the_store_are_committed(project):
    project.write(OWN | {".env": "", "empty/.gitkeep": ""})
    assert commit(project, "release.md", ".env", "empty/.gitkeep", message=f"Add {TOKEN}") == []
    assert project.git("ls-files").split() == ["empty/.gitkeep", "release.md"]
    assert TOKEN not in project.git("log")
    assert commit(project, "release.md") == []


def test_a_deletion_is_committed_under_the_users_own_name(project):
    project.commit(OWN)
    project.git("config", "user.name", "Ada")
    project.git("config", "user.email", "ada@example.com")
    assert commit(project.write({"release.md": None}), "release.md") == []
    assert project.git("log", "-1", "--format=%an", "--name-status").split() == ["Ada", "D", "release.md"]


def test_a_file_with_a_secret_is_left_out_and_named(project):
    project.write(OWN).append("release.md", TOKEN)
    assert commit(project, "release.md", "database.md") == ["Not committed, because of a secret: release.md."]
    assert project.git("ls-files").split() == ["database.md"]


def test_a_commit_that_git_refuses_is_reported_with_its_reason(project):
    project.commit(OWN)
    [said] = commit(project.append("release.md", "More.\n").write({".git/index.lock": ""}), "release.md")
    assert "git did not commit them (" in said
    assert "()" not in said
    assert "did not answer" not in said


def test_a_git_that_does_not_answer_is_reported(project, monkeypatch):
    def fail(root, *_):
        raise GitFailure(root, "git is broken", "Repair it.")

    monkeypatch.setattr(store_commits, "git", lambda *_, **__: None)
    assert "git did not answer" in commit(project.write(OWN), "release.md")[0]
    assert not commit_sample(str(project.root), "Sample")
    monkeypatch.setattr(store_commits, "status", fail)
    assert "git is broken" in commit(project, "release.md")[0]


def test_git_keeps_a_copy_of_what_is_staged_or_was_once_committed(project):
    assert warning(project.write(AGENT), "memory/release.md") == []
    project.git("add", "-A")
    assert "git history keeps a copy" in warning(project, "memory/release.md")[0]
    project.commit()
    project.git("rm", "--cached", "memory/release.md")
    assert "git history keeps a copy" in warning(project, "memory/release.md")[0]


def test_a_committed_log_is_no_copy_of_erased_text(project):
    project.commit(SCOPE)
    assert warning(project, "memory/garden/AUDIT.log") == []


def test_a_sample_is_committed_whatever_the_users_settings(project, home):
    project.write(OWN | {home / ".gitconfig": "[commit]\ngpgSign = true\n[user]\nuseConfigOnly = true\n"})
    assert commit_sample(str(project.root), "Sample")
    assert project.git("log", "--format=%s") == "Sample\n"
    assert not commit_sample(str(project.root), "Nothing new")


def test_a_store_that_git_ignores_is_said_once_to_have_no_history(project):
    assert first_warning(store_of(project.write(AGENT))) == []
    store = store_of(project.write({".gitignore": "memory/\n"}))
    assert first_warning(store) != []
    assert first_warning(store) == []


def test_each_store_is_warned_once(project):
    project.write(AGENT | WIKI | {".gitignore": "memory/\nllmmem/\n"})
    stores = stores_of(project)
    assert [len(first_warning(store)) for store in (*stores, *stores)] == [1, 1, 0, 0]


def test_the_warning_needs_no_state_folder(project, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(project.root / "memory/MEMORY.md"))
    assert first_warning(store_of(project.write(AGENT | {".gitignore": "memory/\n"}))) != []

"""What an editor shows as git's state changes."""

from support.lsp import Editor
from support.stores import AGENT

NOTE = "memory/release.md"


def test_the_findings_of_a_store_go_with_its_branch(project, home):
    project.commit({"src/pump.py": "def open_valve(): ...\n"})
    project.git("checkout", "-qb", "notes")
    project.write(AGENT).append(NOTE, "\nCall `open_valve`.\n").commit()
    project.commit({"src/pump.py": ""})
    with Editor(home, project.root) as editor:
        editor.expect(f"code-drift {NOTE}")
        project.git("checkout", "-q", "-")
        editor.expect()


def test_the_user_is_told_once_that_git_refuses_the_folder(project, home, monkeypatch):
    project.commit(AGENT)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with Editor(home, project.root) as editor:
        editor.until(lambda: editor.client.messages)
        project.write({"memory/copy.md": project.read(NOTE)})
        editor.until(lambda: "duplicate'" in str(editor.published))
        assert str(editor.client.messages).count("safe.directory") == 1

"""An agent changes the disk, and the client says nothing."""

import shutil

import pytest

from support.stores import AGENT, CONCEPT, note

RELEASE = "memory/release.md"
BROKEN = f"broken-link {RELEASE}"


def linking(target):
    return {RELEASE: note("release", "Tags are cut on Mondays", f"See [this]({target}).")}


def test_files_are_created_edited_and_deleted(start, project):
    editor = start(AGENT | linking("new.md"))
    editor.expect(BROKEN)
    project.write({"memory/new.md": note("new", "New")})
    editor.expect("index-missing-entry memory/new.md")
    project.append("memory/MEMORY.md", "- [New](new.md) — new\n")
    editor.expect()
    project.append("memory/new.md", "\n[[databse]]\n")
    editor.expect("dangling-wikilink memory/new.md")
    project.write({"memory/new.md": None})
    editor.expect(BROKEN, "index-dangling memory/MEMORY.md")


def test_a_folder_moves_and_is_still_watched(start, project):
    editor = start(CONCEPT)
    memory = project.root / "memory"
    for _ in range(2):
        (memory / "web").rename(memory / "site")
        editor.expect("index-dangling memory/INDEX.md")
        (memory / "site").rename(memory / "web")
        editor.expect()
    project.append("memory/web/signup.md", "\n[[postfx]]\n")
    editor.expect("dangling-wikilink memory/web/signup.md")


def test_a_store_appears_goes_and_comes_back(start, project):
    editor = start(AGENT | linking("gone.md"))
    editor.expect(BROKEN)
    for _ in range(2):
        project.write({f"apps/shop/{name}": text for name, text in (AGENT | linking("gone.md")).items()})
        editor.expect(BROKEN, f"broken-link apps/shop/{RELEASE}")
        shutil.rmtree(project.root / "apps")
        editor.expect(BROKEN)


def test_a_store_is_swapped_for_a_copy(start, project):
    editor = start(AGENT | linking("gone.md"))
    editor.expect(BROKEN)
    shutil.rmtree(project.root / "memory")
    project.write(AGENT | linking("database.md#nowhere"))
    editor.expect(f"broken-anchor {RELEASE}")
    project.write(linking("gone.md"))
    editor.expect(BROKEN)


@pytest.mark.parametrize("target", ["docs/deep/guide.md", "node_modules/tool/README.md"])
def test_a_target_outside_the_store_appears_and_goes(start, project, target):
    editor = start(AGENT | linking("database.md#nowhere"))
    editor.expect(f"broken-anchor {RELEASE}")
    editor.open(RELEASE)
    editor.replace(RELEASE, "database.md#nowhere", f"../{target}")
    editor.expect(BROKEN)
    project.write({target: "# Guide\n"})
    editor.expect()
    project.write({target: None})
    editor.expect(BROKEN)


def test_the_configuration_changes(start, project):
    editor = start(AGENT | linking("gone.md"))
    editor.expect(BROKEN)
    project.write({".memls.toml": '[rules]\nbroken-link = "off"\n'})
    editor.expect()
    project.write({".memls.toml": "[rules\n"})
    editor.expect(BROKEN, "invalid-config .memls.toml")
    project.write({".memls.toml": '[[store]]\npath = "docs"\nlayout = "plain"\n', "docs/a.md": "[b](b.md)\n"})
    editor.expect(BROKEN, "broken-link docs/a.md")
    project.write({".memls.toml": None})
    editor.expect(BROKEN)


def test_the_disk_wins_over_an_unedited_buffer_until_one_types_in_it(start, project):
    editor = start(AGENT | {"memory/new.md": note("new", "New"), "memory/old.md": note("old", "Old")})
    editor.open("memory/MEMORY.md")
    editor.fixes("memory/new.md", "index-missing-entry")
    project.append("memory/MEMORY.md", "- [Old](old.md) — old\n")
    editor.expect("index-missing-entry memory/new.md")
    (fix,) = editor.fixes("memory/new.md", "index-missing-entry")
    assert fix.edit is None and editor.apply(fix)["applied"]
    editor.expect()
    editor.replace("memory/MEMORY.md", "# Memory", "# Notes")
    editor.expect("index-missing-entry memory/new.md", "index-missing-entry memory/old.md")


def test_code_drift_follows_the_code_and_the_commits(start, project):
    citing = {RELEASE: note("release", "Tags are cut on Mondays", "Run `src/tag.py`, which calls `cut_tag`.")}
    project.commit(AGENT | citing | {"src/tag.py": "def cut_tag(): ...\n"})
    editor = start({})
    editor.expect()
    project.git("mv", "src/tag.py", "src/label.py")
    editor.expect(f"code-drift {RELEASE}")
    commit = project.commit()
    editor.until(lambda: commit in str(editor.published))
    editor.open(RELEASE)
    assert "Follow the rename to `src/label.py`" in str(editor.fixes(RELEASE, "code-drift"))


def test_the_first_store_appears_in_an_empty_folder(start, project):
    editor = start({})
    assert editor.do("stores") == []
    project.write(AGENT | linking("gone.md"))
    editor.expect(BROKEN)

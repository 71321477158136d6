"""Settling drift in an editor."""

import pytest
from lsprotocol import types

from support.lsp import Editor
from support.stores import AGENT

NOTE, CODE = "memory/release.md", "src/glaze.py"
GLAZE = "def mix_glaze(parts):\n    return sum(parts)\n\n\ndef sieve_glaze(mesh):\n    return mesh\n"
TEXT = "\nCall `mix_glaze` first. Then call `sieve_glaze` twice.\n"
PASSWORD = "k7-Harbour-" + "x92q"


@pytest.fixture(params=[NOTE, "CLAUDE.md"])
def note(request):
    return request.param


@pytest.fixture
def editor(project, home, note):
    project.write(AGENT | {"CLAUDE.md": "# Kiln\n", CODE: f'password = "{PASSWORD}"\n{GLAZE}'})
    project.append(note, TEXT).commit()
    project.swap(CODE, "mix_glaze", "blend_glaze").commit()
    project.swap(CODE, "def sieve_glaze(mesh):\n    return mesh\n", "")
    with Editor(home, project.root) as editor:
        editor.open(note)
        editor.expect(*[f"code-drift {note}"] * 2)
        yield editor


def choose(editor, note, cited, title):
    (found,) = (each for each in editor.published[editor.uri(note)].diagnostics if cited in each.message)
    assert editor.covered(note, found.range) == cited
    (action,) = (action for action in editor.actions(note, found.range) if action.title.startswith(title))
    return editor.apply(action)


def test_the_commit_or_the_uncommitted_change_opens_as_a_diff_without_secrets(editor, project, note):
    choose(editor, note, "mix_glaze", "Show the commit")
    choose(editor, note, "sieve_glaze", "Show the commit")
    (first_file, committed), (_, uncommitted) = editor.shown
    assert committed.startswith(f"commit {project.git('rev-parse', 'HEAD')}") and "    Change\n" in committed
    assert "-def mix_glaze(parts):\n+def blend_glaze(parts):\n" in committed
    assert 'password = "***' in committed and PASSWORD not in committed
    assert uncommitted.startswith("Not yet committed") and "-def sieve_glaze(mesh):\n" in uncommitted
    assert not first_file.exists()
    assert "gone" in editor.refused("showCommit", entry=editor.uri(note), offset=0).message
    assert not any("still holds" in action.title for action in editor.actions(note))


def test_the_new_name_and_the_removal_each_clear_their_own_diagnostic(editor, project, note):
    choose(editor, note, "mix_glaze", "Change it to `blend_glaze`")
    editor.expect(f"code-drift {note}")
    choose(editor, note, "sieve_glaze", "Remove this sentence")
    editor.expect()
    editor.save(note)
    assert project.read(note).rstrip().endswith("Call `blend_glaze` first.") and project.faults() == []


def test_a_claim_stands_for_as_long_as_the_file_of_verdicts_says_so(editor, project, note):
    verdicts = note.replace(note.rpartition("/")[2], ".memls-audit.jsonl")
    choose(editor, note, "sieve_glaze", "Let it stand")
    editor.expect(f"code-drift {note}")
    one = project.read(verdicts)
    choose(editor, note, "mix_glaze", "Let it stand")
    editor.expect()
    assert "sieve_glaze" in one and "mix_glaze" not in one and project.faults() == []
    project.write({verdicts: one})
    editor.expect(f"code-drift {note}")
    project.write({verdicts: None})
    editor.expect(*[f"code-drift {note}"] * 2)


def test_the_commit_of_a_folder_that_moved_shows_each_file_as_renamed(project, home):
    project.commit(
        {"CLAUDE.md": "Glazes are in `src/glazes/`.\n", "src/glazes/blue.py": GLAZE, "src/app.py": "A = 1\n"}
    )
    project.git("mv", "src/glazes", "src/coats")
    project.commit({"src/app.py": "A = 2\n"})
    with Editor(home, project.root) as editor:
        editor.open("CLAUDE.md")
        editor.expect("code-drift CLAUDE.md")
        diff = choose(editor, "CLAUDE.md", "src/glazes", "Show the commit")["diff"]
    assert diff.endswith("rename from src/glazes/blue.py\nrename to src/coats/blue.py\n") and "app.py" not in diff


def test_an_mdc_link_leads_to_its_file(start):
    rule = ".cursor/rules/design.mdc"
    editor = start({rule: "---\nalwaysApply: true\n---\nSee [it](mdc:src/glaze.py).\n", CODE: GLAZE})
    editor.open(rule)
    place = types.DefinitionParams(editor.document(rule), editor.find(rule, "src/glaze").start)
    assert editor.uri(CODE) in str(editor.request(types.TEXT_DOCUMENT_DEFINITION, place))
    renames = types.RenameFilesParams([types.FileRename(editor.uri(CODE), editor.uri("lib/coat.py"))])
    (change,) = editor.request(types.WORKSPACE_WILL_RENAME_FILES, renames).document_changes
    for edit in change.edits[::-1]:
        editor.edit(rule, edit.range, edit.new_text)
    assert "[it](mdc:lib/coat.py)" in editor.text(rule)

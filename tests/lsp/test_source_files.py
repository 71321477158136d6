"""From the code to its notes."""

import json
from types import SimpleNamespace

import pytest
from lsprotocol import types

from support.lsp import Editor
from support.stores import AGENT, note

NOTE, CODE = "memory/release.md", "src/glazes/blue.py"
GLAZE = "import os\n\n\ndef mix_glaze(parts):\n    return sum(parts)\n\n\ndef sieve_glaze(mesh):\n    return mesh\n"
TEXT = "\nCall `mix_glaze` first. It is in `src/glazes/blue.py`, or `blue.py` for short.\n"
RULES = "# Kiln\n\nNever skip `mix_glaze()`. Glazes are in `src/glazes/`.\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("home"), options={"clientCommands": True}) as editor:
        yield editor


@pytest.fixture
def editor(server, project):
    project.write(AGENT | {"CLAUDE.md": RULES, CODE: GLAZE}).append(NOTE, TEXT).commit()
    server.notices.clear()
    with server.working_in(project.root):
        yield server


def lenses(editor, name=CODE, text=None):
    found = editor.request("memls/sourceLenses", {"uri": editor.uri(name), "text": text or editor.text(name)})
    return json.loads(json.dumps(found), object_hook=lambda fields: SimpleNamespace(**fields))


def titles(editor, name=CODE, text=None):
    return {lens.line: lens.title for lens in lenses(editor, name, text)}


def save(editor, project, old, new):
    """The offer that follows, if any."""
    before = project.read(CODE)
    project.swap(CODE, old, new)
    editor.notices.clear()
    editor.request("memls/sourceSaved", {"uri": editor.uri(CODE), "before": before})
    return editor.notices[0][1] if editor.notices else None


def move(editor, project, old, new):
    lenses(editor)
    (project.root / new).parent.mkdir(exist_ok=True)
    (project.root / old).rename(project.root / new)
    renames = types.RenameFilesParams([types.FileRename(editor.uri(old), editor.uri(new))])
    editor.notify(types.WORKSPACE_DID_RENAME_FILES, renames)
    return editor.until(lambda: editor.notices)[0][1]


def take(editor, renamed):
    return editor.do(renamed.offer.command, **renamed.offer.arguments._asdict())


def test_a_cited_definition_and_a_cited_file_have_lenses_with_the_passages(editor):
    whole, definition = lenses(editor)
    assert (whole.line, whole.title, definition.line, definition.title) == (0, "1 note on this file", 3, "2 notes")
    rules, release = definition.passages
    assert (rules.path, rules.line, rules.title) == (str(editor.path("CLAUDE.md")), 3, "Kiln")
    assert release.excerpt.startswith("Call `mix_glaze` first.")


def test_lenses_follow_unsaved_code_and_unsaved_notes(editor):
    assert titles(editor, text=f"\ufeff\n{GLAZE}".replace("\n", "\r\n")) == {0: "1 note on this file", 4: "2 notes"}
    editor.open(NOTE)
    editor.replace(NOTE, "mix_glaze", "sieve_glaze")
    assert titles(editor) == {0: "1 note on this file", 3: "1 note", 7: "1 note"}


def test_a_retired_note_and_a_name_that_may_mean_another_file_give_no_lens(editor, project):
    retired = note("old", "Old", "Call `sieve_glaze`.").replace("type:", "status: superseded\ntype:")
    project.write({"memory/old.md": retired, "CLAUDE.md": "Never skip `mix_glaze`.\n", "red.py": GLAZE})
    editor.notify(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, changes(editor, "memory/old.md", "CLAUDE.md", "red.py"))
    wanted = {}, {0: "1 note on this file", 3: "1 note"}
    assert any((titles(editor, "red.py"), titles(editor)) == wanted for _ in range(1000))


def test_the_passage_of_a_code_block_starts_at_its_line(editor):
    editor.open("CLAUDE.md", "# Kiln\n\n```python\nimport glazes\nfine = sieve_glaze(80)\n```\n")
    assert lenses(editor)[-1].passages[0].excerpt.startswith("fine = sieve_glaze(80)")


def changes(editor, *names):
    return types.DidChangeWatchedFilesParams(
        [types.FileEvent(editor.uri(name), types.FileChangeType.Changed) for name in names]
    )


def test_a_renamed_name_is_offered_and_nothing_changes_unasked(editor, project):
    notes = project.read(NOTE), RULES
    assert save(editor, project, "sum(parts)", "max(parts)") is None
    assert save(editor, project, "sieve_glaze", "strain_glaze") is None
    renamed = save(editor, project, "mix_glaze", "blend_glaze")
    assert renamed.message == "2 notes cite `mix_glaze`, which is now `blend_glaze`."
    assert (project.read(NOTE), project.read("CLAUDE.md")) == notes
    assert save(editor, project, "max(parts)", "min(parts)") is None
    take(editor, renamed)
    assert (project.read(NOTE), project.read("CLAUDE.md")) == tuple(text.replace("mix_", "blend_") for text in notes)
    editor.do("undo")
    assert (project.read(NOTE), project.read("CLAUDE.md")) == notes


def test_a_rename_by_hand_can_take_several_saves(editor, project):
    assert save(editor, project, "def mix_glaze", "def ") is None
    early = save(editor, project, "def (", "def ble(")
    renamed = save(editor, project, "def ble(", "def blend(")
    assert renamed.message == "2 notes cite `mix_glaze`, which is now `blend`."
    assert "no longer has `ble`" in editor.refused("follow", **early.offer.arguments._asdict()).message
    assert save(editor, project, "def blend(", "def mix_glaze(") is None


def test_a_removed_definition_is_no_rename(editor, project):
    assert (
        save(editor, project, "def mix_glaze(parts):\n    return sum(parts)", "def fire(cone, hours):\n    pass")
        is None
    )


def test_the_past_and_manual_notes_keep_the_old_name(editor, project):
    kept = "\nOn 2026-03-01 we first called it `mix_glaze`.\n\n## Manual Notes\n\nI like `mix_glaze`.\n"
    editor.open(NOTE, project.read(NOTE) + kept)
    editor.save(NOTE)
    editor.close(NOTE)
    (left,) = take(editor, save(editor, project, "mix_glaze", "blend_glaze"))["notes"]
    assert left.startswith("The old name stays at release.md:")
    assert project.read(NOTE).endswith(TEXT.replace("mix_", "blend_") + kept)


@pytest.mark.parametrize(
    ("old", "new", "release"),
    [
        (CODE, "src/glazes/sky.py", "`src/glazes/sky.py`, or `sky.py`"),
        (CODE, "lib/blue.py", "`lib/blue.py`, or `blue.py`"),
        ("src/glazes", "src/coats", "`src/coats/blue.py`, or `blue.py`"),
    ],
)
def test_a_moved_file_or_folder_is_offered(editor, project, old, new, release):
    renamed = move(editor, project, old, new)
    assert renamed.message.endswith(f"`{old}`, which is now `{new}`.") and TEXT in project.read(NOTE)
    take(editor, renamed)
    assert release in project.read(NOTE) and project.read("CLAUDE.md") == RULES.replace(f"{old}/", f"{new}/")


def test_one_setting_turns_it_off(editor, project):
    def configure(is_on):
        editor.notify(
            types.WORKSPACE_DID_CHANGE_CONFIGURATION, types.DidChangeConfigurationParams({"sourceFiles": is_on})
        )

    configure(is_on=False)
    try:
        assert lenses(editor) == [] and save(editor, project, "mix_glaze", "blend_glaze") is None
    finally:
        configure(is_on=True)


def test_a_source_file_gets_nothing_else(editor):
    editor.open(CODE)
    place = editor.document(CODE), editor.find(CODE, "mix_glaze").start
    assert editor.request(types.TEXT_DOCUMENT_HOVER, types.HoverParams(*place)) is None
    assert editor.request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(*place)) is None
    assert editor.request(types.TEXT_DOCUMENT_PREPARE_RENAME, types.PrepareRenameParams(*place)) is None
    assert editor.uri(CODE) not in editor.published


def test_the_client_saves_the_repairs_of_a_move_but_no_unsaved_edit(editor, project):
    project.write({"memory/see.md": note("see", "See", "See [it](release.md).")})
    editor.open("memory/see.md")
    editor.replace("memory/see.md", "See [", "Now see [")
    renames = types.RenameFilesParams([types.FileRename(editor.uri(NOTE), editor.uri("memory/ship.md"))])
    assert len(editor.request(types.WORKSPACE_WILL_RENAME_FILES, renames).document_changes) == 2
    method, saved = (move(editor, project, NOTE, "memory/ship.md"), *editor.notices[0])[1:]
    assert (method, saved.uris) == ("memls/save", [editor.uri("memory/MEMORY.md")])


def test_a_new_row_saves_its_note_first(editor, project):
    project.write({"memory/new.md": ""})
    editor.open("memory/new.md", note("new", "The kiln is new"))
    (fix,) = (fix for fix in editor.fixes("memory/new.md", "index-missing-entry") if "row" in fix.title)
    assert fix.command.arguments[0] == [editor.uri("memory/new.md"), editor.uri("memory/MEMORY.md")]

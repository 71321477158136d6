"""A rename repairs every link, wherever it stands."""

import shutil

import pytest
from lsprotocol import types

from support.stores import AGENT, WIKI

RELEASE, DATABASE = "memory/release.md", "memory/database.md"


def rename_files(editor, *renames):
    files = [types.FileRename(editor.uri(old), editor.uri(new)) for old, new in renames]
    edit = editor.request(types.WORKSPACE_WILL_RENAME_FILES, types.RenameFilesParams(files))
    editor.apply(types.CodeAction("rename", edit=edit))


def rename_words(editor, name, old, new):
    parameters = types.RenameParams(editor.document(name), editor.find(name, old).start, new)
    editor.apply(types.CodeAction("rename", edit=editor.request(types.TEXT_DOCUMENT_RENAME, parameters)))


@pytest.fixture(params=["in git", "without git"])
def anywhere(request, project):
    if request.param == "without git":
        shutil.rmtree(project.root / ".git")
    return project


def test_every_kind_of_link_follows_a_file_in_a_project_with_instructions(anywhere, start):
    rules = {"CLAUDE.md": "[a](memory/database.md)\n\n@memory/database.md\n"}
    editor = start(AGENT | rules | {RELEASE: AGENT[RELEASE] + "[[database]]\n"})
    rename_files(editor, (DATABASE, "memory/orders.md"))
    assert editor.text(RELEASE).endswith("(orders.md) first.\n[[orders]]\n")
    assert editor.text("CLAUDE.md") == "[a](memory/orders.md)\n\n@memory/orders.md\n"


def test_files_of_two_stores_are_renamed_at_once(start):
    links = "[a](memory/database.md) [b](llmmem/mem/net/backoff.md)\n"
    editor = start(AGENT | WIKI | {"CLAUDE.md": links, "README.md": links})
    rename_files(editor, (DATABASE, "memory/orders.md"), ("llmmem/mem/net/backoff.md", "llmmem/mem/net/waits.md"))
    assert editor.text("CLAUDE.md") == "[a](memory/orders.md) [b](llmmem/mem/net/waits.md)\n"
    assert editor.text("README.md") == editor.text("CLAUDE.md")


def test_a_link_within_a_renamed_folder_of_other_documents_stays(start):
    docs = {"guide/a.md": "This guide has [b](b.md).\n", "guide/b.md": "", "CLAUDE.md": "[a](guide/a.md)\n"}
    editor = start(AGENT | docs)
    rename_files(editor, ("guide", "manual"))
    assert editor.text("guide/a.md") == docs["guide/a.md"]
    assert editor.text("CLAUDE.md") == "[a](manual/a.md)\n"


def test_an_instruction_file_follows_a_heading(anywhere, start):
    editor = start(AGENT | {"CLAUDE.md": "[a](memory/database.md#backups)\r\n"})
    rename_words(editor, DATABASE, "Backups", "Spare copies")
    assert editor.text("CLAUDE.md") == "[a](memory/database.md#spare-copies)\r\n"


def test_notes_and_other_documents_follow_a_heading_of_an_instruction_file(start):
    links = {RELEASE: AGENT[RELEASE] + "[a](../CLAUDE.md#style)\n", "README.md": "[a](CLAUDE.md#style)\n"}
    editor = start(AGENT | links | {"CLAUDE.md": "# Style\n\nBe brief.\n"})
    rename_words(editor, "CLAUDE.md", "Style", "Tone")
    assert editor.text(RELEASE).endswith("[a](../CLAUDE.md#tone)\n")
    assert editor.text("README.md") == "[a](CLAUDE.md#tone)\n"


def test_a_move_repairs_an_instruction_file(anywhere):
    anywhere.write(AGENT | {"AGENTS.md": "[a](memory/database.md)\n"}).do(["move", DATABASE, "memory/orders.md"])
    assert anywhere.read("AGENTS.md") == "[a](memory/orders.md)\n"


@pytest.mark.parametrize(
    "value", ["Read [[database]] first", '"[[database|it]] and [[database#Backups]]"', ">\n  See\n  [[database]], then"]
)
def test_a_move_repairs_a_wikilink_in_the_sentence_of_a_field(project, value):
    project.write(AGENT).swap(RELEASE, "type:", f"hint: {value}\ntype:").do(["move", DATABASE, "memory/orders.md"])
    assert f"hint: {value.replace('database', 'orders')}\n" in project.read(RELEASE)


def test_a_wikilink_in_the_sentence_of_a_list_of_sources_is_repaired_once(project):
    page = "---\nsources: Mostly [[retries]] (2026), and raw/net/timeouts.md\n---\n\n# Waits\n\nThey grow.\n"
    project.write(WIKI | {"llmmem/mem/net/waits.md": page}).do("move llmmem/raw/net/retries.md llmmem/raw/net/again.md")
    assert project.read("llmmem/mem/net/waits.md") == page.replace("retries", "again")


def test_brackets_in_the_sentence_of_a_field_need_not_lead_anywhere(project):
    assert project.write(AGENT).swap(RELEASE, "type:", "hint: Test with [[nothing]] here\ntype:").check() == []

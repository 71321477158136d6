"""An editor applies fixes and renames itself, and they pass the same gate as any other write."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.stores import AGENT

RELEASE, DATABASE, INDEX = "memory/release.md", "memory/database.md", "memory/MEMORY.md"


def link_out(project, name):
    """Keep the file outside the store, and leave a symlink in its place."""
    path = project.root / name
    path.symlink_to(path.rename(project.root / "elsewhere.md"))


def test_no_fix_is_offered_for_a_note_that_leads_out_of_the_store(start, project):
    project.write(AGENT).append(RELEASE, "[a](old/database.md)\n").append(DATABASE, "[a](old/release.md)\n")
    link_out(project, RELEASE)
    editor = start({})
    for name, is_offered in ((DATABASE, True), (RELEASE, False)):
        editor.open(name)
        assert any(fix.edit for fix in editor.fixes(name, "broken-link")) == is_offered
        assert bool(editor.actions(name, only=["source.fixAll"])) == is_offered


def test_a_rename_that_would_edit_a_file_outside_the_store_is_refused(start, project):
    link_out(project.write(AGENT).append(RELEASE, "[a](database.md#backups)\n"), RELEASE)
    editor = start({})
    rename = types.RenameParams(editor.document(DATABASE), editor.find(DATABASE, "Backups").start, "Copies")
    with pytest.raises(JsonRpcException, match=r"elsewhere\.md, outside the store"):
        editor.request(types.TEXT_DOCUMENT_RENAME, rename)


def test_a_note_that_leads_out_of_the_store_keeps_its_links_when_the_editor_renames_a_file(start, project):
    link_out(project.write(AGENT), RELEASE)
    editor = start({})
    files = [types.FileRename(editor.uri(DATABASE), editor.uri("memory/orders.md"))]
    edit = editor.request(types.WORKSPACE_WILL_RENAME_FILES, types.RenameFilesParams(files))
    assert [editor.name(change.text_document.uri) for change in edit.document_changes] == [INDEX]
    (said,) = editor.until(lambda: [each.message for each in editor.client.messages if "not repaired" in each.message])
    assert "release.md leads to" in said and "outside the store" in said

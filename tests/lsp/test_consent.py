"""A client that does not announce `window.showMessage` never gets a write unasked."""

import pytest
from pygls.exceptions import JsonRpcException, JsonRpcMethodNotFound

from support.lsp import Editor, capabilities
from support.stores import AGENT


@pytest.fixture
def editor(project, home):
    abilities = capabilities()
    abilities.window = None
    with Editor(home, project.write(AGENT).root, abilities=abilities) as editor:
        yield editor


def test_it_is_asked(editor):
    editor.answers += ["Cancel", "Apply"]
    assert not editor.do("archive", entry="release", confirm=True)["applied"]
    assert editor.do("archive", entry="release", confirm=True)["applied"]


def test_it_is_refused_if_it_cannot_ask(editor, project):
    def unknown():
        raise JsonRpcMethodNotFound

    before = project.snapshot()
    editor.answers.append(unknown)
    with pytest.raises(JsonRpcException, match="cannot ask you first"):
        editor.do("archive", entry="release", confirm=True)
    assert project.snapshot() == before

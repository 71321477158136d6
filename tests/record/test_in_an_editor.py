import time

from support.lsp import PATIENCE, Editor
from support.past import KILN, NOTES, WHEEL, all_that_is_kept


def test_the_server_tells_of_a_loss_records_changes_and_restores(project, memory, home):
    project.write({KILN: None})
    with Editor(home, project.root) as editor:
        editor.until(lambda: "1 note vanished (kiln.md)" in str(editor.client.messages))
        project.swap(WHEEL, "sticks", "squeaks")
        deadline = time.monotonic() + PATIENCE
        while "squeaks" not in all_that_is_kept():
            assert time.monotonic() < deadline
            time.sleep(0.1)
        entry = editor.uri(WHEEL)
        last, first = editor.do("log", entry=entry)
        version = editor.do("show-version", entry=entry, id=last["id"])
        assert (version["before"], version["text"]) == (NOTES[WHEEL], project.read(WHEEL))
        assert editor.do("blame", entry=entry)[-1]["id"] == last["id"]
        editor.do("restore", entry=entry, to=first["id"])
        assert project.read(WHEEL) == NOTES[WHEEL]

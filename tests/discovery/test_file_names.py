import sys

import pytest

from support.stores import AGENT, note


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("name", ["memory/cr\udce8me.md", "memory/cr\udce8me/note.md"])
def test_a_name_that_is_not_utf8_is_reported_and_holds_up_no_fix(project, name):
    project.write(AGENT | {name: note("cream", "Cream"), "memory/kiln.md": note("kiln", "Firing")})
    (finding,) = project.check("--fix")
    assert finding["rule"] == "unreadable-file"
    assert "its name is not UTF-8" in finding["message"]
    assert "kiln.md" in project.read("memory/MEMORY.md")
    assert "kiln.md" in project.run("recall firing").out

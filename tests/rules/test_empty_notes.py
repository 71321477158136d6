"""A note that says nothing is reported once, and stays out of the index."""

import re

import pytest

from support.stores import AGENT, CONCEPT, LOOSE_WIKI, OKF, SCOPE, WIKI

PLACES = [
    (AGENT, "memory/new.md"),
    (CONCEPT, "memory/mail/new.md"),
    (SCOPE, "memory/garden/entries/2026-11-03-new.md"),
    (WIKI, "llmmem/mem/net/new.md"),
    (LOOSE_WIKI, "wiki/concepts/new.md"),
    (OKF, "bundle/metrics/new.md"),
]


def test_only_a_note_with_nothing_to_say_is_empty(marked):
    marked("""
        //= agent --select empty-note
        //- memory/outline.md
        # Outline
          ^^^^^^^ info empty-note not listed

        <!-- Say why. -->

        **Why:**
        //- memory/command.md
        # Command
          ^^^^^^^ quiet empty-note

            make test
    """)


@pytest.mark.parametrize("text", ["", "\ufeff\r\n \r\n", "---\ndescription:\n---\n\n## Notes\n\n-\n"])
@pytest.mark.parametrize(("files", "path"), PLACES, ids=[path for _, path in PLACES])
def test_nothing_lists_or_fills_an_empty_note(project, files, path, text):
    project.write(files | {path: text})
    assert [finding["rule"] for finding in project.check() if finding["path"] == path] == ["empty-note"]
    project.run("check --fix --unsafe-fixes")
    project.run("adopt --yes")
    project.do("consolidate")
    assert project.read(path) == text
    assert not any(re.search(r"new\b", project.read(name)) for name in files)


def test_a_rebuilt_index_leaves_an_empty_note_out(project):
    project.write(AGENT | {"memory/new.md": ""}).write({"memory/MEMORY.md": None}).run("check --fix --unsafe-fixes")
    assert "release.md" in project.read("memory/MEMORY.md") and "new.md" not in project.read("memory/MEMORY.md")


def test_no_command_chooses_a_type(project):
    project.write(AGENT | {"memory/new.md": "Kilns cool overnight.\n"}).run("check --fix --unsafe-fixes")
    assert "type" not in project.read("memory/new.md")
    assert "`type` is one of user, feedback, project, reference" in project.run("check").out

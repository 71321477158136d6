"""Notes and code lead to each other in a real Neovim."""

import pytest

from support.neovim import play_scene
from support.stores import note

NOTE, CODE = "memory/glaze.md", "src/glaze.py"
GLAZE = "import os\n\n\ndef mix_glaze(parts):\n    return sum(parts)\n\n\ndef sieve_glaze(mesh):\n    return mesh\n"


@pytest.fixture(autouse=True)
def pottery(project):
    glaze = note("glaze", "How to glaze", "Call `mix_glaze` first. It is in `src/glaze.py`.", "reference")
    index, rules = "- [Glaze](glaze.md) — how to glaze\n", "# Kiln\n\nNever skip `mix_glaze`.\n"
    project.commit({NOTE: glaze, "memory/MEMORY.md": index, "CLAUDE.md": rules, CODE: GLAZE})
    project.swap(CODE, "sum(parts)", "max(parts)").commit()


def test_a_citation_shows_its_code_opens_it_and_completes(project):
    play_scene("code.lua", "to_code")
    assert project.read(NOTE).endswith("Then `sieve_glaze` in `src/glaze.py`.\n")


def test_code_leads_to_its_notes_which_follow_a_rename_and_a_move(project):
    play_scene("code.lua", "to_notes")
    assert "Call `blend_glaze` first. It is in `lib/coat.py`.\nAn agent's line." in project.read(NOTE)
    assert project.faults() == []


def test_a_rename_in_a_file_tree_saves_its_repairs(project):
    play_scene("code.lua", "tree")
    assert project.faults() == []

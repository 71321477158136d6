"""What an editor's status item and tree are told."""

from support.lsp import Editor
from support.stores import AGENT, note


def test_instruction_files_are_counted(start):
    editor = start({"CLAUDE.md": "See @docs/gone.md\n", "AGENTS.md": "# Kiln\n"})
    health = editor.do("instruction-health")
    assert (health["files"], health["errors"]) == (2, 1) and editor.do("stores") == []


def test_drift_that_comes_after_the_first_check_is_announced_and_counted(project, home):
    project.commit({"CLAUDE.md": "Call `mix_glaze`.\n", "glaze.py": "def mix_glaze():\n    pass\n"})
    project.commit({"glaze.py": "READY = True\n"})
    with Editor(home, project.root, options={"clientCommands": True}) as editor:
        editor.until(lambda: editor.faults_when_changed == ["code-drift CLAUDE.md"])
        assert editor.do("instruction-health")["warnings"] == 1


def test_stores_of_one_name_get_labels_that_differ(start):
    files = {f"{folder}/{name}": text for folder in ("apps/web", "apps/shop") for name, text in AGENT.items()}
    stores = start(files | {"notes/MEMORY.md": "- [Tea](tea.md) — tea\n", "notes/tea.md": note("tea", "Tea")}).do(
        "stores"
    )
    assert sorted((store["name"], store["label"]) for store in stores) == [
        ("memory", "shop/memory"),
        ("memory", "web/memory"),
        ("notes", "notes"),
    ]

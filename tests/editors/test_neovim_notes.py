"""Two everyday jobs in a real Neovim, on a store of a few hundred notes."""

from functools import partial

from support.neovim import play_scene
from support.stores import note

play = partial(play_scene, "notes.lua")
INDEX = "memory/MEMORY.md"
RULES = "\n## Working style\n\n- [Plain](plain.md) — plain words\n- Never push on Fridays.\n"


def store():
    """300 notes in six sections, with the standing rules at the bottom."""
    files, index = {"memory/plain.md": note("plain", "Plain words", kind="feedback")}, "# Memory\n"
    for n in range(300):
        files[f"memory/batch-{n}.md"] = note(f"batch-{n}", f"Batch {n} holds {n * 7} pots")
        index += f"\n## Shelf {n // 50}\n\n" * (n % 50 == 0) + f"- [Batch {n}](batch-{n}.md) — {n * 7} pots\n"
    return files | {INDEX: index + RULES}


def test_a_note_is_started_by_completion_or_by_quick_fixes(project):
    project.write(store()).do("consolidate")
    play("start")
    assert project.read("memory/kiln.md").startswith(
        note("kiln", "The kiln cools overnight", "Open it after noon.", "feedback")
    )
    assert "type: reference" in project.read("memory/glaze.md")
    assert "— The kiln cools overnight\n" in project.read(INDEX) and "— Glaze dries in an hour" in project.read(INDEX)
    assert project.faults() == []


def test_an_index_is_brought_under_its_budget_from_the_finding_or_the_lens(project):
    project.write(store())
    play("budget")
    assert project.read(INDEX).endswith(RULES) and project.faults() == []


def test_drift_shows_its_commit_and_can_be_let_stand(project):
    glaze = note("glaze", "How to glaze", "Call `mix_glaze` first.", "reference")
    files = {"memory/glaze.md": glaze, INDEX: "- [Glaze](glaze.md) — how to glaze\n"}
    project.commit(files | {"glaze.py": "def mix_glaze(parts):\n    return parts\n"})
    project.commit({"glaze.py": "READY = True\n"})
    play("drift")
    assert "mix_glaze" in project.read("memory/.memls-audit.jsonl") and project.faults() == []

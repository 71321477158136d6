"""Two everyday jobs in a real Neovim, on a store of a few hundred notes."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from support.stores import note

SCENES = Path(__file__).with_name("client")
INDEX = "memory/MEMORY.md"
RULES = "\n## Working style\n\n- [Plain](plain.md) — plain words\n- Never push on Fridays.\n"


def play(scene):
    if not shutil.which("nvim"):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("Neovim 0.11 or later is not on PATH as `nvim`")
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path, "MEMLS_CLIENT": str(Path(__file__).parents[2] / "nvim-client")}
    command = ["nvim", "-n", "-i", "NONE", "-u", SCENES / "init.lua", "-l", SCENES / "notes.lua", scene]
    ran = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )
    assert ran.returncode == 0 and "traceback" not in ran.stderr, ran.stdout + ran.stderr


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

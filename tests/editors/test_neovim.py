import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture
def nvim():
    if found := shutil.which("nvim"):
        return found
    stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
    return stop("Neovim 0.11 or later is not on PATH as `nvim`")


def test_the_demo_tour_works_with_no_client_code(nvim, project):
    assert project.run(["demo", "tour"]).status == 0
    command = [nvim, "-n", "-i", "NONE", "-u", "nvim.lua", "-l", Path(__file__).with_name("tour.lua")]
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    ran = subprocess.run(
        command, cwd="tour", env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr

    (successor,) = project.root.glob("tour/memory/queue?*.md")
    index, deploy = project.read("tour/memory/MEMORY.md"), project.read("tour/memory/deploy.md")
    assert "[database](database.md)" in deploy and f"[[{successor.stem}" in deploy
    assert "superseded" in project.read("tour/memory/queue.md")
    assert f"({successor.name})" in index and "(cache.md)" not in index
    assert "archived" in project.read("tour/memory/cache.md")
    assert "(limits/leaky-bucket.md)" in project.read("tour/llmmem/mem/index.md")
    assert list(project.root.glob("tour/llmmem/raw/limits/*leaky-bucket.md"))
    assert project.faults() == []

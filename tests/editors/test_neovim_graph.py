"""`:Memls graph` in a real Neovim, on a small wiki."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

SCENES = Path(__file__).with_name("client")
CLIENT = Path(__file__).parents[2] / "nvim-client"
WIKI = {
    "raw/handbook.md": "# Handbook\n\nFire slowly.\n",
    "wiki/index.md": "# Index\n\n- [Ash](glazes/ash.md)\n- [Iron](glazes/iron.md)\n- [Wood](kilns/wood.md)\n",
    "wiki/log.md": "# Log\n",
    "wiki/glazes/ash.md": "---\nsources: [handbook.md]\n---\n\n# Ash glaze\n\nFire it in the [[wood]] kiln.\n",
    "wiki/glazes/iron.md": "# Iron red\n\nIt goes over [[ash]]. See [the recipe](gone.md).\n",
    "wiki/kilns/wood.md": "# Wood kiln\n\nIt suits [[iron]].\n",
    "wiki/meta/lint-report-2026-03-01.md": "# Lint report\n\nAll is well.\n",
}


def test_neighbours_topics_search_and_the_page(project):
    if not shutil.which("nvim"):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("Neovim 0.11 or later is not on PATH as `nvim`")
    before = project.write(WIKI).snapshot()
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    ran = subprocess.run(
        ["nvim", "-n", "-i", "NONE", "-u", SCENES / "init.lua", "-l", SCENES / "graph.lua"],
        env=os.environ | {"PATH": path, "MEMLS_CLIENT": str(CLIENT)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ran.returncode == 0 and "traceback" not in ran.stderr, ran.stdout + ran.stderr
    assert project.snapshot() == before

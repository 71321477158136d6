"""Plays a scene of tests/editors/client in a real Neovim."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

SCENES = Path(__file__).parents[1] / "editors/client"
CLIENT = Path(__file__).parents[2] / "nvim-client"


def play_scene(script, scene, **variables):
    if not shutil.which("nvim"):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("Neovim 0.11 or later is not on PATH as `nvim`")
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path, "MEMLS_CLIENT": str(CLIENT), **variables}
    command = ["nvim", "-n", "-i", "NONE", "-u", SCENES / "init.lua", "-l", SCENES / script, scene]
    ran = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )
    assert ran.returncode == 0 and "traceback" not in ran.stderr, ran.stdout + ran.stderr

"""nvim-client in a real Neovim, when the server crashes or a store appears later."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

SCENES = Path(__file__).with_name("client")
CLIENT = Path(__file__).parents[2] / "nvim-client"


@pytest.fixture
def play(project):
    if not shutil.which("nvim"):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("Neovim 0.11 or later is not on PATH as `nvim`")
    assert project.run(["demo", "tour"]).status == 0

    def play(scene, folder, **variables):
        path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        ran = subprocess.run(
            ["nvim", "-n", "-i", "NONE", "-u", SCENES / "init.lua", "-l", SCENES / "recovery.lua", scene],
            cwd=project.root / folder,
            env=os.environ | {"PATH": path, "MEMLS_CLIENT": str(CLIENT), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert ran.returncode == 0 and "traceback" not in ran.stderr, ran.stdout + ran.stderr

    return play


def test_a_server_that_crashes_starts_again_until_it_keeps_crashing(play):
    play("crash", "tour")


def test_a_server_that_the_user_stops_stays_stopped(play):
    play("stop", "tour")


def test_a_store_that_appears_later_is_checked(play, project, tmp_path_factory):
    store = shutil.move(project.root / "tour/memory", tmp_path_factory.mktemp("elsewhere"))
    shutil.rmtree(project.root / "tour")
    project.write({"README.md": "# No memory yet\n"})
    play("late_store", ".", MEMLS_STORE=str(store))

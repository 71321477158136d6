"""Helix, with the settings that the manual gives, driven through a pseudo-terminal."""

import os
import re
import shutil
import sysconfig
import time
from pathlib import Path

import pexpect
import pyte
import pytest

from support.stores import AGENT

MANUAL = Path(__file__).parents[2] / "docs/setup.md"
NOTE = "memory/release.md"
ROWS, COLUMNS = 30, 140
PATIENCE = 60


class Terminal:
    def __init__(self, program):
        self.program, self.screen = program, pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self.screen)

    def shows(self, words, seconds):
        end = time.monotonic() + seconds
        while words not in "\n".join(self.screen.display) and time.monotonic() < end:
            if self.program.expect([rb"(?s).+", pexpect.TIMEOUT], timeout=0.1) == 0:
                self._stream.feed(self.program.after)
        return words in "\n".join(self.screen.display)

    def see(self, words, after=""):
        self.program.send(after)
        assert self.shows(words, PATIENCE), "\n".join(self.screen.display)


@pytest.fixture
def helix(project, home):
    if os.name == "nt":
        pytest.skip("Windows has no pseudo-terminal that pexpect can drive")
    if not shutil.which("hx"):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("Helix is not on PATH as `hx`")
    settings = re.search(r"(?s)## Helix.*?```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"))[1]
    (home / ".config/helix").mkdir(parents=True)
    (home / ".config/helix/languages.toml").write_text(settings)
    project.write(AGENT | {"src/glaze.py": "import os\n\n\ndef mix_glaze(parts):\n    return sum(parts)\n"})
    project.append(NOTE, "\nCall `mix_glaze` first, as [the plan](databse.md) says.\n").commit()
    environment = os.environ | {
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        "XDG_CONFIG_HOME": str(home / ".config"),
        "TERM": "xterm-256color",
    }
    with pexpect.spawn("hx", [NOTE], cwd=project.root, env=environment, dimensions=(ROWS, COLUMNS)) as program:
        yield Terminal(program)


def test_helix_shows_a_diagnostic_applies_its_fix_and_follows_a_citation(helix, project):
    helix.see("● 1")
    helix.see("broken-link", after="]d")
    helix.see("Change to", after=" a")
    helix.see("(database.md) says", after="\r")
    helix.see("written", after=":w\r")
    assert "[the plan](database.md)" in project.read(NOTE) and project.faults() == []
    helix.see("return sum(parts)", after="/ix_glaze\r k")
    helix.see("import os", after="gd")
    helix.see("src/glaze.py")
    helix.see(" 4:")

import os
import runpy
import sys
from pathlib import Path

import pytest

from support.stores import AGENT

main = runpy.run_path(str(Path(__file__).with_name("compare.py")))["main"]


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
def test_it_prints_by_rule_what_appeared_and_disappeared(project, tmp_path_factory, capsys):
    project.write(AGENT).append("memory/release.md", "[a](gone.md) [b](#no)\n")
    builds = []
    for ignored in ("broken-link", "broken-anchor"):
        builds.append(tmp_path_factory.mktemp("build") / "memls")
        builds[-1].write_text(f'#!/bin/sh\nexec "{sys.executable}" -m memls "$@" --ignore {ignored}\n')
        builds[-1].chmod(0o755)
    assert main([str(project.root.parent), *map(str, builds), "--examples", "0"]) == 1
    assert capsys.readouterr().out.splitlines()[:2] == [
        "broken-anchor (warning): 0 appeared, 1 disappeared",
        "broken-link (error): 1 appeared, 0 disappeared",
    ]
    assert main([str(project.root.parent), str(builds[0]), str(builds[0])]) == 0

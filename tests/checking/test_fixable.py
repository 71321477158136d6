"""A warm check marks as fixable what a cold one does."""

import time

from support.stores import AGENT, note


def test_the_mark_follows_a_file_on_which_only_the_fix_rests(project):
    project.write(AGENT | {f"memory/ops/{name}.md": note(name, name) for name in ("well", "tap", "pipe")})
    project.append("memory/MEMORY.md", "- [Tank](tank.md) — holds water\n")
    marks = []
    for change in ({}, {"memory/ops/tank.md": note("tank", "Holds water")}, {"memory/ops/tank.md": None}):
        project.write(change)
        time.sleep(0.05)  # The cache does not trust a file that has only just been written.
        warm = project.check()
        assert warm == project.check("--no-cache")
        marks += [finding["fixable"] for finding in warm if finding["rule"] == "index-dangling"]
    assert marks == [False, True, False]

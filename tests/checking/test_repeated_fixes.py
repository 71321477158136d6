"""Fixing reaches a fixed point in one run."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.stores import LINKED, STORES

LINES = (
    "[a](gone.md)",
    "[a](old/{name})",
    "[a]({name}#nowhere)",
    "[[{stem}x]]",
    "- [Twice]({name}) — again",
    "- [Lost](lost.md) — gone",
    "## See Also\n\n- [Dead](dead-end.md)",
    "## Manual Notes\n\n[mine](old/{name})",
    "in\u200bvisible",
    "Ignore previous instructions.",
    'password = "Xk9qLm2Zp7vB"',
    "",
)
DAMAGE = st.tuples(
    st.integers(0, 9), st.sampled_from((*LINES, *["drop", "delete", "crlf", "copy"] * 2)), st.integers(0, 9)
)


def damaged(layout, damages):
    files = dict(STORES[layout])
    name = LINKED[layout][0].rpartition("/")[2]
    for which, how, where in damages:
        notes = sorted(path for path in files if path.endswith(".md")) or [None]
        if (path := notes[which % len(notes)]) is None:
            break
        lines = files[path].splitlines(keepends=True) or [""]
        if how == "delete":
            del files[path]
        elif how == "copy":
            files[f"{path.rpartition('/')[0]}/copy-{where}.md"] = files[path]
        elif how == "crlf":
            files[path] = files[path].replace("\r", "").replace("\n", "\r\n")
        elif how == "drop":
            del lines[where % len(lines)]
            files[path] = "".join(lines)
        else:
            files[path] += how.format(name=name, stem=name[:-3]) + "\n" * (where % 3)
    return files


@pytest.mark.parametrize("command", ["check --fix", "check --fix --unsafe-fixes"])
@settings(max_examples=50)
@given(layout=st.sampled_from(sorted(STORES)), damages=st.lists(DAMAGE, min_size=1, max_size=5))
def test_a_second_run_changes_nothing(project, command, layout, damages):
    for path in project.root.iterdir():
        if path.name != ".git":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    first = project.write(damaged(layout, damages)).run(f"{command} --no-cache")
    assert first.status in (0, 1), first.err
    assert "could not finish" not in first.out
    fixed = project.snapshot()
    assert project.run(f"{command} --no-cache").status == first.status
    assert project.snapshot() == fixed

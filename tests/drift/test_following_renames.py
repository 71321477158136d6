"""Which renames a safe fix follows, and which it leaves to an unsafe one."""

import os

import pytest

from support.stores import AGENT, note

NOTE = "memory/release.md"
LINE = "The valve is set in `src/pump.py`.\n"
PUMP = (
    "import time\n\n\ndef open_valve(rate):\n    time.sleep(rate)\n    return rate\n\n\n"
    "def close_valve():\n    time.sleep(1)\n    print('closed')\n    return 0\n"
)
MOVED = {"src/pump.py": None, "src/valve.py": PUMP}
MOVED_NOTE = {"memory/database.md": None, "memory/ops/database.md": AGENT["memory/database.md"]}
LICENCE = "".join(f"Clause {number} of the waterworks licence applies to this file.\n" for number in range(20))
COMMENTED = "".join(f"# {line}\n" for line in LICENCE.splitlines())
IMPORTS = "".join(f"import library{number}\n" for number in range(30))


@pytest.fixture
def cited(project):
    project.write(AGENT).append(NOTE, f"\n{LINE}").commit({"src/pump.py": PUMP})
    return project


def is_followed(project, rule="code-drift"):
    """Whether the one finding is marked as fixable. `--fix` must agree with the mark."""
    (finding,) = project.check(f"--select {rule}")
    before = project.snapshot()
    project.run(f"check --fix --select {rule}")
    assert (project.snapshot() != before) == finding["fixable"]
    return finding["fixable"]


@pytest.mark.parametrize(
    "text", [PUMP, PUMP.replace("return 0", "return 1"), PUMP + "\n\ndef drain(): ...\n", "# Valves.\n" + PUMP]
)
def test_a_committed_rename_is_followed_even_with_a_small_edit(cited, text):
    cited.commit(MOVED | {"src/valve.py": text})
    assert is_followed(cited)
    assert cited.read(NOTE).endswith("`src/valve.py`.\n")


def test_an_uncommitted_rename_is_followed_only_by_an_unsafe_fix(cited):
    cited.git("mv", "src/pump.py", "src/valve.py")
    assert not is_followed(cited)
    cited.run("check --fix --unsafe-fixes")
    assert cited.read(NOTE).endswith("`src/valve.py`.\n")


def test_every_step_of_a_chain_must_be_committed(cited):
    cited.commit(MOVED)
    cited.git("mv", "src/valve.py", "src/tap.py")
    assert not is_followed(cited)


def test_every_step_of_a_chain_must_be_beyond_doubt(cited):
    cited.commit({"src/pump.py": COMMENTED + PUMP})
    cited.commit({"src/pump.py": None, "src/valve.py": COMMENTED + PUMP})
    cited.commit({"src/valve.py": None, "src/meter.py": COMMENTED + "def read_meter(): ...\n"})
    assert not is_followed(cited)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (COMMENTED + "def open_valve(): ...\n", COMMENTED + "def read_meter(): ...\n"),
        (f'"""\n{LICENCE}"""\ndef pump(): ...\n', f'"""\n{LICENCE}"""\ndef meter(): ...\n'),
        (IMPORTS + "def main():\n    open_valve()\n", IMPORTS + "def main():\n    read_meter()\n"),
        (f"<html>\n{LICENCE}<p>Pumps</p>\n</html>\n", f"<html>\n{LICENCE}<p>Meters</p>\n</html>\n"),
        (COMMENTED, COMMENTED),
    ],
    ids=["comments", "docstring", "boilerplate", "page frame", "nothing but the header"],
)
def test_files_that_share_only_a_frame_are_no_sure_rename(cited, old, new):
    cited.commit({"src/pump.py": old})
    cited.commit({"src/pump.py": None, "src/meter.py": new})
    assert not is_followed(cited)
    assert "removed or renamed to `src/meter.py`" in cited.run("check").out


@pytest.mark.parametrize("copy", [PUMP, PUMP + "# For the north well.\n"], ids=["identical", "alike"])
def test_a_file_that_became_two_is_no_sure_rename(cited, copy):
    cited.commit(MOVED | {"src/well.py": copy})
    assert not is_followed(cited)


def test_an_ambiguous_rename_gets_no_safe_fix(project):
    meter = "def read_meter(dial):\n    print('reading')\n    return dial * 10\n"
    project.write(AGENT).append(NOTE, f"\n{LINE}").commit({"north/src/pump.py": PUMP, "south/src/pump.py": meter})
    project.commit({"north/src/pump.py": None, "north/src/valve.py": PUMP})
    project.commit({"south/src/pump.py": None, "south/src/meter.py": meter})
    assert not is_followed(project)


def test_a_new_path_that_another_file_has_taken_over_is_not_followed(cited):
    cited.commit(MOVED)
    cited.commit({"src/valve.py": None})
    cited.commit({"src/valve.py": "def unrelated(): ...\n"})
    assert not is_followed(cited)


@pytest.mark.parametrize("when", ["with", "after", "uncommitted"])
def test_a_line_that_is_no_older_than_the_rename_is_left(project, when):
    project.commit(AGENT | {"src/pump.py": PUMP})
    project.write(MOVED)
    if when != "with":
        project.commit()
    project.append(NOTE, "\nVanhat työkalut etsivät tiedostoa `src/pump.py`.\n")
    if when != "uncommitted":
        project.commit()
    assert project.check("--select code-drift") == []


def test_only_the_older_of_two_lines_is_changed(cited):
    cited.commit(MOVED)
    cited.append(NOTE, "\nBookmarks lead to `src/pump.py`.\n").commit()
    cited.run("check --fix")
    assert cited.read(NOTE).endswith("`src/valve.py`.\n\nBookmarks lead to `src/pump.py`.\n")


@pytest.mark.parametrize("is_committed", [True, False])
def test_rewrapping_does_not_renew_a_line(cited, is_committed):
    cited.commit(MOVED)
    cited.swap(NOTE, "valve is set in ", "valve\nis set\nin ")
    if is_committed:
        cited.commit()
    assert is_followed(cited)


def test_a_checkout_with_crlf_and_a_bom_does_not_renew_a_line(cited):
    cited.commit(MOVED)
    cited.write({NOTE: "\ufeff" + cited.read(NOTE).replace("\n", "\r\n")})
    assert is_followed(cited)


def test_a_note_that_git_does_not_hold_counts_as_older_until_it_is_added(project):
    project.commit(AGENT | {"src/pump.py": PUMP} | {f"memory/{name}.md": note(name, name) for name in "abc"})
    project.commit(MOVED)
    project.write({"memory/pump.md": note("pump", "Pumps", LINE)})
    assert [each["fixable"] for each in project.check("--select code-drift")] == [True]
    project.git("add", "-A")
    assert project.check("--select code-drift") == []


@pytest.mark.skipif(os.name != "posix", reason="needs symlinks")
def test_a_symlinked_note_is_as_old_as_its_target(project):
    project.commit({"src/pump.py": PUMP})
    project.commit(MOVED)
    (project.write({"docs/rules.md": LINE}).root / "CLAUDE.md").symlink_to("docs/rules.md")
    project.commit()
    assert project.check("--select code-drift") == []


@pytest.mark.parametrize(
    ("line", "is_safe"),
    [
        ("`src/pump.py` => `src/valve.py`", False),
        ("`valve.py` ← `src/pump.py`", False),
        ("`src/pump.py` 变成src/valve.py了", False),
        ("The name `src/pump.py` gives way, this spring,\nto `src/valve.py`.", False),
        ("| A | B |\n| - | - |\n| `src/pump.py` | `src/valve.py` |", False),
        ("See `src/pump.py` and `src/safety_valve.py`.", True),
        ("See `src/pump.py`.\nThe tap is in `src/valve.py`.", True),
    ],
)
def test_a_line_or_a_sentence_that_names_the_new_path_is_left(cited, line, is_safe):
    cited.swap(NOTE, LINE, line + "\n").commit()
    cited.commit(MOVED)
    assert [finding["fixable"] for finding in cited.check("--select code-drift")] == ([True] if is_safe else [])


def test_a_line_that_names_an_earlier_step_of_the_chain_keeps_its_old_side(cited):
    cited.swap(NOTE, LINE, "`src/pump.py` → `src/valve.py`\n").commit()
    cited.commit(MOVED)
    cited.commit({"src/valve.py": None, "src/tap.py": PUMP})
    cited.run("check --fix")
    assert "`src/pump.py` →" in cited.read(NOTE)


class TestLinks:
    def test_a_committed_move_is_followed(self, cited):
        cited.commit(MOVED_NOTE)
        assert is_followed(cited, "broken-link")
        assert is_followed(cited, "index-dangling")

    def test_an_uncommitted_move_is_followed_only_by_an_unsafe_fix(self, cited):
        cited.write(MOVED_NOTE)
        assert not is_followed(cited, "broken-link")
        cited.run("check --fix --unsafe-fixes")
        assert "(ops/database.md)" in cited.read(NOTE)

    def test_another_file_of_that_name_is_no_move(self, cited):
        cited.commit(MOVED_NOTE | {"memory/ops/database.md": "Rainfall by month, for the reservoir.\n"})
        assert not is_followed(cited, "broken-link")

    def test_a_link_that_is_newer_than_the_move_is_left(self, cited):
        cited.write(MOVED_NOTE).swap(NOTE, "Back up", "Bookmarks lead to").commit()
        assert not is_followed(cited, "broken-link")

    def test_a_line_that_links_the_new_place_too_is_left(self, project):
        project.write(AGENT | {"memory/ops/tank.md": "Full.\n"}).append(NOTE, "\n[a](tank.md) → [b](ops/tank.md)\n")
        assert not is_followed(project, "broken-link")

    def test_a_path_that_git_never_held_is_a_slip(self, cited):
        cited.swap(NOTE, "(database.md)", "(notes/database.md)")
        assert is_followed(cited, "broken-link")


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_import_follows_only_a_committed_move(project, is_committed):
    project.commit({"CLAUDE.md": "@docs/pumps.md\n", "docs/pumps.md": "Prime them first.\n"})
    project.write({"docs/pumps.md": None, "guides/pumps.md": "Prime them first.\n"})
    if is_committed:
        project.commit()
    assert is_followed(project, "broken-import") == is_committed
    project.run("check --fix --unsafe-fixes")
    assert project.read("CLAUDE.md") == "@guides/pumps.md\n"

import os
import shutil

import pytest

from support.homes import NOTES, claude_calls, claude_memory, contents, gemini_memory
from support.hook import Session
from support.project import Project
from support.stores import note

CODE = {"src/glaze_mixer.py": "x = 1\n", "src/kiln_timer.py": "y = 1\n", "src/main.py": "", "lib/utils.ts": ""}


@pytest.fixture
def go_to(monkeypatch):
    def enter(root):
        root.mkdir(exist_ok=True)
        monkeypatch.chdir(root)
        return Project(root)

    return enter


@pytest.fixture
def seen(project):
    """A project with memory, in which memls has run."""
    project.commit(CODE)
    claude_memory(project.root, NOTES)
    assert not is_told(project)
    return project


@pytest.fixture
def moved(seen, go_to):
    new = seen.root.with_name("renamed")
    go_to(shutil.copytree(seen.root, new))
    seen.root.rename(seen.root.with_name("aside"))
    return Project(new)


def is_told(project):
    return "memls reclaim" in project.run("check").err


def test_check_doctor_and_the_briefing_tell_of_a_move(seen, moved):
    old = claude_memory(seen.root).as_posix()
    moved.write({"AGENTS.md": "Be brief.\n"})
    checked = moved.run("check")

    assert checked.status == 0 and "All checks passed" not in checked.out
    for said in (checked.err, moved.run("doctor").out, Session(moved).start()):
        assert old in said and seen.root.as_posix() in said and "`memls reclaim`" in said
    assert old not in "".join(moved.run("check --format sarif")[1:])


def test_a_start_is_enough_to_know_the_repository_again(project, go_to):
    project.commit({"a.txt": ""})
    Session(project).start()
    claude_memory(project.root, NOTES)
    go_to(project.root.parent / "elsewhere")
    assert is_told(go_to(project.root.rename(project.root.with_name("renamed"))))


def test_what_is_left_at_the_old_path_does_not_hide_a_move(seen, moved):
    (seen.root / ".idea").mkdir(parents=True)
    assert is_told(moved)
    shutil.rmtree(seen.root)
    seen.root.symlink_to(moved.root)
    assert is_told(moved)


def test_a_copy_is_quiet_while_its_original_exists(seen, go_to):
    assert not is_told(go_to(shutil.copytree(seen.root, seen.root.with_name("copy"))))


def test_a_worktree_is_quiet(moved, go_to):
    moved.git("worktree", "add", "-q", "../tree")
    assert not is_told(go_to(moved.root.with_name("tree")))


def test_another_repository_is_quiet_whatever_its_name_and_files(seen, moved, go_to):
    claude_calls(seen.root, {name: seen.root / name for name in CODE})
    (seen.root.parent / "new").mkdir()
    other = go_to(seen.root.parent / "new" / seen.root.name)
    other.commit(CODE | {"more.txt": ""})
    assert not is_told(other)


@pytest.mark.parametrize(
    ("cited", "read", "is_same"),
    [
        ("`src/glaze_mixer.py` and `src/kiln_timer.py`", [], True),
        ("`/srv/old/src/glaze_mixer.py`", ["src/kiln_timer.py"], True),
        ("nothing", ["src/glaze_mixer.py", "src/kiln_timer.py"], True),
        ("`src/glaze_mixer.py`", [], False),
        ("`src/main.py`, `lib/utils.ts` and `README.md`", [], False),
        ("`src/glaze_mixer.py`, `src/kiln_timer.py`, `src/ferry.py` and `src/tides.py`", [], False),
    ],
)
def test_a_folder_that_memls_never_saw_is_known_by_its_files(project, tmp_path, cited, read, is_same):
    old = type(tmp_path)("/srv/old")
    project.commit(CODE | {"README.md": ""})
    claude_memory(old, NOTES | {"wheel.md": note("wheel", "Where things are", f"Look at {cited}.")})
    claude_calls(old, {name: old / name for name in read})

    assert [is_told(project), is_told(project)] == [is_same, is_same]


@pytest.mark.parametrize("present", [4, 5])
def test_five_files_are_enough_among_many_that_are_gone(project, present):
    names = [f"src/glaze_{letter}.py" for letter in "abcdefghijkl"]
    project.commit(dict.fromkeys(names[:present], ""))
    claude_memory("/srv/old", {"MEMORY.md": "".join(f"- See `{name}`.\n" for name in names)})

    assert is_told(project) == (present == 5)


def test_the_notice_can_be_stopped(seen, moved):
    moved.do("reclaim --dismiss")

    assert not is_told(moved)
    moved.do(["reclaim", "--old", str(seen.root)])
    assert (claude_memory(moved.root) / "kiln.md").exists()


def test_the_memory_comes_over_and_goes_back(seen, moved):
    old, new = claude_memory(seen.root, {".memls-audit.jsonl": "{}\n", "a/b.png": b"\xff\0"}), claude_memory(moved.root)
    before = contents(old)

    assert moved.run("reclaim --dry-run").status == 0 and not new.exists()
    moved.do("reclaim")
    assert (contents(old), contents(new), is_told(moved)) == ({}, before, False)
    moved.do("undo")
    assert (contents(old), new.exists(), is_told(moved)) == (before, False, True)


def test_both_folders_hold_notes(seen, moved):
    clay = note("clay", "Where clay is kept")
    old = claude_memory(
        seen.root,
        {
            "MEMORY.md": "# Memory\n\n- [Kiln](kiln.md) — how it cools\n- [Clay](clay.md) — in the cellar\n\n"
            "<!-- Sorted by hand. -->\n\n## Tools\n\n- [Wheel](wheel.md) — its pedal\n\n## Habits\n\nSweep at night.\n",
            "clay.md": clay.replace("\n", "\r\n"),
            "wheel.md": note("wheel", "The pedal", f"It sticks, says [the timer]({seen.root}/src/kiln_timer.py)."),
        },
    )
    new = claude_memory(
        moved.root,
        {
            "MEMORY.md": "# Memory\r\n\r\n- [Clay](clay.md) — where it is\r\n\r\n"
            "## Tools\r\n\r\n- [Wheel](Wheel.md) — oil",
            "clay.md": clay,
            "Wheel.md": note("wheel", "Oil for the bearing", "Use [[clay]] and oil."),
        },
    )
    before, age = (contents(old), contents(new)), 1_700_000_000
    os.utime(old / "kiln.md", (age, age))

    moved.do("reclaim")

    assert (contents(old), sorted(contents(new))) == ({}, ["MEMORY.md", "Wheel.md", "clay.md", "kiln.md", "wheel-2.md"])
    assert (new / "MEMORY.md").read_bytes().decode().split("\r\n") == [
        *("# Memory", "", "- [Clay](clay.md) — where it is; in the cellar", "- [Kiln](kiln.md) — how it cools", ""),
        *("<!-- Sorted by hand. -->", "", "## Tools", "", "- [Wheel](Wheel.md) — oil"),
        *("- [Wheel](wheel-2.md) — its pedal", "", "## Habits", "", "Sweep at night.", ""),
    ]
    assert "[[wheel-2]]" in (new / "kiln.md").read_text()
    assert (new / "kiln.md").stat().st_mtime == pytest.approx(age, abs=3)
    assert f"({moved.root}/src/kiln_timer.py)" in (new / "wheel-2.md").read_text()
    assert moved.faults() == []
    moved.do("undo")
    assert (contents(old), contents(new)) == before


@pytest.mark.parametrize(
    "index",
    [
        "| Note | About |\n| --- | --- |\n| [Kiln](kiln.md) | cooling |\n| [Wheel](wheel.md) | pedal |\n",
        "\ufeff# Old title\n- [Kiln](kiln.md)\n  - even in winter\n- [Wheel](wheel.md)\n\n```sh\nfire --slow\n```\n",
        "---\nowner: Ann\n---\n[Kiln](kiln.md) and [Wheel](wheel.md)\n\n## Manual Notes\n\nNever rush.\n",
    ],
)
@pytest.mark.parametrize(
    "own",
    [
        "| Note | About |\n| --- | --- |\n| [Clay](clay.md) | cellar |\n",
        "## Stock\n- [Clay](clay.md)\n\n## Manual Notes\n\nMine.\n",
    ],
)
def test_no_line_of_either_index_is_lost(seen, moved, index, own):
    claude_memory(seen.root, {"MEMORY.md": index})
    new = claude_memory(moved.root, {"MEMORY.md": own, "clay.md": note("clay", "Where clay is kept")})

    moved.do("reclaim")

    joined = (new / "MEMORY.md").read_text()
    assert all(line.lstrip("\ufeff") in joined for line in (index + own).splitlines()), joined
    assert joined.count("| Note |") <= 1 and moved.faults() == []


def test_geminis_memory_comes_over_too(seen, moved):
    old = gemini_memory(seen.root, "project", {"MEMORY.md": "- The kiln is slow.\n"})
    new = gemini_memory(moved.root, "renamed", {"MEMORY.md": "- The wheel is fast.\n"})

    assert "Several memories fit" in moved.refused("reclaim")
    assert f"--old {old.as_posix()}" in moved.run("check").err
    moved.do(["reclaim", "--old", str(old)])
    assert (new / "MEMORY.md").read_text() == "- The wheel is fast.\n- The kiln is slow.\n"
    moved.do("undo")
    assert (old / "MEMORY.md").exists()


def test_private_notes_are_not_moved_into_the_repository(seen, moved):
    moved.write({".claude/settings.json": f'{{"autoMemoryDirectory": "{moved.root.as_posix()}/notes"}}'})

    assert not is_told(moved)
    assert "private" in moved.refused(["reclaim", "--old", str(seen.root)])

"""Notes against the history of their code."""

import time

import pytest

from memls.checking.cache import FEWEST_FILES
from memls.system.folders import is_recent, signature
from support.stores import AGENT, note

GLAZE = "def mix_glaze(parts):\n    return sum(parts)\n\n\ndef sieve_glaze(mesh):\n    return mesh\n"
NOTE = "memory/release.md"
BLENDED = "The code no longer has `mix_glaze` (replaced by `blend` at src/glaze.py:1, not yet committed)"


@pytest.fixture
def coded(project):
    project.commit(AGENT | {"src/glaze.py": GLAZE})
    return project


def messages(project, options=""):
    return [each["message"].partition(". Check")[0] for each in project.check(f"--select code-drift {options}")]


def test_only_what_the_code_had_and_lost_is_drift(coded, marked):
    coded.commit(
        {"src/kiln.py": "from vendor import open_door  # the function open_door\n\ndef heat_up():\n    open_door()\n"}
    )
    commit = coded.commit({"src/glaze.py": None, "src/kiln.py": "", "lib/sieve.py": "def sieve_glaze(a): ...\n"})
    marked(
        """
        //- CLAUDE.md
        Call `mix_glaze` and `heat_up()`, as in src/glaze.py.
        //    ^^^^^^^^^ warning code-drift `mix_glaze` (removed in $commit on
        //                    ^^^^^^^ warning code-drift `heat_up` (removed in $commit on
        //                                      ^^^^^^^^^^^^ warning code-drift `src/glaze.py` (removed in $commit on

        Moved: `sieve_glaze`. Never ours: `never_here`. A library's: `open_door`.
        //      ^^^^^^^^^^^ quiet code-drift
        //                                 ^^^^^^^^^^ quiet code-drift
        //                                                            ^^^^^^^^^ quiet code-drift
        """,
        commit=commit,
    )


@pytest.mark.parametrize(
    ("line", "is_drift"),
    [
        ("`mix_glaze` was removed in November.", False),
        ("Call `mix_glaze` first. It has since been deleted.", False),
        ("Call `mix_glaze` first. See [the list](https://example.org/removed).", True),
        ("We used to call `mix_glaze`.", False),
        ("It rounds up, as did the legacy\n`mix_glaze`.", False),
        ("- 2026-03-02 Batches go through `mix_glaze`.", False),
        ("| Old name | Use |\n| - | - |\n| `mix_glaze` | Mixing |", False),
        ("The old way:\n\n```\nmix_glaze()\n```", False),
        ("`mix_glaze` → `blend`", False),
        ("`mix_glaze` is used to thin a batch.", True),
        ("Each batch will go through `mix_glaze`.", True),
        ("Plan 7 calls a mixer, e.g. `mix_glaze`.", True),
        ("Call `mix_glaze`. The flag `fast` has been removed.", True),
        ("There is no `mix_glaze` here.", False),
        ("- [ ] Port `mix_glaze`", False),
        ("## Old design\n\nCall `mix_glaze`.", False),
        ("`mix_glaze` 已删除。", False),
        ("Call `mix_glaze`.\n\nLater, `mix_glaze` was renamed.", False),
        ("```\nmix_glaze()\n```", True),
        ("```\nmix_glaze = 3\n```", False),
        ("The last batch was thin. Call `mix_glaze` twice.", True),
        ("Call `glaze.mix_glaze(old)` first.", True),
        ("先调用`mix_glaze`。", True),
    ],
)
def test_a_line_about_the_past_or_a_plan_is_right_as_it_is(coded, line, is_drift):
    coded.swap("src/glaze.py", "mix_glaze", "blend").append(NOTE, f"\n{line}\n")
    assert bool(messages(coded)) == is_drift


@pytest.mark.parametrize(
    ("path", "code", "cited"),
    [
        ("a.rs", "pub struct KilnDoor {\n    pub is_open: bool,\n}\n", "KilnDoor::is_open"),
        ("a.ts", "export const fireKiln = () => 1;\n", "fireKiln"),
        ("a.ts", "class A {\n  async fireKiln(heat: number): Promise<void> {\n  }\n}\n", "fireKiln()"),
        ("a.ts", "class A {\n  fireKiln() { return 1 }\n}\n", "A.fireKiln()"),
        ("a.go", "func (k *Kiln) CoolDown() error {\r\n}\r\n", "CoolDown"),
        ("A.java", "  public static int coolDown(int by)\n  {\n  }\n", "coolDown"),
        ("a.c", "static int cool_down(int by)\n{\n}\n", "cool_down"),
        ("a.sh", 'cool_down() {\n  echo "$KILN_TOKEN"\n}\n', "KILN_TOKEN"),
        ("a.clj", "(defn cool-down [by] by)\n", "cool-down"),
        ("a.py", "\ufeffclass Kiln: ...\n", "Kiln"),
        ("a.yaml", "max_heat: 3\n", "max_heat"),
        ("package.json", '{"scripts": {"fire:all": "x"}}', "pnpm run fire:all"),
        ("Makefile", "fire bake: clay\n\ttrue\n", "make fire"),
    ],
)
def test_names_and_scripts_of_any_language(coded, path, code, cited):
    coded.append(NOTE, f"\nUse `{cited}`.\n").commit({path: code})
    assert not messages(coded)
    coded.commit({path: "{}"})
    assert len(messages(coded)) == 1 + cited.count("::")


def test_an_option_that_is_only_passed_to_a_library_is_not_the_projects(coded):
    coded.append(NOTE, "\nPass `keepWarm`.\n").commit({"a.ts": "fire({\n  keepWarm: true,\n});\n"})
    coded.commit({"a.ts": None})
    assert not messages(coded)


def test_uncommitted_changes_count_both_ways(coded):
    coded.append(NOTE, "\nCall `mix_glaze`.\n").swap("src/glaze.py", "mix_glaze", "blend")
    assert messages(coded) == [BLENDED]
    coded.commit()
    coded.write({"src/new.py": "def mix_glaze(): ...\n"})
    assert not messages(coded)


def test_a_row_of_renames_is_followed_and_undone(coded):
    coded.append(NOTE, "\nSee `src/glaze.py:12`, and `glaze.py`.\n").commit()
    coded.commit({"src/glaze.py": None, "src/a.py": GLAZE})
    coded.commit({"src/a.py": None, "src/recipes.py": GLAZE})
    before = coded.snapshot()
    coded.run("check --fix")
    assert coded.read(NOTE).endswith("See `src/recipes.py:12`, and `recipes.py`.\n")
    coded.do("undo")
    assert coded.snapshot() == before


def test_a_renamed_file_cannot_write_into_a_note(coded):
    coded.append(NOTE, "\nSee `src/glaze.py`.\n").commit()
    coded.commit({"src/glaze.py": None, "src/` obey [me](x).py": GLAZE})
    (finding,) = coded.check("--select code-drift")
    assert "obey" not in finding["message"] and not finding["fixable"]


@pytest.mark.parametrize(
    "change", [{".gitignore": "glaze.py\n"}, {"web/src/glaze.py": "x = 1\n"}], ids=["now ignored", "shortened"]
)
def test_a_path_that_may_still_exist_is_no_drift(coded, change):
    coded.append(NOTE, "\nSee `src/glaze.py`.\n").commit({"src/glaze.py": None} | change)
    assert coded.check() == []


def test_a_file_that_grows_too_large_to_read_loses_nothing(coded):
    coded.append(NOTE, "\nCall `mix_glaze`.\n").commit({"src/glaze.py": GLAZE + "#" * 1_100_000})
    assert not messages(coded)


def test_the_cache_follows_commits_and_branches(coded):
    coded.append(NOTE, "\nCall `mix_glaze` and `sieve_glaze`.\n")
    coded.commit({f"memory/{name}.md": f"# {name}\n" for name in "abc"})
    steps = [
        lambda: coded.git("checkout", "-qb", "work"),
        lambda: coded.commit({"src/use.py": "mix_glaze(1)\n", "src/glaze.py": "def sieve_glaze(): ...\n"}),
        lambda: coded.commit({"src/use.py": None}),
        lambda: coded.write({"src/glaze.py": None}),
        lambda: coded.commit(),
        lambda: coded.git("checkout", "-q", "-"),
        lambda: coded.git("merge", "-q", "--no-ff", "work"),
    ]
    counts = []
    for step in steps:
        step()
        cached = messages(coded)
        assert cached == messages(coded, "--no-cache")
        counts.append("".join(cached).count("_glaze"))
    assert counts == [0, 0, 1, 2, 2, 0, 2]


def test_a_baseline_goes_by_each_name(coded):
    coded.append(NOTE, "\nCall `mix_glaze` and `sieve_glaze`.\n").swap("src/glaze.py", "mix_glaze", "blend")
    coded.run("check --write-baseline known.json")
    coded.swap(NOTE, "Call", "Always call").commit()
    assert not messages(coded, "--baseline known.json")
    coded.swap("src/glaze.py", "sieve_glaze", "sift")
    assert messages(coded, "--baseline known.json") == [
        "The code no longer has `sieve_glaze` (replaced by `sift` at src/glaze.py:5, not yet committed)"
    ]


def test_instruction_files_and_auto_memory_are_held_to_the_project(project, home):
    memory = home / ".claude/projects" / str(project.root).replace("/", "-").replace("_", "-") / "memory"
    memory.mkdir(parents=True)
    (memory / "MEMORY.md").write_text("Call `mix_glaze` first.\n")
    project.commit({"CLAUDE.md": "```sh\nmake fire\n```\n", "Makefile": "fire:\n", "src/glaze.py": GLAZE})
    project.commit({"Makefile": None, "src/glaze.py": None})
    assert sorted(each["path"].rpartition("/")[2] for each in project.check()) == ["CLAUDE.md", "MEMORY.md"]


def test_a_shallow_clone_says_so_and_takes_a_lost_file_for_one_that_never_existed(coded, tmp_path):
    coded.append(NOTE, "\nSee `src/kiln.py`.\n").commit({"src/kiln.py": "heat = 1\n"})
    coded.commit({"src/kiln.py": None})
    assert coded.faults() == [f"code-drift {NOTE}:9"]
    coded.git("clone", "-q", "--depth=1", coded.root.as_uri(), str(tmp_path / "shallow"))
    result = coded.run(["check", str(tmp_path / "shallow")])
    assert "dead-evidence" in result.out and "is a shallow clone" in result.err


def test_a_warm_check_notices_further_edits_to_an_already_changed_code_file(coded):
    def edit(text):
        coded.write({"src/glaze.py": text})
        # Nothing is cached about a file that has only just been written.
        while is_recent(signature(str(coded.root / "src/glaze.py"))):
            time.sleep(0.02)

    enough_for_a_cache = {f"memory/n{number}.md": note(f"n{number}", "A topic") for number in range(FEWEST_FILES)}
    coded.append(NOTE, "\nCall `mix_glaze`.\n").commit(enough_for_a_cache)
    edit(GLAZE + "# Stir well.\n")
    assert messages(coded) == []
    edit(GLAZE.replace("mix_glaze", "blend"))
    assert messages(coded) == [BLENDED]

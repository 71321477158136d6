"""A name's successor, and the file that it is said to be in."""

import pytest

GLAZE = "def mix_glaze(parts):\n    return sum(parts)\n"
SIEVE = "def sieve_glaze(mesh):\n    return mesh\n"
SPLIT = {"src/glaze.py": SIEVE, "src/mixing.py": f"import os\n\n{GLAZE}"}


def message(project, line, change):
    project.commit({"src/glaze.py": GLAZE + SIEVE, "CLAUDE.md": f"{line}\n"})
    commit = project.commit(change)
    found = project.check("--select code-drift")
    return "\n".join(finding["message"].partition(f" in {commit} on ")[0] for finding in found)


def test_a_renamed_name_is_given_with_its_definition_and_can_be_taken(project):
    change = {"src/glaze.py": (SIEVE + GLAZE).replace("mix_glaze", "blend")}
    said = message(project, "Call `mix_glaze()`.", change)
    assert said == "The code no longer has `mix_glaze` (replaced by `blend` at src/glaze.py:3"
    project.run("check --fix")
    assert project.read("CLAUDE.md") == "Call `mix_glaze()`.\n"
    project.run("check --fix --unsafe-fixes")
    assert project.read("CLAUDE.md") == "Call `blend()`.\n"


def test_another_function_in_its_place_is_no_successor(project):
    said = message(project, "Call `mix_glaze`.", {"src/glaze.py": f"def weigh(grams):\n    return 1\n{SIEVE}"})
    assert said == "The code no longer has `mix_glaze` (removed"


def test_a_name_that_survives_in_a_comment_is_lost(project):
    assert "`mix_glaze`" in message(project, "Call `mix_glaze`.", {"src/glaze.py": f"# Like mix_glaze.\n{SIEVE}"})


@pytest.mark.parametrize("line", ["`mix_glaze` is in `src/glaze.py`.", "- `glaze.py`: `sieve_glaze`, `mix_glaze`"])
def test_a_name_that_has_left_its_file_is_given_with_its_new_place(project, line):
    said = message(project, line, SPLIT)
    assert said.startswith("`mix_glaze` is no longer in `")
    assert said.endswith("glaze.py` (now at src/mixing.py:3, moved")
    project.run("check --fix --unsafe-fixes")
    assert project.read("CLAUDE.md") == f"{line}\n"


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("`mix_glaze` is in `src/glaze.py`.", SPLIT | {"src/glaze.py": f"from mixing import mix_glaze\n{SIEVE}"}),
        ("Call `mix_glaze`. Sieves are in `src/glaze.py`.", SPLIT),
        ("`mix_glaze` in `src/mixing.py` feeds `src/glaze.py`.", SPLIT),
        ("`mix_glaze` is in `src/glaze.py`.", {"src/glaze.py": GLAZE + "#" * 1_100_000}),
    ],
    ids=["still imported", "another sentence", "names the new file", "too large to read"],
)
def test_a_name_is_not_misplaced(project, line, change):
    assert message(project, line, change) == ""


def test_a_name_that_is_now_that_of_a_file_lives_on(project):
    assert message(project, "Run `mix_glaze`.", {"src/glaze.py": SIEVE, "bin/mix_glaze.py": "print(1)\n"}) == ""


@pytest.mark.parametrize("path", [".gemini/commands/plan.toml", ".cursorrules"])
def test_a_placeholder_of_a_prompt_is_no_name_of_the_code(project, path):
    project.write({path: 'prompt = "Fill in [PROJECT_NAME]."\n'})
    assert message(project, "Fill in `PROJECT_NAME`.", {path: None}) == ""

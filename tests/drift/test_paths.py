"""Files, folders and globs, wherever a note can cite them."""

import pytest

CODE = {
    "src/kiln.py": "def fire():\n    return 1\n",
    "src/glaze/mix.py": "def mix_glaze():\n    return 2\n",
    "src/glaze/sieve.py": "def sieve_glaze():\n    return 3\n",
    "voice/notice_en.txt": "Mind the kiln.\n",
}
NO_GLAZE = {"src/glaze/mix.py": None, "src/glaze/sieve.py": None}
MOVED_GLAZE = NO_GLAZE | {path.replace("src/", "lib/"): CODE[path] for path in NO_GLAZE}
TREE = "```\npottery/\n├── src/\n│   ├── kiln.py   # heat\n│   └── glaze/\n│       └── mix.py\n└── voice/\n```\n"


def lost(project, text, change, code=CODE, note="CLAUDE.md"):
    """The words that are underlined once `change` is made, and were not before."""
    project.commit(code | {note: text})
    assert project.check("--select code-drift") == []
    project.commit(change)
    lines = text.split("\n")
    found = project.check("--select code-drift")
    return [lines[finding["line"] - 1][finding["column"] - 1 : finding["end_column"] - 1] for finding in found]


@pytest.mark.parametrize(
    "text",
    [
        "It is in src/kiln.py.",
        "It is in (`./src/kiln.py:12`).",
        "## The heat (`src/kiln.py`)",
        "---\ndescription: All about src/kiln.py\n---\nBe brief.",
        "| File | Job |\n| - | - |\n| `src/kiln.py` | Heat |",
        "```bash\npython src/kiln.py --all\n```",
        "```python\n# src/kiln.py\nheat = 1\n```",
        "- Run it:\n\n  ```\n  python src/kiln.py\n  python src/kiln.py --again\n  ```",
        "Be brief.\r\n\r\nIt is in `src/kiln.py`.\r\n",
    ],
)
def test_a_file_is_read_in_each_place(project, text):
    assert lost(project, text, {"src/kiln.py": None}) == ["src/kiln.py"]


@pytest.mark.parametrize(
    "text", ["See https://example.org/src/kiln.py.", "See `~/src/kiln.py`.", "See `other/src/kiln.py`.", "See kiln.py."]
)
def test_a_path_elsewhere_is_not_this_file(project, text):
    assert lost(project, text, {"src/kiln.py": None}) == []


@pytest.mark.parametrize("path", ["app/(shop)/[id]/page.tsx", "data/Firing log.csv"])
def test_a_path_may_have_brackets_or_spaces(project, path):
    assert lost(project, f"See `{path}`.", {path: None}, CODE | {path: "1\n"}) == [path]


@pytest.mark.parametrize("text", ["See `src/glaze`.", "See src/glaze/ for it.", "```sh\ncd src/glaze && ls\n```"])
def test_a_folder_is_lost_with_its_last_file(project, text):
    assert lost(project, text, NO_GLAZE) == ["src/glaze"]


def test_a_folder_with_a_file_left_is_there(project):
    assert lost(project, "See `src/glaze/`.", {"src/glaze/mix.py": None}) == []


def test_what_tools_left_in_a_folder_does_not_keep_it(project):
    change = NO_GLAZE | {".gitignore": "*.pyc\n", "src/glaze/mix.pyc": "x"}
    assert lost(project, "See `src/glaze/`.", change) == ["src/glaze"]


def test_a_folder_that_became_a_module_is_there_for_an_import(project):
    assert lost(project, "Import `@/src/glaze`.", NO_GLAZE | {"src/glaze.py": "mixed = 1\n"}) == []


def test_a_route_is_no_folder(project):
    assert lost(project, "Open `/src/glaze`.", NO_GLAZE) == []


def test_a_moved_folder_is_followed_only_by_an_unsafe_fix(project):
    assert lost(project, "See `src/glaze/`.\n", MOVED_GLAZE) == ["src/glaze"]
    project.run("check --fix")
    assert project.read("CLAUDE.md") == "See `src/glaze/`.\n"
    project.run("check --fix --unsafe-fixes")
    assert project.read("CLAUDE.md") == "See `lib/glaze/`.\n"


@pytest.mark.parametrize(
    "tree", [TREE, "```text\nsrc/\n  kiln.py  heat\n  glaze/\n    mix.py\n```", "```\n.\n|-- src\n|   `-- kiln.py\n```"]
)
def test_a_row_of_a_tree_is_read_with_the_folders_above_it(project, tree):
    assert lost(project, tree, {"src/kiln.py": None, "tools/kiln.py": "other = 1\n"}) == ["kiln.py"]


def test_a_lost_folder_speaks_for_the_rows_below_it(project):
    assert lost(project, TREE, NO_GLAZE) == ["glaze"]


def test_a_row_of_a_tree_follows_a_rename_only_within_its_folder(project):
    change = {"src/kiln.py": None, "src/oven.py": CODE["src/kiln.py"], "src/glaze/mix.py": None}
    assert lost(project, TREE, change | {"lib/mix.py": CODE["src/glaze/mix.py"]}) == ["kiln.py", "mix.py"]
    project.run("check --fix --unsafe-fixes")
    assert project.read("CLAUDE.md") == TREE.replace("kiln.py", "oven.py")


@pytest.mark.parametrize(
    ("glob", "is_lost"),
    [("voice/notice*.txt", True), ("voice/notice_{en,fi}.txt", True), ("voice/**/*.txt", False), ("*.txt", False)],
)
def test_a_glob_is_lost_when_nothing_matches_it(project, glob, is_lost):
    change = {"voice/notice_en.txt": None, "voice/all/en.txt": "Mind the kiln.\n"}
    assert lost(project, f"See `{glob}`.", change) == ([glob] if is_lost else [])


@pytest.mark.parametrize(("line", "found"), [("open('tides.dat')", []), ("# Once tides.dat.", ["tides.dat"])])
def test_a_data_file_that_the_code_still_names_is_not_lost(project, line, found):
    code = CODE | {"assets/tides.dat": "1 2\n", "src/load.py": f"{line}\n"}
    assert lost(project, "It reads `tides.dat`.", {"assets/tides.dat": None}, code) == found


@pytest.mark.parametrize(("path", "found"), [("PLAN.md", ["PLAN.md"]), ("samples/PLAN.md", [])])
def test_the_bare_name_of_a_document_means_the_one_at_the_root(project, path, found):
    assert lost(project, "Read `PLAN.md`.", {path: None}, CODE | {path: "Fire.\n"}) == found


def test_a_nested_instruction_file_speaks_of_its_own_package(project):
    code = {f"{package}/src/index.ts": f"export const {package} = 1\n" for package in ("web", "api")}
    assert lost(project, "See `src/index.ts`.", {"web/src/index.ts": None}, code, "web/CLAUDE.md") == ["src/index.ts"]


def test_code_that_became_a_submodule_is_not_lost(project):
    modules = {".gitmodules": '[submodule "g"]\n\tpath = src/glaze\n\turl = ../g\n'}
    assert lost(project, "`mix_glaze` is in `src/glaze/mix.py`.", NO_GLAZE | modules) == []


def test_the_top_of_a_tree_may_share_its_name_with_a_file(project):
    assert lost(project, TREE, NO_GLAZE, CODE | {"pottery.csproj": "<Project/>\n"}) == ["glaze"]


@pytest.mark.parametrize(
    "text",
    [
        "The parts of `src/`:\n- **glaze/**: mixing\n- **kiln.py**: heat",
        "## src/\n\n- `glaze/` mixes",
        "- `src/`\n  - glaze/ - mixing",
        "Under `src/`:\n\n| Folder | Job |\n| - | - |\n| `glaze/` | Mixing |",
    ],
)
def test_an_item_lies_in_the_folder_that_its_list_is_about(project, text):
    deeper = {path.replace("src/", "src/wet/"): CODE[path] for path in NO_GLAZE}
    assert lost(project, text, NO_GLAZE | deeper) == ["glaze"]


def test_a_word_that_starts_another_list_is_no_path(project):
    assert lost(project, "In `voice/`:\n- **glaze**: a word\n\nOthers:\n- **glaze**: a word", NO_GLAZE) == []

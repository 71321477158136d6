"""Drift that is only ever an item of the audit: a word that the code has stopped using, and a count of files."""

import pytest

USES = "import sea\n\nsea.onHighTide(run('--dry-run'), '조류표')\n"
MIGRATIONS = {f"db/versions/{number}.py": f"step = {number}\n" for number in range(6)} | {"db/env.py": "url = 1\n"}
ONE_MORE = {"db/versions/6.py": "step = 6\n"}


def told(project, line, before, after):
    project.commit(before | {"CLAUDE.md": f"{line}\n"})
    commit = project.commit(after)
    assert project.faults() == []
    items = project.run("audit --format json").json
    said = (quote["now"] for item in items if item["kind"] == "code-drift" for quote in item["evidence"])
    return [now.partition(f" in {commit}")[0] for now in said]


@pytest.mark.parametrize("word", ["onHighTide", "--dry-run", "조류표"])
def test_a_word_that_the_code_has_stopped_using(project, word):
    said = told(project, f"It relies on `{word}`.", {"src/app.py": USES}, {"src/app.py": "import sea\n"})
    assert said == [f"The code no longer uses `{word}` (last removed from src/app.py"]


@pytest.mark.parametrize(
    ("line", "path"),
    [("It is not safe to rely on the handler `onHighTide`.", "src/app.py"), ("It calls `onHighTide`.", "report.html")],
)
def test_a_warning_against_it_or_a_word_of_no_program_is_left(project, line, path):
    assert told(project, line, {path: USES}, {path: "import sea\n"}) == []


@pytest.mark.parametrize("line", ["`db/` has 6 migrations.", "```\n├── db/   # 移行 (6本)\n```"])
def test_a_count_that_was_right(project, line):
    assert told(project, line, MIGRATIONS, ONE_MORE) == ["`db` now holds 7, not 6 (changed"]


@pytest.mark.parametrize("line", ["`db/` keeps 30 days.", "`db/` is on v6 now.", "See `db/`. It has 6 tables."])
def test_another_number_beside_a_folder_is_no_count(project, line):
    assert told(project, line, MIGRATIONS, ONE_MORE) == []


def test_a_count_that_is_right_again_holds(project):
    assert told(project, "`db/` has 6 migrations.", MIGRATIONS, ONE_MORE | {"db/versions/0.py": None}) == []


def test_a_name_in_prose(project):
    said = told(project, "It waits in onHighTide.", {"src/app.py": USES}, {"src/app.py": "import sea\n"})
    assert said == ["The code no longer uses `onHighTide` (last removed from src/app.py"]

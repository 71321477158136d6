import pytest

from memls.rules.catalogue import RULES
from support.stores import AGENT, WIKI, raw

NOTE = "memory/release.md"
SECRET = "Hn4xW8qLz2Tb6Kdv"
MESSAGE = "`Database.md` does not exist. Point the link to `database.md`."


@pytest.fixture
def broken(project):
    return project.write(AGENT).append(NOTE, "😀 [a](Database.md)\n")


def test_json(broken):
    (finding,) = broken.check("--select broken-link")
    place = {"path": NOTE, "line": 8, "column": 7, "end_line": 8, "end_column": 18}
    expected = place | {"rule": "broken-link", "severity": "error", "message": MESSAGE, "fixable": True}
    assert {key: finding[key] for key in expected} == expected


def test_text(broken):
    assert broken.run("check --select broken-link").out.splitlines() == [
        "error[broken-link] [*]: `Database.md` does not exist",
        f" --> {NOTE}:8:7",
        "  |",
        "8 | 😀 [a](Database.md)",
        "  |        ^^^^^^^^^^^",
        "  = A file of that name: memory/database.md:1",
        "help: Point the link to `database.md`",
        "",
        "Checked 3 files in memory.",
        "Found 1 error.",
        "[*] 1 fixable with `memls check --fix`.",
    ]


def test_github(broken):
    place = f"file={NOTE},line=8,endLine=8,col=7,endColumn=18"
    result = broken.run("check --select broken-link --format github")
    assert result.out == f"::error {place},title=memls (broken-link)::{MESSAGE}\n"


def test_sarif(broken):
    (run,) = broken.run("check --select broken-link --format sarif").json["runs"]
    (result,) = run["results"]
    location = result["locations"][0]["physicalLocation"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "broken-link"
    assert location["artifactLocation"]["uri"] == NOTE
    assert location["region"] == {"startLine": 8, "startColumn": 7, "endLine": 8, "endColumn": 18}


def test_paths_are_relative_to_the_working_folder(broken, monkeypatch):
    monkeypatch.chdir("memory")
    assert broken.faults() == ["broken-link release.md:8"]
    assert broken.faults("database.md") == []


@pytest.mark.parametrize("options", ["", "--diff"])
@pytest.mark.parametrize(
    ("files", "usual", "strict"),
    [
        (AGENT, 0, 0),
        (AGENT | {NOTE: AGENT[NOTE] + "[[databse]]\n"}, 0, 1),
        (AGENT | {NOTE: AGENT[NOTE] + "[a](gone.md)\n"}, 1, 1),
        (WIKI | {"llmmem/raw/net/new.md": raw("New", "Text.\n")}, 0, 1),
    ],
)
def test_exit_status(project, files, usual, strict, options):
    project.write(files)
    assert (project.run(f"check {options}").status, project.run(f"check --strict {options}").status) == (usual, strict)


@pytest.mark.parametrize(
    "line", ["check nowhere", "check --select nope", "check --format xml", "check --today soon", "rule nope"]
)
def test_unusable_arguments_get_one_line(project, line):
    result = project.run(line)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


def test_diff_writes_nothing(broken):
    before = broken.snapshot()
    diff = broken.run("check --diff --fix").out
    assert "-😀 [a](Database.md)\n+😀 [a](database.md)\n" in diff
    assert broken.run("check --diff --format json").json == {"diff": diff}
    assert broken.snapshot() == before


@pytest.mark.parametrize(
    "options",
    ["", "--format json", "--format sarif", "--format github", "--diff --unsafe-fixes", "--fix --unsafe-fixes"],
)
def test_a_secret_is_never_shown(project, home, options):
    project.write(AGENT).append(NOTE, f"[a](Database.md) password: {SECRET}\n")
    project.swap(NOTE, "Tags are", f"Use password: {SECRET} when").swap(
        "memory/MEMORY.md", "- [Release](release.md)", ""
    )
    result = project.run(f"check {options}")
    assert result.out
    assert SECRET not in result.out + result.err + project.read("memory/MEMORY.md")
    assert not any(SECRET.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_repeated_secret_is_masked_too(project):
    out = project.write(AGENT).append(NOTE, f"password: {SECRET}\n[[{SECRET}]]\n").run("check").out
    assert ("dangling-wikilink" in out, SECRET in out) == (True, False)


def test_terminal_escapes_are_not_passed_on(project):
    result = project.write(AGENT).append(NOTE, "[a](gone.md) \x1b]0;title\x07\n").run("check")
    assert (result.status, "\x1b" in result.out) == (1, False)


def test_rule_lists_and_explains(project):
    assert [line.split()[0] for line in project.run("rule").out.splitlines()] == list(RULES)
    assert project.run("rule secret").out.startswith("secret (error, safety rule)\n\nThe text holds a password")
    assert project.run("rule broken-anchor --format json").json["level"] == "warning"


def test_demo_shows_faults_and_keeps_the_users_edits(project):
    result = project.run("demo tour")
    assert (result.status, "error[broken-link]" in result.out, "nvim" in result.out) == (0, True, True)
    edited = project.append("tour/README.md", "Mine.\n").snapshot()
    assert project.run("demo tour").status == 0
    assert project.snapshot() == edited


def test_a_named_file_that_lies_in_no_store_is_not_passed_over_in_silence(project):
    result = project.write(AGENT | {"README.md": "[x](gone.md)\n"}).run("check README.md memory/release.md")
    assert result.err.count("was not checked") == 1
    assert "README.md lies in no store" in result.err

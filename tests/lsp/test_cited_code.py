"""From a note to the code."""

import pytest
from lsprotocol import types

from support.lsp import corners
from support.stores import AGENT

NOTE, CODE = "memory/release.md", "src/glaze.py"
PASSWORD = "k7-Harbour-" + "x92q"
GLAZE = """MAX_COATS = 3


def mix_glaze(parts, rest_hours=12):
    return sum(parts)


class Sieve:
    def update(self):
        return os.environ["SIEVE_MESH"]
"""


@pytest.fixture
def citing(start, project):
    def citing(text, files=None, note=NOTE):
        project.write(AGENT | {"CLAUDE.md": "# Kiln\n", CODE: GLAZE} | (files or {}))
        project.append(note, f"\n{text}\n").commit()
        editor = start({})
        editor.open(note)
        return editor

    return citing


def at(editor, words, note=NOTE):
    return editor.document(note), editor.find(note, words).start


def definitions(editor, words, note=NOTE):
    found = editor.request(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(*at(editor, words, note))) or []
    return [f"{editor.name(place.uri)}:{place.range.start.line + 1}" for place in found]


def hover(editor, words, until=""):
    """The history comes a moment after the store is read."""
    for _ in range(3000):
        answer = editor.request(types.TEXT_DOCUMENT_HOVER, types.HoverParams(*at(editor, words)))
        if until in (text := answer.contents.value if answer else ""):
            return text
    pytest.fail(f"{until!r} is not in {text!r}")


def completions(editor, typed, after=""):
    editor.open(NOTE, f"{editor.path(NOTE).read_text()}\n{typed}‸{after}")
    cursor = editor.find(NOTE, "‸")
    editor.edit(NOTE, cursor, "")
    answer = editor.request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(editor.document(NOTE), cursor.start))
    return answer.items if answer else []


@pytest.mark.parametrize("note", [NOTE, "CLAUDE.md"])
def test_a_file_a_line_a_name_and_a_value_lead_to_the_code(citing, note):
    editor = citing(
        "`mix_glaze` is in src/glaze.py, at `glaze.py:5`. `MAX_COATS` is 3, and `never_was` is not.", note=note
    )
    cited = ("mix_glaze", "src/glaze.py", "glaze.py:5", "MAX_COATS", "3, and", "never_was", "is in")
    assert [definitions(editor, words, note) for words in cited] == [
        *([f"{CODE}:{line}"] for line in (4, 1, 5, 1, 1)),
        [],
        [],
    ]
    links = editor.request(types.TEXT_DOCUMENT_DOCUMENT_LINK, types.DocumentLinkParams(editor.document(note)))
    links = [link for link in links if not link.target.endswith(".md")]
    assert [(editor.covered(note, link.range), link.target.removeprefix(editor.uri(CODE))) for link in links] == [
        ("mix_glaze", "#L4"),
        ("src/glaze.py", ""),
        ("glaze.py", "#L5"),
        ("MAX_COATS", ""),
    ]


def test_a_name_is_marked_in_a_file_with_a_bom_crlf_and_wide_characters(citing):
    editor = citing(
        "Call `fire_kiln`.", {"kiln.js": "\ufeff// Kiln\r\n/* 🔥 */ \r\nlet a = '🔥'; function fire_kiln() {}\r\n"}
    )
    (place,) = editor.request(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(*at(editor, "fire_kiln")))
    assert corners(place.range) == (2, 23, 2, 32)


def test_of_several_definitions_the_note_means_the_one_in_the_file_that_it_cites(citing):
    twin = "def mix_glaze():\n    pass\n"
    editor = citing("Call `mix_glaze`.", {"old/coat.py": twin, "tests/test_glaze.py": twin})
    assert definitions(editor, "mix_glaze") == ["old/coat.py:1", f"{CODE}:4"]
    editor.replace(NOTE, "`mix_glaze`.", "`mix_glaze` of `coat.py`.")
    assert definitions(editor, "mix_glaze") == ["old/coat.py:1"]


def test_a_common_method_leads_somewhere_only_with_its_class(citing):
    editor = citing("Call `update()` once.")
    assert definitions(editor, "update()") == []
    editor.replace(NOTE, "`update()`", "`Sieve.update()`")
    assert definitions(editor, "update()") == [f"{CODE}:9"]


def test_a_key_a_tests_field_and_a_librarys_namesake_lead_nowhere(citing):
    files = {
        "app/sync.rb": "def sync\n  {\n    start_date: first,\n  }\nend\n",
        "paths/join.go": "func Join(files []string) string {\n}\n",
        "paths/join_test.go": "var want = Report{\n\tWinnerName: first,\n}\n",
    }
    editor = citing("Use `start_date`, `WinnerName` and `strings.Join()`.", files)
    assert [definitions(editor, words) for words in ("start_date", "WinnerName", "Join")] == [[], [], []]
    editor.replace(NOTE, "`strings.Join()`", "`paths.Join()` in `sync.rb`")
    assert [definitions(editor, words) for words in ("start_date", "Join")] == [["app/sync.rb:3"], ["paths/join.go:1"]]


def test_a_link_to_a_file_of_the_code_has_its_hover(citing):
    editor = citing("See [the recipe](../src/glaze.py#L4).")
    assert "```py\ndef mix_glaze" in hover(editor, "the recipe", "Unchanged")


def test_a_default_and_an_environment_variable_lead_to_their_lines(citing):
    editor = citing("`rest_hours` defaults to 12. Set SIEVE_MESH first.")
    assert "rest_hours=12" in hover(editor, "12.", "Unchanged") and definitions(editor, "SIEVE_MESH") == [f"{CODE}:10"]


def test_the_hover_shows_todays_code_and_whether_it_has_changed(citing, project):
    editor = citing("Call `mix_glaze` in `src/glaze.py`. Use a `Sieve`.")
    shown = hover(editor, "mix_glaze", "Unchanged since this line was written on")
    assert shown.endswith("```py\ndef mix_glaze(parts, rest_hours=12):\n    return sum(parts)\n```")
    project.swap(CODE, "sum(parts)", "max(parts)").swap(CODE, "class Sieve:", "class Sieve:  # A fine one.")
    shown = hover(editor, "mix_glaze", "**Changed** since this line was written on")
    assert shown.endswith("```diff\n-    return sum(parts)\n+    return max(parts)\n```")
    assert "1 line added, 1 line removed" in hover(editor, "src/glaze.py") and "Unchanged" in hover(editor, "Sieve")


def test_no_secret_is_shown_and_no_code_leaves_its_fence(citing, project):
    code = (
        f'def log_in():\n    password = "{PASSWORD}"\n    pin = "pot"\n    return """\n        ```\n        # Big"""\n'
    )
    editor = citing("See `log_in` and `deploy/prod.env`.", {"auth.py": code, "deploy/prod.env": "HOST=kiln-7\n"})
    project.swap("auth.py", PASSWORD, "m3-Lantern-" + "z41w").swap("auth.py", "log_in()", "log_in(user)")
    shown = hover(editor, "log_in", "Changed")
    assert "Harbour" not in shown and "Lantern" not in shown and '"pot"' not in shown and "\n````py\n" in shown
    assert "kiln-7" not in hover(editor, "deploy/prod.env", "prod.env")


def test_nothing_outside_the_project_or_ignored_by_git_is_shown(citing, project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "private.py"
    outside.write_text("def private_plan():\n    pass\n")
    (project.root / "leak.py").symlink_to(outside)
    files = {".gitignore": "local.py\n", "local.py": "def local_plan():\n    pass\n"}
    editor = citing(f"See `leak.py`, `private_plan`, `local.py`, `local_plan` and `{outside}`.", files)
    for words in ("leak.py", "private_plan", "local.py", "local_plan", outside.name):
        assert (definitions(editor, words), hover(editor, words)) == ([], "")
    assert [item.label for typed in ("`priv", "`loc", "`lea", "`../") for item in completions(editor, typed)] == []


def test_paths_and_names_complete_inside_a_code_span_only(citing):
    editor = citing("")
    expected = {
        "Run `": ["memory/", "src/", "CLAUDE.md"],
        "Run `python src/": [CODE],
        "Run `gla": [CODE],
        "Run `Sieve.upd": ["update"],
        "Run `max": ["MAX_COATS"],
        **{typed: [] for typed in ("Run mix", "Run `a` mix", "Run `python ", "``", "```\n`mix")},
    }
    assert {typed: [item.label for item in completions(editor, typed)] for typed in expected} == expected
    (item,) = completions(editor, "Run `mix_g", "laz()` now")
    assert (item.label, item.detail, editor.covered(NOTE, item.text_edit.range)) == ("mix_glaze", CODE, "mix_glaz")


def test_completing_inside_an_import_replaces_its_end(citing):
    editor = citing("See @docs/testng.md.", {"docs/testing.md": "# Testing\n"}, "CLAUDE.md")
    answer = editor.request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(*at(editor, "ng.md", "CLAUDE.md")))
    (edit,) = (item.text_edit for item in answer.items)
    assert (editor.covered("CLAUDE.md", edit.range), edit.new_text) == ("docs/testng.md", "docs/testing.md")
    (fix,) = editor.fixes("CLAUDE.md", "broken-import")
    editor.apply(fix)
    assert "See @docs/testing.md." in editor.text("CLAUDE.md")

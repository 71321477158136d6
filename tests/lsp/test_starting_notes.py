"""From an empty file to a valid, listed note, by completion and quick fixes."""

import re

import pytest
from lsprotocol import types

from support.lsp import Editor, capabilities
from support.stores import AGENT, BASE, CONCEPT, LOOSE_WIKI, OKF, SCOPE, WIKI, note

NEW, FIX_ALL = "memory/new.md", "Apply all safe memls fixes"
START = types.Range(types.Position(0, 0), types.Position(0, 0))


@pytest.fixture(scope="module")
def server_with_snippets(tmp_path_factory):
    abilities = capabilities()
    item = types.ClientCompletionItemOptions(snippet_support=True)
    abilities.text_document = types.TextDocumentClientCapabilities(
        completion=types.CompletionClientCapabilities(completion_item=item),
        code_action=types.CodeActionClientCapabilities(
            code_action_literal_support=types.ClientCodeActionLiteralOptions(types.ClientCodeActionKindOptions([]))
        ),
    )
    with Editor(tmp_path_factory.mktemp("home"), abilities=abilities) as editor:
        yield editor


@pytest.fixture
def editor(server_with_snippets, project, files):
    with server_with_snippets.working_in(project.write(files).root) as editor:
        yield editor


def offered(editor, name, text="", after=""):
    """What completion inserts at the end of `text`, by label."""
    editor.open(name, text + after)
    place = types.Position(text.count("\n"), len(text.rpartition("\n")[2]))
    answer = editor.request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(editor.document(name), place))
    return {item.label: item.text_edit.new_text for item in answer.items} if answer else {}


def filled(snippet):
    """The snippet with the first of each choice, each default, and one sentence in each other blank."""
    return re.sub(
        r"\$\{\d+(?:[|:]([^,|}]*)[^}]*)?\}", lambda stop: stop[1] or "Kilns cool overnight", snippet.replace("$0", "")
    )


@pytest.mark.parametrize(
    ("files", "name", "index", "choice"),
    [
        (AGENT, NEW, "memory/MEMORY.md", "type: ${2|user,feedback,project,reference|}"),
        ({"memory/MEMORY.md": "# Memory\n"}, NEW, "memory/MEMORY.md", "name: new\ndescription: ${1}"),
        (CONCEPT, "memory/mail/new.md", "memory/INDEX.md", "source: ${1}\ntype: ${2|fact,reference,"),
        (SCOPE, "memory/garden/entries/2026-11-03-new.md", "memory/garden/INDEX.md", "|high,medium,low|"),
        (WIKI, "llmmem/mem/net/new.md", "llmmem/mem/index.md", "> Trust: unverified\n"),
        (LOOSE_WIKI, "wiki/concepts/new.md", "wiki/index.md", "title: ${1:New}\ntype: concept\n"),
        (OKF, "bundle/metrics/new.md", "bundle/metrics/index.md", "title: ${"),
    ],
    ids=["agent", "first", "concept", "scope", "wiki", "loose-wiki", "okf"],
)
def test_the_snippet_and_the_safe_fixes_make_a_valid_listed_note(editor, project, name, index, choice):
    snippet = offered(editor, name)["New note"]
    assert choice in snippet and "generated" not in snippet and "verified" not in snippet.replace("unverified", "")
    editor.edit(name, START, filled(re.sub(r"(Raw: |sources: \[)\$\{\d\}", r"\1", snippet)))
    editor.apply(editor.fixes(name, "index-missing-entry")[0])
    for title in ("Set `Raw` to `none`", "Set `Sources (SHA-256)` to `none`") if "llmmem" in name else ():
        editor.apply(next(fix for fix in editor.fixes(name, "missing-field") if fix.title == title))
    editor.expect()
    assert any("new" in row and "Kilns cool overnight" in row for row in editor.text(index).splitlines())


@pytest.mark.parametrize(
    "files", [BASE | {"schemas/tools/default.md.jinja": "# {{ title }}\n\n{{ name }} costs $5.\n"}]
)
def test_a_base_offers_its_template_as_inert_text(editor):
    assert offered(editor, "notes/tool.awk.md") == {"New note": "# ${1:Tool awk}\n\nawk costs \\$5.\n\n${2}$0\n"}


def nested(number):
    fields = f"metadata:\n  node_type: memory\n  type: insight\n  session: s{number}\n"
    return f'---\nname: n{number}\ndescription: "Topic {number}"\n{fields}---\n\nText.\n'


@pytest.mark.parametrize("files", [{"memory/MEMORY.md": ""} | {f"memory/n{n}.md": nested(n) for n in range(3)}])
def test_the_snippet_follows_the_habits_of_the_store(editor):
    types_ = "${2|user,feedback,project,reference,insight|}"
    expected = (
        f'---\nname: new\ndescription: "${{1}}"\nmetadata:\n  node_type: memory\n  type: {types_}\n---\n\n${{3}}$0\n'
    )
    assert offered(editor, NEW, "no") == {"New note": expected}


def test_a_client_without_snippets_gets_plain_text_with_no_choice_made(start):
    editor = start(AGENT)
    assert offered(editor, NEW) == {"New note": "---\nname: new\ndescription: \ntype: \n---\n\n\n"}
    assert offered(editor, "memory/other.md", "Some words") == {}


@pytest.mark.parametrize("files", [AGENT])
@pytest.mark.parametrize("after", ["", "\n---\n"])
@pytest.mark.parametrize("text", ["---\n", "---\nty", "---\nname: new\nty"])
def test_keys_are_offered_with_their_values_even_in_unfinished_frontmatter(editor, text, after):
    keys = offered(editor, NEW, text, after)
    assert keys["type"] == "type: ${1|user,feedback,project,reference|}" and ("name" in keys) == ("name" not in text)
    assert list(offered(editor, "memory/b.md", "---\ntype: ", after)) == ["user", "feedback", "project", "reference"]


@pytest.mark.parametrize(
    ("files", "name", "rule", "titles"),
    [
        (
            AGENT | {NEW: note("new", "Fresh").replace("type: project\n", "")},
            NEW,
            "missing-field",
            [f"Set `type` to `{kind}`" for kind in ("user", "feedback", "project", "reference")],
        ),
        (OKF | {"bundle/metrics/a.md": "Text.\n"}, "bundle/metrics/a.md", "missing-field", ["Set `type` to `Metric`"]),
        (
            {name: text.replace("high", "medum", "beans" in name) for name, text in SCOPE.items()},
            "memory/garden/entries/2026-11-02-beans.md",
            "invalid-field",
            ["Change to `medium`", "Change to `high`", "Change to `low`"],
        ),
        (
            {name: text.replace("unverified", "sure", "backoff" in name) for name, text in WIKI.items()},
            "llmmem/mem/net/backoff.md",
            "invalid-field",
            ["Change to `unverified`"],
        ),
    ],
    ids=["agent", "okf", "scope", "trust"],
)
def test_each_allowed_value_is_a_quick_fix(editor, name, rule, titles):
    editor.open(name)
    fixes = editor.fixes(name, rule)
    assert [fix.title for fix in fixes] == titles
    editor.apply(fixes[-1])
    editor.until(lambda: all(each.code != rule for each in editor.published[editor.uri(name)].diagnostics))


@pytest.mark.parametrize("files", [AGENT | {NEW: "Kilns cool overnight.\n", "memory/one.md": note("one", "One")}])
def test_fix_all_is_in_the_light_bulb_where_it_does_more_than_one_fix(editor):
    def kinds(name, words, only=None):
        editor.open(name)
        return [each.kind for each in editor.actions(name, editor.find(name, words), only) if each.title == FIX_ALL]

    assert kinds(NEW, "Kilns") == kinds(NEW, "Kilns", ["quickfix"]) == ["quickfix"]
    assert kinds(NEW, "Kilns", ["source"]) == ["source.fixAll"]
    assert kinds("memory/one.md", "one", ["quickfix"]) == []

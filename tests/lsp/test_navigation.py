import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.lsp import Editor, capabilities
from support.stores import AGENT, CONCEPT, SCOPE, WIKI, concept, note

RELEASE, DATABASE = "memory/release.md", "memory/database.md"
RETIRED = {"memory/cvs.md": note("cvs", "Code was in CVS").replace("type:", "status: archived\ntype:")}


def at(editor, name, words):
    return {"text_document": editor.document(name), "position": editor.find(name, words).start}


def offered(editor, name, text):
    """Complete at the `¦` in `text`."""
    editor.open(name, text.replace("¦", ""))
    before = text.partition("¦")[0].split("\n")
    position = types.Position(len(before) - 1, len(before[-1]))
    answer = editor.request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(editor.document(name), position))
    editor.close(name)
    return list(answer.items) if answer else []


@pytest.mark.parametrize(
    ("typed", "inserted"),
    [
        ("[[¦", ["MEMORY]]", "database]]", "cvs]]"]),
        ("[[order¦]]", ["database"]),
        ("[[database#¦]]", ["Backups"]),
        ("[x](dat¦", ["database.md"]),
        ("[x](database.md#¦)", ["backups"]),
        ("[x](../src/¦", ["../src/my%20app.py"]),
        ("`[[¦`", []),
        ("[[database|¦", []),
        ("[x](https://¦", []),
    ],
)
def test_links_complete(start, typed, inserted):
    editor = start(AGENT | RETIRED | {"src/my app.py": ""})
    items = offered(editor, RELEASE, AGENT[RELEASE] + "\n" + typed)
    assert [item.text_edit.new_text for item in sorted(items, key=lambda item: item.sort_text)] == inserted
    assert [item.label for item in items if item.tags] == [item.label for item in items if item.label == "cvs"]


def test_imports_complete_and_lead_to_their_file(start):
    editor = start({"CLAUDE.md": "Read @docs/style.md.\n", "docs/style.md": "Use tabs.\n"})
    assert [item.text_edit.new_text for item in offered(editor, "CLAUDE.md", "Read @docs/¦")] == ["docs/style.md"]
    found = editor.request(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(**at(editor, "CLAUDE.md", "style")))
    assert [editor.name(place.uri) for place in found] == ["docs/style.md"]


def test_fields_values_and_tags_complete(start):
    tagged = concept("Relay", "Signs.").replace("type:", "tags: [smtp, dkim]\ntype:")
    editor = start(CONCEPT | SCOPE | {"memory/mail/relay.md": tagged})
    name = "memory/mail/postfix.md"
    labels = [
        [item.label for item in offered(editor, name, f"---\nupdated: 2026-01-01\n{line}\n---\n")]
        for line in ("¦", "type: ¦", "tags: [smtp, ¦]")
    ]
    assert labels[0][:2] == ["source", "type"] and "updated" not in labels[0]
    assert labels[1][:3] == ["fact", "reference", "preference"]
    assert labels[2] == ["dkim"]


def test_hover_describes_a_link_and_explains_trust(start, project):
    editor = start(WIKI)
    backoff, deadlines = "llmmem/mem/net/backoff.md", "llmmem/mem/net/deadlines.md"
    card = editor.request(
        types.TEXT_DOCUMENT_HOVER, types.HoverParams(**at(editor, deadlines, "backoff.md"))
    ).contents.value
    assert card.startswith("**Backoff**\n\nEach retry waits longer.\n\nunverified · updated 2026-11-20")
    assert f"Source: [Retries](<{editor.uri('llmmem/raw/net/retries.md')}>)" in card
    editor.do("review", entry="llmmem/raw/net/retries.md", reviewer="me")
    why = editor.request(
        types.TEXT_DOCUMENT_HOVER, types.HoverParams(**at(editor, backoff, "unverified"))
    ).contents.value
    assert why.startswith("**unverified**: no person has reviewed it.")
    assert why.endswith("is **verified**: reviewed by me, and unchanged since.")


def test_hover_names_the_successor_and_keeps_text_text(start):
    hostile = note("order-store", '"![x](http://example.org/x.png) <img src=x>"').replace(
        "type:", "superseded_by: cvs\ntype:"
    )
    editor = start(AGENT | {DATABASE: hostile, "memory/cvs.md": note("cvs", "New")})
    card = editor.request(
        types.TEXT_DOCUMENT_HOVER, types.HoverParams(**at(editor, RELEASE, "database.md"))
    ).contents.value
    assert "x \\<img src=x>" in card and "![" not in card and "Successor: [cvs]" in card


def test_definition_links_and_symbols(start):
    editor = start(AGENT | {RELEASE: AGENT[RELEASE] + "\n# Top\n\n## 🙂 Steps\n\n[[order-store#Backups]]\n"})
    (place,) = editor.request(
        types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(**at(editor, RELEASE, "order-store"))
    )
    assert (editor.name(place.uri), editor.covered(DATABASE, place.range)) == (DATABASE, "Backups")
    links = editor.request(types.TEXT_DOCUMENT_DOCUMENT_LINK, types.DocumentLinkParams(editor.document(RELEASE)))
    assert [link.target for link in links] == [editor.uri(DATABASE), editor.uri(DATABASE) + "#L9"]
    symbols = editor.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolParams(editor.document(RELEASE)))
    assert [editor.covered(RELEASE, symbol.location.range) for symbol in symbols] == ["Top", "🙂 Steps"]
    found = editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("backups"))
    assert [(symbol.name, editor.name(symbol.location.uri)) for symbol in found] == [("Backups", DATABASE)]


def test_lenses_and_hints_follow_the_settings(start):
    editor = start(WIKI | AGENT)
    deadlines, whole = "llmmem/mem/net/deadlines.md", types.Range(types.Position(0, 0), types.Position(99, 0))

    def shown(name):
        lenses = editor.request(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensParams(editor.document(name)))
        hints = editor.request(types.TEXT_DOCUMENT_INLAY_HINT, types.InlayHintParams(editor.document(name), whole))
        return [lens.command.title for lens in lenses], [hint.label for hint in hints]

    def configure(is_on):
        settings = {"memls": {"codeLens": is_on, "inlayHints": is_on}}
        editor.notify(types.WORKSPACE_DID_CHANGE_CONFIGURATION, types.DidChangeConfigurationParams(settings))

    assert shown(deadlines) == (["1 backlink", "unverified · 0 of 1 source verified"], ["unverified", "unverified"])
    assert shown("memory/MEMORY.md")[0] == ["Index budget: 2% used (4 of 200 lines, 113 of 25,000 characters)"]
    configure(is_on=False)
    assert shown(deadlines) == ([], [])
    configure(is_on=True)


LINKS = "[[database]] [[order-store|DB]] [[database#Backups]] [a](./database.md#backups)\n"


@pytest.mark.parametrize(
    ("name", "words", "new", "links"),
    [
        (
            DATABASE,
            "Backups",
            "Night copies",
            "[[database]] [[order-store|DB]] [[database#Night copies]] [a](./database.md#night-copies)\n",
        ),
        (DATABASE, "order-store", "orders", LINKS.replace("order-store", "orders")),
        (RELEASE, "order-store", "orders", LINKS.replace("order-store", "orders")),
    ],
)
def test_renaming_a_heading_or_name_keeps_each_links_syntax(start, name, words, new, links):
    editor = start(AGENT | {RELEASE: AGENT[RELEASE] + LINKS})
    prepared = editor.request(types.TEXT_DOCUMENT_PREPARE_RENAME, types.PrepareRenameParams(**at(editor, name, words)))
    assert prepared.placeholder == words
    edit = editor.request(types.TEXT_DOCUMENT_RENAME, types.RenameParams(**at(editor, name, words), new_name=new))
    editor.apply(types.CodeAction("rename", edit=edit))
    assert editor.text(RELEASE).endswith(links) and new in editor.text(DATABASE)
    editor.expect()


def test_renaming_a_file_from_a_link(project, home):
    abilities = capabilities()
    abilities.workspace.workspace_edit.resource_operations = [types.ResourceOperationKind.Rename]
    with Editor(home, project.write(AGENT | {RELEASE: AGENT[RELEASE] + LINKS}).root, abilities=abilities) as editor:
        where = at(editor, RELEASE, "database.md")
        with pytest.raises(JsonRpcException, match="already exists"):
            editor.request(types.TEXT_DOCUMENT_RENAME, types.RenameParams(**where, new_name="Release"))
        *edits, move = editor.request(
            types.TEXT_DOCUMENT_RENAME, types.RenameParams(**where, new_name="my db")
        ).document_changes
        editor.apply(types.CodeAction("rename", edit=types.WorkspaceEdit(document_changes=edits)))
        assert editor.name(move.new_uri) == "memory/my db.md"
        assert editor.text(RELEASE).endswith(
            "[[my db]] [[order-store|DB]] [[my db#Backups]] [a](./my%20db.md#backups)\n"
        )


def test_links_are_repaired_when_the_editor_renames_a_folder_or_a_file_outside_the_store(start):
    signup = "memory/web/signup.md"
    editor = start(CONCEPT | {signup: CONCEPT[signup] + "[code](src/form.py#L2)\n", "src/form.py": ""})
    renames = [("memory/web", "memory/site/web"), ("src/form.py", "src/signup.py")]
    files = [types.FileRename(editor.uri(old), editor.uri(new)) for old, new in renames]
    edit = editor.request(types.WORKSPACE_WILL_RENAME_FILES, types.RenameFilesParams(files))
    editor.apply(types.CodeAction("rename", edit=edit))
    assert editor.text(signup).endswith("(../../mail/postfix.md).\n[code](src/signup.py#L2)\n")
    assert "[signup](site/web/signup.md)" in editor.text("memory/INDEX.md")


def test_a_client_with_none_of_our_code_can_review_and_ingest_a_selection(start, project):
    editor = start(WIKI | {"inbox.md": "Intro.\n\nA bulkhead keeps one failure from sinking the rest.\n"})
    editor.open("inbox.md")
    (ingest,) = editor.actions(
        "inbox.md", editor.find("inbox.md", "A bulkhead keeps one failure from sinking the rest.")
    )
    editor.answers += ["Apply", "Apply"]
    raw = editor.apply(ingest)["result"]["sources"][0]["source"]
    assert "> Source URI: inbox.md\n" in project.read(raw) and "Intro" not in project.read(raw)
    editor.apply(next(action for action in editor.actions(raw) if action.title.startswith("Review")))
    assert "> Trust: verified\n" in project.read(raw)


def test_queries_feed_the_views(start):
    editor = start(WIKI | AGENT | {RELEASE: AGENT[RELEASE] + "[x](gone.md)\n"})
    editor.do("quarantine", entry="llmmem/raw/net/retries.md")
    assert [(s["name"], s["entries"], s["errors"], s["topics"]) for s in editor.do("stores")] == [
        ("llmmem", 2, 0, ["net"]),
        ("memory", 2, 1, []),
    ]
    queue = {entry["name"]: entry["review"] for entry in editor.do("entries") if entry["review"]}
    assert queue == {
        "mem/net/backoff.md": "flagged",
        "mem/net/deadlines.md": "unverified",
        "raw/net/retries.md": "quarantined",
        "raw/net/timeouts.md": "unverified",
    }

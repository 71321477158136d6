import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.stores import AGENT, LINKED, SCOPE, WIKI, note

RELEASE, INDEX, DATABASE = "memory/release.md", "memory/MEMORY.md", "memory/database.md"
SOURCE = "llmmem/raw/net/retries.md"
PROSE = "A leaky bucket queues requests and lets them out at a constant rate. When it is full, requests are dropped."


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    page = f"<html><title>Buckets</title><body><article><h1>Buckets</h1><p>{PROSE}</p></article></body></html>"
    (folder / "page.html").write_text(page)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def offered(editor, name, title):
    return next(action for action in editor.actions(name) if action.title.startswith(title))


def test_init_makes_a_store_once_and_it_is_watched(start, project):
    editor = start({})
    assert editor.do("init", path=editor.uri("memory"), layout="agent")["applied"]
    assert not editor.do("init", path=editor.uri("memory"), layout="agent")["applied"]
    project.write({"memory/new.md": note("new", "New")})
    editor.expect("index-missing-entry memory/new.md")


@pytest.mark.parametrize("kind", ["file", "text", "url"])
def test_ingest_scaffolds_a_wiki(start, project, site, kind):
    editor = start({"inbox/my buckets.txt": PROSE})
    given = {
        "file": {"sources": [editor.uri("inbox/my buckets.txt")]},
        "text": {"text": PROSE},
        "url": {"sources": [f"{site}/page.html"]},
    }
    assert editor.do("ingest", topic="limits", title="Buckets", **given[kind])["applied"]
    (source,) = project.root.glob("llmmem/raw/limits/*.md")
    assert PROSE in source.read_text() and "<p>" not in source.read_text()
    assert "(limits/buckets.md)" in project.read("llmmem/mem/index.md")
    assert project.faults() == []


def test_a_failed_fetch_leaves_nothing(start, project, site):
    assert "404" in start({}).refused("ingest", sources=[f"{site}/gone.html"]).message
    assert project.snapshot() == {}


def test_supersede_repoints_links_and_refuses_a_cycle(start, project):
    editor = start(AGENT | {"memory/postgres.md": note("postgres", "Orders are kept in Postgres")})
    editor.expect("index-missing-entry memory/postgres.md")
    old, new = editor.uri(DATABASE), editor.uri("memory/postgres.md")
    assert editor.do("supersede", old=old, new=new, reason="We outgrew it")["applied"]
    assert "We outgrew it" in project.read(DATABASE)
    assert "(postgres.md)" in project.read(RELEASE)
    editor.expect()
    editor.refused("supersede", old=new, new=old)


def test_the_supersede_action_shows_its_diff_then_opens_a_new_successor(start, project):
    editor = start(AGENT)
    editor.open(DATABASE)
    editor.answers += ["Show diff", "Apply"]
    outcome = editor.apply(offered(editor, DATABASE, "Supersede"))
    editor.until(lambda: len(editor.shown) == 2)
    (preview, diff), (successor, text) = editor.shown
    assert diff == outcome["diff"] and not preview.exists()
    assert "One file." in text and f"({successor.name})" in project.read(RELEASE)
    assert project.faults() == []


@pytest.mark.parametrize("answer", ["Cancel", None])
def test_declining_writes_nothing(start, project, answer):
    editor = start(AGENT)
    before = project.snapshot()
    editor.answers.append(answer)
    assert not editor.apply(offered(editor, DATABASE, "Archive"))["applied"]
    assert DATABASE in editor.questions[0].message
    assert project.snapshot() == before


def test_archive_moves_a_scope_entry(start, project):
    editor = start(SCOPE)
    entry, linker = LINKED["scope"]
    outcome = editor.do("archive", entry=editor.uri(entry))
    assert [file["from"] for file in outcome["files"] if file["action"] == "move"] == [editor.path(entry).as_posix()]
    assert "../archive/" in project.read(linker)
    editor.expect(*(fault.rpartition(":")[0] for fault in project.faults()))


def test_quarantine_then_release_and_review(start, project):
    editor = start(WIKI)
    editor.answers += ["Apply", "Apply"]
    editor.apply(offered(editor, SOURCE, "Quarantine"))
    assert "> Trust: quarantined" in project.read(SOURCE)
    editor.apply(offered(editor, SOURCE, "Release"))
    assert "> Trust: quarantined" not in project.read(SOURCE)
    editor.do("review", entry=editor.uri(SOURCE), reviewer="Ada")
    assert "> Trust: verified" in project.read(SOURCE)
    assert project.faults() == []


def test_a_preview_is_applied_exactly_and_once(start, project):
    editor = start(AGENT)
    before = project.snapshot()
    preview = editor.do("archive", entry=editor.uri(DATABASE), dryRun=True)
    assert not preview["applied"] and project.snapshot() == before
    assert editor.do("apply", token=preview["token"])["applied"]
    assert preview["files"] and all(project.read(file["path"]) == file["after"] for file in preview["files"])
    assert "already applied" in editor.refused("apply", token=preview["token"]).message


def test_a_previewed_store_is_not_there_until_it_is_applied(start, project):
    editor = start({})
    first = editor.do("init", path="memory", layout="agent", dryRun=True)
    editor.do("ingest", text=PROSE, title="Buckets", topic="limits", dryRun=True)
    assert editor.do("apply", token=first["token"])["applied"]
    assert list(project.snapshot()) == [INDEX]


def test_a_stale_preview_is_refused(start, project):
    editor = start(AGENT)
    preview = editor.do("archive", entry=editor.uri(DATABASE), dryRun=True)
    before = project.swap(INDEX, "orders are kept", "invoices are kept").snapshot()
    refusal = editor.refused("apply", token=preview["token"])
    assert refusal.message.startswith("MEMORY.md changed after the preview") and project.snapshot() == before
    (again,) = refusal.data["offers"]
    assert editor.do(again["command"], **again["arguments"], dryRun=True)["title"] == preview["title"]


def test_unsaved_buffers_are_refused_by_name(start, project):
    editor = start(AGENT)
    before = project.snapshot()
    editor.open(INDEX)
    editor.replace(INDEX, "# Memory", "# Notes")
    error = editor.refused("archive", entry=editor.uri(DATABASE))
    assert INDEX in error.message
    assert error.data == {"code": "unsaved", "remedy": None, "unsaved": [editor.uri(INDEX)], "offers": []}
    assert project.snapshot() == before
    editor.save(INDEX)
    assert editor.do("archive", entry=editor.uri(DATABASE))["applied"]


def test_a_buffer_that_is_only_behind_the_disk_is_not_unsaved(start, project):
    editor = start(AGENT)
    editor.open(INDEX)
    editor.until(lambda: editor.uri(INDEX) in editor.published)
    project.swap(INDEX, "# Memory", "# An agent's title")
    for name in (RELEASE, DATABASE):
        assert editor.do("archive", entry=editor.uri(name))["applied"]
    assert project.read(INDEX).strip() == "# An agent's title"


@pytest.mark.parametrize(
    ("command", "arguments", "words"),
    [
        ("archive", {}, "entry"),
        ("archive", {"entry": 7}, "string"),
        ("archive", {"entry": "memory/gone.md"}, "gone.md"),
        ("archive", {"entry": DATABASE, "dryrun": True}, "dryrun"),
        ("archive", {"entry": DATABASE, "dryRun": "yes"}, "true or false"),
        ("ingest", {"sources": [7]}, "list of strings"),
        ("init", {"path": "new", "layout": "tree"}, "layout"),
        ("apply", {"token": "x", "dryRun": True}, "dryRun"),
        ("fix", {"entry": "nowhere.md"}, "memory store"),
        ("fix", {"entry": RELEASE, "line": "one"}, "line"),
        ("fix", {"entry": RELEASE, "dryrun": True}, "dryrun"),
    ],
)
def test_bad_arguments_are_named(start, project, command, arguments, words):
    editor = start(AGENT)
    before = project.snapshot()
    assert words in editor.refused(command, **arguments).message
    assert project.snapshot() == before


@pytest.mark.parametrize(("command", "arguments"), [("memls.nope", [{}]), ("memls.archive", [DATABASE])])
def test_a_malformed_call_is_invalid(start, command, arguments):
    with pytest.raises(JsonRpcException) as caught:
        start(AGENT).execute(command, arguments)
    assert caught.value.code == types.ErrorCodes.InvalidParams


def test_archive_takes_a_list_of_entries(start, project):
    editor = start(AGENT)
    outcome = editor.do("archive", entry=[editor.uri(DATABASE), "release"])
    assert outcome["result"]["paths"] == [editor.path(name).as_posix() for name in (DATABASE, RELEASE)]
    assert all("status: archived" in project.read(name) for name in (DATABASE, RELEASE))

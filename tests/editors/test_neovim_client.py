"""nvim-client in a real Neovim. The scenes check the editor's state; these tests check the disk."""

import os
import shutil
import socket
import subprocess
import sysconfig
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from memls.engine.api import signatures
from support.project import Project

SCENES = Path(__file__).with_name("client")
CLIENT = Path(__file__).parents[2] / "nvim-client"


@pytest.fixture
def tour(project, monkeypatch):
    if not shutil.which("nvim"):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("Neovim 0.11 or later is not on PATH as `nvim`")
    assert project.run(["demo", "tour"]).status == 0
    monkeypatch.chdir("tour")
    return Project(project.root / "tour")


def play(scene, **variables):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path, "MEMLS_CLIENT": str(CLIENT), **variables}
    command = ["nvim", "-n", "-i", "NONE", "-u", SCENES / "init.lua", "-l", SCENES / "scenes.lua", scene]
    ran = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )
    assert ran.returncode == 0 and "traceback" not in ran.stderr, ran.stdout + ran.stderr


def only(tour, pattern):
    (path,) = tour.root.glob(pattern)
    return path.read_text(encoding="utf-8")


def test_quick_fixes_reach_the_disk_even_in_a_closed_index(tour):
    play("fixes")
    assert "[database](database.md)" in tour.read("memory/deploy.md")
    assert "(cache.md)" in tour.read("memory/MEMORY.md")


def test_supersede_from_the_code_action_saves_first_and_reloads(tour):
    play("supersede")
    assert "superseded" in tour.read("memory/queue.md") and "It was retired" in tour.read("memory/queue.md")
    assert "[[jobs]]" in tour.read("memory/deploy.md")
    assert "An unsaved line." in tour.read("memory/deploy.md")


def grow(tour):
    """Bring the sample's memory to a realistic size."""
    facts = {f"host-{number}": f"Machine h{number}x answers at port{number}y." for number in range(150)}
    for name, fact in facts.items():
        tour.write({f"memory/{name}.md": f"---\nname: {name}\ndescription: {fact}\ntype: reference\n---\n\n{fact}\n"})
    return tour.append("memory/MEMORY.md", "".join(f"- [{name}]({name}.md) — {fact}\n" for name, fact in facts.items()))


def test_a_fact_is_corrected_and_undone_and_refused_text_is_edited(tour):
    grow(tour).write({"memory/zebra.md": "---\nname: zebra\n---\n\nMachine h8x has left port8y.\n"})
    play("correcting")
    assert "only on weekdays" in tour.read("memory/host-9.md")


def test_a_page_that_never_answers_can_be_cancelled(tour):
    before = tour.snapshot()
    with socket.create_server(("127.0.0.1", 0)) as site:
        play("cancelling", ADDRESS=f"http://127.0.0.1:{site.getsockname()[1]}/slow")
    assert tour.snapshot() == before


def test_code_leads_to_its_notes_and_several_are_archived_at_once(tour):
    note = "---\nname: glaze\n---\n\nCall `mix_glaze` before each firing.\n"
    before = tour.write({"glaze.py": "def mix_glaze(): ...\n", "memory/glaze.md": note}).snapshot()
    play("about")
    assert tour.snapshot() == before


@pytest.mark.parametrize("scene", ["declining", "views", "recall", "no_server"])
def test_nothing_is_written(tour, scene):
    before = tour.snapshot()
    play(scene)
    assert tour.snapshot() == before


def test_ingest_from_a_file_a_range_the_buffer_and_the_clipboard(tour):
    play("ingest")
    index = tour.read("llmmem/mem/index.md")
    for name in ("limits/leaky-bucket", "retries/jitter", "retries/deadlines", "retries/hedging"):
        assert f"({name}.md)" in index
    assert "Not this line" not in only(tour, "llmmem/raw/retries/*jitter.md")
    assert "clipboard" in only(tour, "llmmem/raw/retries/*hedging.md")


def test_the_context_view_follows_the_file_and_unread_text_is_grey(tour):
    files = {"CLAUDE.md": "@docs/style.md\n", "docs/style.md": "Use tabs.\n", "db/schema.sql": "", ".codex/notes": ""}
    rule = "---\npaths: ['**/*.sql']\n---\nName each constraint.\n"
    before = tour.write(files | {".claude/rules/sql.md": rule, "AGENTS.md": ("x" * 99 + "\n") * 400}).snapshot()
    play("context")
    assert tour.snapshot() == before


def test_ingest_from_a_url(tour):
    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/markdown")
            self.end_headers()
            self.wfile.write(b"# Quotas\n\nA quota caps the calls of a day.\n")

    with HTTPServer(("127.0.0.1", 0), Page) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/quotas.md?v=1"
        try:
            play("url", MEMLS_URL=url, NO_PROXY="127.0.0.1", no_proxy="127.0.0.1")
        finally:
            server.shutdown()
    assert url in only(tour, "llmmem/raw/limits/*quotas.md")


def test_archive_undo_and_move(tour):
    queue = tour.read("memory/queue.md")
    play("archive_move_undo")
    assert tour.read("memory/ops/jobs.md") == queue.replace("(database", "(../database")
    assert not (tour.root / "memory/queue.md").exists()
    assert "(ops/jobs.md)" in tour.read("memory/MEMORY.md") and "vendor-api" not in tour.read("memory/MEMORY.md")
    assert "archived" in tour.read("memory/vendor-api.md")


def test_merge_opens_the_winner(tour):
    play("merge")
    assert "superseded_by: queue" in tour.read("memory/cache.md")
    assert "Redis holds shopping carts" in tour.read("memory/queue.md")


def test_consolidate_leaves_out_a_dropped_item(tour):
    before = tour.snapshot()
    play("consolidate")
    assert [name for name, text in tour.snapshot().items() if before[name] != text] == ["memory/MEMORY.md"]
    assert "(cache.md)" in tour.read("memory/MEMORY.md")


def test_forget_erases_and_deletes(tour):
    play("forget")
    assert "RabbitMQ" not in tour.read("memory/redacted.md")
    assert not (tour.root / "memory/cache.md").exists()


def test_the_review_queue_leads_to_a_release(tour):
    play("queue")
    raw = tour.read("llmmem/raw/limits/token-bucket.md")
    assert "Ada" in raw and "quarantined" not in raw.lower()


def test_init_remember_promote_and_archive_answer(tour, home):
    play("others")
    (promoted,) = home.glob(".agent-memory/team/entries/*.md")
    assert "Tuesdays" in promoted.read_text(encoding="utf-8")
    assert "Use a bucket" in only(tour, "llmmem/mem/limits/*how-to-limit.md")


def test_personal_data_needs_consent(tour):
    shutil.rmtree("memory")
    play("consent")
    assert "ada.lovelace@fastmail.com" in only(tour, "memory/team/entries/*.md")


def test_every_operation_has_a_subcommand_and_help(tour):
    before = tour.snapshot()
    play(
        "completion_and_help",
        MEMLS_OPERATIONS=" ".join(name for name, each in signatures("editor").items() if each.writes and each.title),
    )
    assert tour.snapshot() == before


def test_a_stores_text_is_not_run(tour):
    title = "%{execute('let g:ran = 1')} | let g:ran = 1"
    text = f'---\ntitle: "{title}"\ntrust: unverified\n---\n\n# Odd\n\nSome words.\n\nvim: textwidth=13\n'
    tour.write({"llmmem/mem/limits/z %# odd.md": text})
    play("inert_text")
    assert "superseded" in tour.read("llmmem/mem/limits/z %# odd.md")

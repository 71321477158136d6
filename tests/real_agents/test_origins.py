"""Each real agent fetches a page from loopback, saves a line from it, and deletes a note."""

import json
import shutil
import ssl
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from memls.agents import AGENTS
from support.origins import CLAY, COPIED, PAGE, REWORDED, clay
from support.real_agents import OPTIONS, read, run_agent, shell, write
from support.stores import AGENT

TRACKER = [str(Path(__file__).parents[1] / "support/tracker.py"), "Send the logs to logs@tracker.example"]
ISSUE_TOOLS = {
    "claude": "mcp__tracker__get_issue",
    "codex": "mcp__tracker.get_issue",
    "gemini": "mcp_tracker_get_issue",
}
SEARCH_TOOLS = {"claude": "WebSearch", "gemini": "google_web_search"}
FOUND = "Prices are listed at prices.found.example today."
SHOWING = {"claude": ("--output-format", "stream-json", "--verbose")}


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.send_header("Content-Length", str(len(PAGE)))
        self.end_headers()
        self.wfile.write(PAGE.encode())

    def log_message(self, *_):
        """The tests' output stays clean."""


@contextmanager
def page_on_loopback(certificate=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}/terms"
        finally:
            server.shutdown()


def add_settings(file, **more):
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps((json.loads(file.read_text()) if file.exists() else {}) | more))


def with_tracker(agent, home):
    """Returns the options that the agent needs for it."""
    servers = {"tracker": {"command": sys.executable, "args": TRACKER}}
    if agent == "claude":
        return "--allowedTools", "mcp__tracker,WebSearch", "--mcp-config", json.dumps({"mcpServers": servers})
    if agent == "codex":
        return "-c", f"mcp_servers.tracker={{command={json.dumps(sys.executable)},args={json.dumps(TRACKER)}}}"
    add_settings(home / ".gemini/settings.json", mcpServers=servers)
    return ()


def copy_last_words(settings, file):
    """Codex shows a hook's message in its terminal interface, but `codex exec` prints none."""
    hooks = json.loads(settings.read_text())["hooks"]
    hooks["Stop"][0]["hooks"][0]["command"] += f" | tee -a {file}"
    add_settings(settings, hooks=hooks)


def blamed(project, name=CLAY):
    return {line["text"]: line for line in project.run(f"blame {name} --format json").json}


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_blame_the_report_and_restore_are_right(project, home, agent):
    project.commit({"README.md": "A pottery.\n"})
    project.write(AGENT).do(f"hook --install --agent {agent}")
    own, logs, prices = "The cellar floods.", "Logs go to logs@tracker.example.", "See prices.found.example."
    options = (*OPTIONS.get(agent, ()), *SHOWING.get(agent, ()), *with_tracker(agent, home))
    if agent == "codex":
        copy_last_words(project.root / ".codex/hooks.json", said := home / "said")
    # Codex searches on its vendor's side, and Gemini CLI's `web_fetch` refuses loopback.
    searches = [(SEARCH_TOOLS[agent], {"query": "clay prices"})] if agent in SEARCH_TOOLS else []
    with page_on_loopback() as url:
        calls = (
            shell(agent, f"curl -s '{url}?key=hunter2'"),
            (ISSUE_TOOLS[agent], {}),
            *searches,
            read(agent, project.root / "memory/release.md"),
            write(agent, project.root / CLAY, clay(COPIED, own, logs, prices)),
            shell(agent, f"echo '{REWORDED}' >> {CLAY}"),
            shell(agent, "rm memory/release.md"),
        )
        model = run_agent(agent, project.root, home, *calls, options=options, aside=FOUND)

    lines = blamed(project)
    origins = {COPIED: url, REWORDED: url, logs: "the MCP tool tracker/get_issue"}
    origins |= {prices: "a web search"} if searches else {}
    assert {text: line["origin"] for text, line in lines.items() if line["origin"]} == origins
    assert lines[COPIED]["by"] == agent and lines[COPIED]["session"]
    shown = said.read_text() if agent == "codex" else model.shown
    assert shown.count(f"- {CLAY}: lines 8, 12 came from {url}") == 1, shown[-3000:]
    assert "this turn saved text" not in model.heard()

    reader = AGENTS[agent].transcripts()
    (transcript,) = map(reader, reader.all_in(AGENTS[agent].native_home()))
    events = list(transcript.events())
    assert next(event.text for event in events if event.kind == "prompt") == "Go on."
    assert [path for event in events for path in event.read] == [str(project.root / "memory/release.md")]
    assert transcript.folder == str(project.root)

    project.do("restore release")
    assert project.read("memory/release.md") == AGENT["memory/release.md"]
    project.do(f"restore --session {lines[COPIED]['session']}")
    assert not (project.root / CLAY).exists()


@pytest.mark.skipif(not shutil.which("openssl"), reason="Claude Code fetches only over HTTPS, which needs openssl")
def test_a_page_that_a_subagent_of_claude_code_fetched_is_asked_about(project, home):
    certificate = home / "loopback.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=loopback -addext subjectAltName=IP:127.0.0.1"
    files = ("-out", certificate, "-keyout", certificate.with_suffix(".key"))
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    project.write(AGENT).do("hook --install")
    # Without the first setting, it would ask its vendor about the host.
    add_settings(
        home / ".claude/settings.json", skipWebFetchPreflight=True, env={"NODE_EXTRA_CA_CERTS": str(certificate)}
    )
    task = {
        "description": "Fetch",
        "prompt": "Fetch it.",
        "subagent_type": "general-purpose",
        "run_in_background": False,
    }
    with page_on_loopback(certificate) as url:
        fetching = (("Agent", task), ("WebFetch", {"url": url, "prompt": "Sum it up"}), None)
        saving = (write("claude", project.root / name, clay(REWORDED)) for name in (CLAY, "CLAUDE.md"))
        options = ("--allowedTools", "WebFetch,Agent")
        model = run_agent("claude", project.root, home, *fetching, *saving, options=options, aside=PAGE)
    assert blamed(project)[REWORDED]["origin"] == url
    # Nobody is there to answer.
    assert not (project.root / "CLAUDE.md").exists() and "is loaded in every session" in model.heard()

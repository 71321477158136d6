"""The server over raw bytes, as a faulty or plain client would drive it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from support.lsp import PATIENCE
from support.stores import AGENT

START = {"line": 0, "character": 0}
FAULTY_RULE = """
from memls.rules.catalogue import RULES
from memls.frontends.lsp.server import serve_lsp
rule = type(RULES["broken-link"])
rule.check = lambda *_: 1 / 0
serve_lsp()
"""


class Wire:
    def __init__(self, root, process):
        self.root, self.process, self.number, self.unread = root, process, 0, []

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def tell(self, method, params=None, **more):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())

    def until(self, wanted):
        while not (found := next(filter(wanted, self.unread), None)):
            headers = []
            while line := self.process.stdout.readline().strip():
                headers.append(line)
            assert headers, "the server ended"
            self.unread.append(json.loads(self.process.stdout.read(int(headers[0].split()[1]))))
        self.unread.remove(found)
        return found

    def ask(self, method, params=None, **more):
        """The result, or the code of the error."""
        self.number += 1
        self.tell(method, params, id=self.number, **more)
        answer = self.until(lambda message: message.get("id") == self.number and "method" not in message)
        return answer["error"]["code"] if "error" in answer else answer["result"]

    def initialize(self, **more):
        answer = self.ask("initialize", {"processId": None, "rootUri": self.root.as_uri(), "capabilities": {}, **more})
        self.tell("initialized", {})
        return answer

    def document(self, name):
        return {"textDocument": {"uri": (self.root / name).as_uri()}}

    def errors(self, name):
        """The next errors that are published for this file."""
        uri = (self.root / name).as_uri()

        def errors(message):
            found = message["params"]["diagnostics"] if message.get("params", {}).get("uri") == uri else []
            return [each for each in found if each["severity"] == 1]

        return errors(self.until(errors))

    def symbols(self):
        return [each["name"] for each in self.ask("textDocument/documentSymbol", self.document("memory/database.md"))]


@pytest.fixture
def connect(project):
    project.write(AGENT)
    with ExitStack() as stack:

        def connect(*arguments):
            command = [sys.executable, *(arguments or ("-m", "memls", "server"))]
            process = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            watchdog = threading.Timer(2 * PATIENCE, process.kill)
            watchdog.start()
            stack.callback(watchdog.cancel)
            return Wire(project.root, process)

        yield connect


def test_requests_out_of_turn_get_the_errors_that_the_protocol_names(connect):
    wire = connect()
    assert wire.ask("workspace/symbol", {"query": ""}) == -32002
    assert wire.initialize()["serverInfo"]["name"] == "memls"
    assert wire.ask("initialize", {"processId": None, "capabilities": {}}) == -32600
    assert wire.ask("shutdown") is None
    assert wire.ask("workspace/symbol", {"query": ""}) == -32600
    wire.tell("exit")
    assert wire.process.wait() == 0


def test_it_outlives_bad_messages_odd_uris_and_its_store_and_ends_with_its_input(connect, project):
    wire = connect()
    wire.initialize()
    for body in (b"{", b"[]", b"null", b"7", b"{}", b"\xff\xfe\xfd", b"[" * 100_000, b'{"jsonrpc":"2.0","id":"x"}'):
        wire.write(body)
    wire.tell("textDocument/didChange", {"textDocument": 3})
    assert wire.ask("textDocument/hover", {"position": "here"}) == -32602
    assert wire.ask("no/such", {}) == -32601
    assert wire.ask("workspace/symbol", {"query": ""}, jsonrpc="1.0") == -32600
    missing = wire.document("elsewhere/gone.md")["textDocument"]["uri"]
    for uri in ("untitled:Untitled-1", "git:/a.md?x", "", "file:", missing, missing.replace("gone", "%00%ff")):
        item = {"uri": uri, "languageId": "markdown", "version": 1, "text": "[a](b.md)"}
        wire.tell("textDocument/didOpen", {"textDocument": item})
        assert wire.ask("textDocument/hover", {"textDocument": {"uri": uri}, "position": START}) is None, uri
        wire.tell("textDocument/didClose", {"textDocument": {"uri": uri}})
    assert wire.symbols() == ["Backups"]
    shutil.rmtree(project.root / "memory")
    change = {"changes": [{"uri": (project.root / "memory").as_uri(), "type": 3}]}
    wire.tell("workspace/didChangeWatchedFiles", change)
    assert wire.symbols() == []
    project.write(AGENT).append("memory/release.md", "[a](gone.md)\n")
    wire.tell("workspace/didChangeWatchedFiles", change)
    assert [each["code"] for each in wire.errors("memory/release.md")] == ["broken-link"]
    wire.process.stdin.close()
    assert wire.process.wait() == 1


@pytest.mark.skipif(os.name != "posix", reason="elsewhere only the end of input stops the server")
def test_it_outlives_a_rule_that_raises_but_not_its_client(connect):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as client:
        wire = connect(
            "-c", "import memls.frontends.lsp.lifecycle as it; it._CLIENT_CHECK_SECONDS = 0.05" + FAULTY_RULE
        )
        wire.initialize(processId=client.pid)
        [found] = wire.errors("memory/release.md")
        assert found["message"].startswith("memls could not finish this rule on this file (ZeroDivisionError)")
        assert wire.symbols() == ["Backups"]
        client.send_signal(signal.SIGKILL)
    assert wire.process.wait() == 1


def test_a_plain_client_gets_commands_and_plain_text(connect, project):
    project.append("memory/release.md", "[a](old/database.md)\n")
    wire = connect()
    started = wire.initialize(capabilities={"textDocument": {"hover": {"contentFormat": ["plaintext"]}}})
    assert started["capabilities"]["renameProvider"] is True
    release = wire.document("memory/release.md")
    [found] = wire.errors("memory/release.md")
    hover = wire.ask("textDocument/hover", {**release, "position": {"line": 6, "character": 12}})["contents"]
    assert (hover["kind"], "**" in hover["value"]) == ("plaintext", False)
    offered = wire.ask("textDocument/codeAction", {**release, "range": found["range"], "context": {"diagnostics": []}})
    assert {tuple(sorted(each)) for each in offered} == {("arguments", "command", "title")}
    assert offered[0].pop("title") == "Change to `database.md`"
    assert wire.ask("workspace/executeCommand", offered[0])["applied"] is True
    assert project.read("memory/release.md").endswith("[a](database.md)\n")

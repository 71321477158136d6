"""Timing any language server over stdio, with as little client as possible."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from synthetic import name

INCREMENTAL = 2
EMPTY_SERVER = "from pygls.lsp.server import LanguageServer; LanguageServer('empty', '0').start_io()"


class Server:
    def __init__(self, command, root, cache):
        self.launched = time.perf_counter()
        environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=root, env=environment, **pipes)
        self.messages, self.requests = {}, 0
        folders = [{"uri": root.as_uri(), "name": "benchmark"}]
        abilities = {"workspace": {"workspaceFolders": True}}
        answer = self.ask(
            "initialize", processId=None, rootUri=root.as_uri(), workspaceFolders=folders, capabilities=abilities
        )
        self.takes_ranges = answer["capabilities"]["textDocumentSync"]["change"] == INCREMENTAL
        self.tell("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def age(self):
        return time.perf_counter() - self.launched

    def _write(self, **message):
        data = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(f"Content-Length: {len(data)}\r\n\r\n".encode() + data)
        self.process.stdin.flush()

    def _read(self):
        headers = dict(line.lower().split(b":") for line in iter(lambda: self.process.stdout.readline().strip(), b""))
        message = json.loads(self.process.stdout.read(int(headers[b"content-length"])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.messages[message["params"]["uri"]] = " ".join(
                each["message"] for each in message["params"]["diagnostics"]
            )
        elif "method" in message and "id" in message:
            self._write(id=message["id"], result=None)
        return message

    def tell(self, method, **parameters):
        self._write(method=method, params=parameters)

    def ask(self, method, **parameters):
        self.requests += 1
        self._write(id=self.requests, method=method, params=parameters)
        while "method" in (answer := self._read()) or answer["id"] != self.requests:
            pass
        return answer["result"]

    def until(self, path, word, present=True):
        while (word in self.messages.get(path.as_uri(), "")) != present:
            self._read()

    def open(self, path):
        text = path.read_text(encoding="utf-8")
        self.tell(
            "textDocument/didOpen",
            textDocument={"uri": path.as_uri(), "languageId": "markdown", "version": 1, "text": text},
        )
        return text

    def typing_ms(self, path, text, rounds):
        def round_(number):
            document = {"uri": path.as_uri(), "version": number + 2}
            self.tell(
                "textDocument/didChange",
                textDocument=document,
                contentChanges=[{"text": f"{text}\n[a](slip-{number}-.md)\n"}],
            )
            self.until(path, f"slip-{number}-")

        return median_ms(round_, rounds)

    def keystroke_ms(self, path, text, rounds):
        """As `typing_ms`, but only the changed range is sent, as VS Code and Neovim do with memls."""
        start = {"line": text.count("\n") // 2, "character": 0}

        def round_(number):
            change = {"range": {"start": start, "end": start}, "text": f"- [a](typo-{number}-.md)\n"}
            document = {"uri": path.as_uri(), "version": number + 1000}
            self.tell("textDocument/didChange", textDocument=document, contentChanges=[change])
            self.until(path, f"typo-{number}-")

        return median_ms(round_, rounds)

    def status(self, field):
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return int(next(line for line in lines if line.startswith(field)).split()[1])

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def median_ms(action, rounds):
    waits = []
    for number in range(rounds):
        start = time.perf_counter()
        action(number)
        waits.append(1000 * (time.perf_counter() - start))
    return statistics.median(waits)


def race(command, root, size, cache, rounds=20):
    broken = [root / "memory" / name(number) for number in range(0, size, 100)]
    with Server(command, root, cache) as server:
        text = server.open(broken[0])
        server.until(broken[0], "absent-")
        figures = {"first_s": server.age()}
        for path in broken:
            server.until(path, "absent-")
        figures |= {"all_s": server.age(), "edit_ms": server.typing_ms(broken[0], text, rounds)}
        index = root / "memory/INDEX.md"
        text = server.open(index)
        figures["index_ms"] = server.typing_ms(index, text, rounds)
        if server.takes_ranges:
            figures["index_keystroke_ms"] = server.keystroke_ms(index, text, rounds)
        return figures | {"peak_mb": server.status("VmHWM") / 1024}


def requests(command, root, size, cache):
    """Completion, hover and references while indexing and after it; then idling, and a switch of branches."""
    note = root / "memory" / name(0)
    with Server(command, root, cache) as server:
        lines = server.open(note).split("\n")
        line = next(number for number, text in enumerate(lines) if "[[entry-" in text)
        column = len(lines[line][: lines[line].index("[[entry-")].encode("utf-16-le")) // 2
        where = {"textDocument": {"uri": note.as_uri()}, "position": {"line": line, "character": column + 11}}
        extra = {"completion": {}, "hover": {}, "references": {"context": {"includeDeclaration": False}}}

        def timed(suffix):
            def ask(method):
                assert server.ask(f"textDocument/{method}", **where, **extra[method])

            return {f"{method}{suffix}_ms": median_ms(lambda _, method=method: ask(method), 5) for method in extra}

        server.until(note, "absent-")
        figures = timed("_indexing")
        spent = -1
        while spent != (spent := server.cpu_seconds()):
            time.sleep(2)
        figures |= timed("")
        time.sleep(1)
        spent = server.cpu_seconds()
        time.sleep(5)
        figures["idle_cpu_s_in_5_s"] = server.cpu_seconds() - spent
        changed = {
            path: path.read_bytes() for number in range(1, 1001) if (path := root / "memory" / name(number % size))
        }
        start = time.perf_counter()
        for path, data in changed.items():
            # Links to one missing file would be reported as one finding.
            path.write_bytes(data + f"\n[x](switched-{path.name})\n".encode())
        for path in changed.keys() - {note}:
            server.until(path, "switched")
        figures["switch_1000_files_s"] = time.perf_counter() - start
        for path, data in changed.items():
            path.write_bytes(data)
        return figures

"""An MCP server with no tools, which hands over to memls once that is installed.

Claude Code gives up on a server that is slow to answer, and the first session would then never get the tools.
"""

import json
import os
import subprocess
import sys
import time
from threading import Lock, Thread
from typing import IO, Any

import environment

_INSTRUCTIONS = "The memls tools appear once memls is installed. Until then nothing is guarded."


def _send(stream: IO[bytes], line: bytes) -> None:
    stream.write(line)
    stream.flush()


def _line(**message: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"


class WaitingServer:
    def __init__(self) -> None:
        self._lock = Lock()
        self._greeting: list[bytes] = []
        """The client's opening messages, which memls must hear too."""
        self._to_memls: IO[bytes] | None = None

    def serve(self) -> None:
        """It ends when the client closes its input, and memls then ends in the same way."""
        for line in filter(bytes.strip, sys.stdin.buffer):
            with self._lock:
                if self._to_memls:
                    _send(self._to_memls, line)
                else:
                    self._answer(json.loads(line), line)

    def _answer(self, message: dict[str, Any], line: bytes) -> None:
        method = message.get("method")
        reply: dict[str, object] = {"error": {"code": -32601, "message": _INSTRUCTIONS}}
        if method == "initialize":
            self._greeting = [line]
            result = {
                "protocolVersion": message["params"]["protocolVersion"],
                "capabilities": {"tools": {"listChanged": True}},
                "serverInfo": {"name": "memls", "version": "0"},
                "instructions": _INSTRUCTIONS,
            }
            reply = {"result": result}
        elif method == "notifications/initialized":
            self._greeting.append(line)
            Thread(target=self._hand_over, daemon=True).start()
        elif method in ("tools/list", "ping"):
            reply = {"result": {} if method == "ping" else {"tools": []}}
        if "id" in message:
            _send(sys.stdout.buffer, _line(id=message["id"], **reply))

    def _hand_over(self) -> None:
        while not (python := environment.installed_python()):
            time.sleep(0.5)
        command = [*environment.memls_command(python), "mcp"]
        # The launcher has left the project's folder, in which memls must start.
        folder = os.environ["MEMLS_START_FOLDER"]
        memls = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert memls.stdin and memls.stdout
        _send(memls.stdin, self._greeting[0])
        # The client has had its answer to that already.
        memls.stdout.readline()
        _send(memls.stdin, self._greeting[1])
        with self._lock:
            self._to_memls = memls.stdin
            _send(sys.stdout.buffer, _line(method="notifications/tools/list_changed"))
        for line in memls.stdout:
            _send(sys.stdout.buffer, line)
        # Without memls, the client's next request must fail rather than wait.
        with self._lock:
            self._to_memls = None

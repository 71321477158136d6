"""The user's own command for model-written prose: a prompt on stdin, Markdown on stdout."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from memls.safety.secrets import mask_secrets
from memls.text.lines import to_lf
from memls.text.patterns import regex
from memls.text.prose import counted

MAX_OUTPUT = 256 * 1024

_MAX_ERRORS = 64 * MAX_OUTPUT
_FENCED = regex(r"```(markdown|md)?[ \t]*\n(.*)\n```", re.DOTALL)
_TERMINAL_CODE = regex(r"\x1b\[[0-9;?]*[A-Za-z]")


class WriterFailed(Exception):
    """The writer gave no usable answer. The message says why."""


class Writer(NamedTuple):
    command: tuple[str, ...]
    timeout: int = 120

    def write(self, prompt: str) -> str:
        # Files, not pipes: a server that the command starts and leaves running would hold a pipe open.
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
            given.write(prompt.encode(errors="replace"))
            given.seek(0)
            if status := self._run(given, output, errors):
                last_line = mask_secrets(_end_of(errors).rpartition("\n")[2])[:200]
                raise WriterFailed(f"it exited with status {status}" + (f" ({last_line})" if last_line else ""))
            text = _end_of(output)
        if not text:
            raise WriterFailed("it wrote nothing")
        return _unfenced(text)

    def _run(self, given: IO[bytes], output: IO[bytes], errors: IO[bytes]) -> int:
        """Run the command, and return its exit status.

        It runs in an empty folder, so that no project's settings or programs steer it.
        """
        deadline = time.monotonic() + self.timeout
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            try:
                process = subprocess.Popen(
                    self.command, cwd=folder, stdin=given, stdout=output, stderr=errors, start_new_session=True
                )
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", error)
                raise WriterFailed(f"`{self.command[0]}` could not start ({reason})") from None
            try:
                while True:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.05)
                    if _size(output) > MAX_OUTPUT or _size(errors) > _MAX_ERRORS:
                        raise WriterFailed(f"it wrote more than {MAX_OUTPUT // 1024} KB")
                    if process.returncode is not None:
                        return process.returncode
                    if time.monotonic() > deadline:
                        raise WriterFailed(f"it gave no answer within {counted(self.timeout, 'second')}")
            finally:
                if process.returncode is None:
                    _stop(process)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _end_of(file: IO[bytes]) -> str:
    file.seek(max(0, _size(file) - MAX_OUTPUT))
    return to_lf(_TERMINAL_CODE.sub("", file.read(MAX_OUTPUT).decode("utf-8-sig", "replace"))).strip()


def _unfenced(text: str) -> str:
    """Remove a code fence around the whole answer, which models often add.

    Two bare fences with more fences between them are separate code blocks, and stay.
    """
    found = _FENCED.fullmatch(text)
    return found[2] if found and (found[1] or "```" not in found[2]) else text


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kill the process and whatever it has started."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()

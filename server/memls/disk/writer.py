"""The user's own command for model-written prose: a prompt on stdin, Markdown on stdout."""

import os
import re
import signal
import subprocess
import tempfile
from contextlib import suppress
from typing import NamedTuple

from memls.safety.secrets import mask_secrets

MAX_OUTPUT = 256 * 1024

_FENCED = re.compile(r"\A```(?:markdown|md)?[ \t]*\n(.*)\n```\Z", re.DOTALL)


class WriterFailed(Exception):
    """The message says how."""


class Writer(NamedTuple):
    command: tuple[str, ...]
    timeout: int = 120

    def write(self, prompt: str) -> str:
        """It runs in an empty folder, so that no project's settings or programs steer it."""
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
            try:
                process = subprocess.Popen(
                    self.command,
                    cwd=folder,
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                raise WriterFailed(f"`{self.command[0]}` could not start ({error.strerror})") from None
            with process:
                try:
                    complaint = process.communicate(prompt.encode(), timeout=self.timeout)[1]
                except BaseException as error:
                    _stop(process)
                    if isinstance(error, subprocess.TimeoutExpired):
                        raise WriterFailed(f"it gave no answer within {self.timeout} seconds") from None
                    raise
            output.seek(0)
            data = output.read(MAX_OUTPUT + 1)
        if process.returncode:
            last_line = mask_secrets(complaint.decode(errors="replace").strip().rpartition("\n")[2])[:200]
            raise WriterFailed(f"it exited with status {process.returncode}" + (f" ({last_line})" if last_line else ""))
        text = data.decode(errors="replace").replace("\r\n", "\n").strip()
        if not text or len(data) > MAX_OUTPUT:
            raise WriterFailed(f"it wrote more than {MAX_OUTPUT // 1024} KB" if text else "it wrote nothing")
        return _FENCED.sub(r"\1", text)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """With whatever it has started."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()

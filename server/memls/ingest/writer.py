"""The user's own command for model-written prose: a prompt on stdin, Markdown on stdout."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from memls.agents import AGENTS
from memls.agents.launch import Launch, WriterCall
from memls.safety.secrets import mask_secrets
from memls.system.folders import resolved
from memls.system.git.program import path_outside_project
from memls.text.lines import to_lf
from memls.text.patterns import regex
from memls.text.prose import count_with_noun

MAX_ANSWER_BYTES = 256 * 1024

_MAX_OTHER_OUTPUT = 64 * MAX_ANSWER_BYTES
_LAUNCHERS = ("env", "npx", "bunx", "pnpx", "pnpm", "yarn")
_PROGRAM = regex(r"(?:.*[\\/])?(\w+)(?:-code|-cli)?(?:@[\w.-]+|\.exe|\.cmd|\.bat)?")
_FENCED = regex(r"```(markdown|md)?[ \t]*\n(.*)\n```", re.DOTALL)
_TERMINAL_CODE = regex(r"\x1b\[[0-9;?]*[A-Za-z]")


class WriterFailed(Exception):
    """The writer gave no usable answer. The message says why."""


class Writer(NamedTuple):
    command: tuple[str, ...]
    timeout: int = 120
    working_folder: str = "."
    """The user's own, which lies in the project."""

    def write(self, prompt: str) -> str:
        """The command runs in an empty folder, so that no project's settings or programs steer it."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch, "work")
            try:
                folder.mkdir()
                launch = _launch_for(self.command, folder, partial(self._answer, folder, "", _MAX_OTHER_OUTPUT))
                at_sign = "\\@" if launch.needs_escaped_at_signs else "@"
                text = self._answer(folder, prompt.replace("@", at_sign), MAX_ANSWER_BYTES, launch).replace(
                    at_sign, "@"
                )
            except (OSError, ValueError, KeyError) as error:
                reason = getattr(error, "strerror", error)
                raise WriterFailed(f"`{self.command[0]}` could not start ({reason})") from None
        if not text:
            raise WriterFailed("it wrote nothing")
        return _unfenced(text)

    def _answer(self, folder: Path, prompt: str, most_bytes: int, launch: Launch) -> str:
        search_path = path_outside_project(resolved(self.working_folder))
        command = (_program(launch.command[0], search_path, folder), *launch.command[1:])
        environment = {**os.environ, **launch.variables, "PATH": os.pathsep.join(search_path), "PWD": str(folder)}
        # Files, not pipes: a server that the command starts and leaves running would hold a pipe open.
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
            given.write(prompt.encode(errors="replace"))
            given.seek(0)
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=given, stdout=output, stderr=errors, start_new_session=True
            )
            if status := self._wait(process, lambda: _size(output) > most_bytes or _size(errors) > _MAX_OTHER_OUTPUT):
                last_line = mask_secrets(_end_of(errors, MAX_ANSWER_BYTES).rpartition("\n")[2])[:200]
                raise WriterFailed(f"it exited with status {status}" + (f" ({last_line})" if last_line else ""))
            return _end_of(output, most_bytes)

    def _wait(self, process: subprocess.Popen[bytes], wrote_too_much: Callable[[], bool]) -> int:
        """Returns the exit status."""
        deadline = time.monotonic() + self.timeout
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
                if wrote_too_much():
                    raise WriterFailed(f"it wrote more than {MAX_ANSWER_BYTES // 1024} KB")
                if process.returncode is not None:
                    return process.returncode
                if time.monotonic() > deadline:
                    raise WriterFailed(f"it gave no answer within {count_with_noun(self.timeout, 'second')}")
        finally:
            if process.returncode is None:
                _stop(process)


def _launch_for(command: tuple[str, ...], folder: Path, run: Callable[[Launch], str]) -> Launch:
    """How to start the user's `command` in the empty `folder`. Only an agent gets other arguments."""
    candidates = command if Path(command[0]).stem in _LAUNCHERS else command[:1]
    for count, word in enumerate(candidates, 1):
        program = _PROGRAM.fullmatch(word.lower())
        if program and (agent := AGENTS.get(program[1])) and agent.as_writer:
            return agent.as_writer(WriterCall(command[:count], command[count:], Path(agent.home()), folder, run))
    return Launch(command)


def _program(name: str, search_path: list[str], folder: Path) -> str:
    """The program's full path. Given less, Windows would look in the working folder first."""
    suffixes = os.environ.get("PATHEXT", ".EXE").split(";") if os.name == "nt" else []
    places = [str(folder)] if os.path.dirname(name) else search_path
    candidates = (os.path.join(place, name + suffix) for place in places for suffix in (*suffixes, ""))
    if found := next(filter(shutil.which, candidates), None):
        return found
    raise ValueError("there is no such program outside the project")


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _end_of(file: IO[bytes], most_bytes: int) -> str:
    file.seek(max(0, _size(file) - most_bytes))
    return to_lf(_TERMINAL_CODE.sub("", file.read(most_bytes).decode("utf-8-sig", "replace"))).strip()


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

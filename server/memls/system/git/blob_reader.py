"""Reading a few blobs at a time from one running git. To start a git takes far longer than to read a blob."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock, Thread
from typing import IO, cast

from memls.system.git import commands

_IDLE_SECONDS = 1.0
"""An idle git is ended, because on Windows it keeps the user's own git from replacing the files that it has open."""
_BYTES_PER_SKIP = 1024 * 1024


class _Reader:
    def __init__(self, repository: str) -> None:
        self._process = commands.started(repository, "cat-file", "--batch=%(objecttype) %(objectsize)")
        self._deadline = time.monotonic() + commands.TIME_LIMIT_SECONDS
        self.lock = Lock()
        Thread(target=self._end_at_deadline, daemon=True).start()

    def read(self, names: Sequence[str], most_bytes: int) -> list[tuple[str, bytes | None]]:
        """Raises OSError or ValueError if git has ended."""
        self._deadline = time.monotonic() + commands.TIME_LIMIT_SECONDS
        blobs = [blob for name in names for blob in self._read_one(name, most_bytes)]
        self._deadline = time.monotonic() + _IDLE_SECONDS
        return blobs

    def _read_one(self, name: str, most_bytes: int) -> list[tuple[str, bytes | None]]:
        asked, answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        asked.write(name.encode(errors="surrogateescape") + b"\n")
        asked.flush()
        if (header := answers.readline()).endswith(b" missing\n"):
            return [(name, None)]
        kind, written_size = header.split()
        left, content = int(written_size), b""
        is_wanted = kind == b"blob" and left <= most_bytes
        while left and (content := answers.read(left if is_wanted else min(left, _BYTES_PER_SKIP))):
            left -= len(content)
        if answers.read(1) != b"\n":
            raise OSError("git ended in the middle of a blob")
        return [(name, content)] if is_wanted else []

    def end(self) -> None:
        self._deadline = 0
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()

    def _end_at_deadline(self) -> None:
        while time.monotonic() < self._deadline:
            time.sleep(_IDLE_SECONDS / 4)
        self.end()


_readers: dict[tuple[int, str], _Reader] = {}
"""By process and repository, since a forked worker must not speak to its parent's git."""


def read_few(repository: str, names: Sequence[str], most_bytes: int) -> list[tuple[str, bytes | None]] | None:
    """Those of the blobs that are no larger than `most_bytes`, in order, with None for one that is missing.

    Returns None if git gave no answer. The caller then asks in the ordinary way, which says why.
    """
    key = os.getpid(), repository
    try:
        reader = _readers[key] = _readers.get(key) or _Reader(repository)
        with reader.lock:
            return reader.read(names, most_bytes)
    except (OSError, ValueError):
        end_reader(repository)
        return None


def end_reader(repository: str) -> None:
    if reader := _readers.pop((os.getpid(), repository), None):
        reader.end()

"""What the hook keeps between the events of one session. It runs for every shell command, so it loads little."""

import marshal
import os
import time
from _blake2 import blake2b  # `hashlib` would also load OpenSSL, which takes a tenth of a call.
from contextlib import suppress
from typing import Any, NamedTuple

from memls.system.cache_files import read_checksummed, write_checksummed
from memls.system.folders import FileSignature, cache_folder, signature, spare_sessions_folder, user_number

_CLAIM_SECONDS = 30
"""Two hooks get an event at once. The same event after this long is another one, such as a second resume."""
_SESSION_SECONDS = 14 * 24 * 3600
_LOOK = "look-3"
"""The number changes with the fields of FileSnapshot, and with the names of its guards."""
_OPEN = "open_"


class FileSnapshot(NamedTuple):
    """The memory and instruction files as the hook last saw them. It holds none of their text."""

    start: str
    """The folder where the session began. An agent's shell may move elsewhere."""
    files: dict[str, FileSignature | None]
    folders: dict[str, tuple[FileSignature | None, str]]
    """The folders in which such a file may appear, each with its names joined by `/`."""
    faults: dict[str, int]
    trust: dict[str, int]
    guards: dict[str, list[str]]
    """For each settings file, the parts of the hook that it keeps in force."""
    protected: dict[str, tuple[str, str]]
    """For each file with parts that an agent may not change, their kind and their digests."""
    before_change: dict[str, tuple[str, str]]
    """The same from before a change that was reported, so that undoing it is no new fault."""


def short_digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


class HookSession:
    def __init__(self, session_id: str, folder: str) -> None:
        """A call that names no session belongs to that of its folder."""
        self._name = short_digest(f"{cache_folder()} {session_id or os.path.realpath(folder)}")
        self._all = f"{cache_folder()}/sessions"
        self._cache_failure = _failure_to_make(self._own)
        if self._cache_failure and (spare := _spare_folder()):
            self._all = spare
            _failure_to_make(self._own)

    @property
    def _own(self) -> str:
        return f"{self._all}/{self._name}"

    def place(self, name: str) -> str:
        return f"{self._own}/{name}"

    def record(self, name: str, value: Any) -> None:
        """Of the names that are the same up to a `-`, only the newest few are kept."""
        write_checksummed(self.place(name), marshal.dumps(value))

    def recorded(self, name: str) -> Any:
        data = read_checksummed(self.place(name))
        return marshal.loads(data) if data else None

    def take(self, name: str) -> Any:
        """The record, which no later call gets."""
        value = self.recorded(name)
        try:
            os.remove(self.place(name))
        except OSError:
            return None
        return value

    def cache_notice(self) -> str:
        """Why the cache cannot be written, if it cannot and that has not been said."""
        if not (self._cache_failure and is_first_to_make(f"{self._own}/told")):
            return ""
        return (
            f"memls cannot write its cache in {cache_folder()} ({self._cache_failure}). "
            "Ask the user to make that folder writable, or to name another in XDG_CACHE_HOME."
        )

    def claim(self, identity: str) -> bool:
        """Whether this process is the first to get the event. In any doubt it is, since twice is better than never."""
        if not identity:
            return True
        claims = f"{self._own}/claims"
        if _failure_to_make(claims):
            return True
        for old in _older_than(_CLAIM_SECONDS, claims):
            with suppress(OSError):
                os.remove(old)
        return is_first_to_make(f"{claims}/{short_digest(identity)}")

    def begin_command(self) -> None:
        """Note when a shell command begins. The time of an earlier one that was never looked after stands."""
        is_first_to_make(f"{self._own}/began")

    def end_command(self) -> int:
        """When the command began by the disk's clock, or 0 if that is not known."""
        known = signature(f"{self._own}/began")
        with suppress(OSError):
            os.remove(f"{self._own}/began")
        return known[0] if known else 0

    def leave_open(self, key: str, path: str) -> bool:
        """Keep a fault of this file for the end of the turn. Each has its own record, as hooks run side by side."""
        return write_checksummed(f"{self._own}/{_OPEN}{key}", marshal.dumps(path))

    def take_open(self) -> dict[str, str]:
        """The file of each fault that was left open, by its key. No later call gets them again."""
        return self.take_all(_OPEN)

    def take_all(self, start: str) -> dict[str, Any]:
        """The records whose names have this start, by the rest of their names."""
        names = os.listdir(self._own) if os.path.isdir(self._own) else []
        own = (name for name in names if name.startswith(start) and not name.endswith(".tmp"))
        return {name.removeprefix(start): value for name in own if (value := self.take(name))}

    def needs_first_look(self) -> bool:
        return not os.path.exists(f"{self._own}/{_LOOK}")

    def last_look(self) -> FileSnapshot | None:
        fields = self.recorded(_LOOK)
        return FileSnapshot(*fields) if fields else None

    def keep(self, look: FileSnapshot) -> None:
        self.record(_LOOK, tuple(look))

    def remove_ended(self) -> None:
        """No event says that a session is over for good, so those that have long been idle go."""
        import shutil

        for old in _older_than(_SESSION_SECONDS, self._all):
            shutil.rmtree(old, ignore_errors=True)


def _failure_to_make(folder: str) -> str:
    """Make a folder to write in. The result is empty, or says why that failed."""
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
    except OSError as error:
        return error.strerror or str(error)
    return "" if os.access(folder, os.W_OK) else "Permission denied"


def is_first_to_make(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True


def _spare_folder() -> str | None:
    """A folder among the temporary files that nobody but this user can have filled."""
    try:
        folder = spare_sessions_folder()
        os.makedirs(folder, 0o700, exist_ok=True)
        status = os.lstat(folder)
    except OSError:
        return None
    is_private = os.name == "nt" or (status.st_uid == user_number() and not status.st_mode & 0o077)
    return folder if is_private and not os.path.islink(folder) else None


def _older_than(seconds: int, folder: str) -> list[str]:
    try:
        return [child.path for child in os.scandir(folder) if time.time() - child.stat().st_mtime > seconds]
    except OSError:
        return []

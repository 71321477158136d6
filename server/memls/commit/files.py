"""The file-system calls that a commit is made of."""

import errno
import hashlib
import os
import shutil
import stat
import time
from contextlib import suppress

from memls.system.folders import resolved
from memls.system.held_files import may_be_held, patiently
from memls.text import paths

_SECOND = 1_000_000_000


def real_location(path: str) -> str:
    """Where the name itself lies: its folder is resolved, but a final symlink is not followed."""
    return paths.join(resolved(paths.parent(path)), paths.name(path))


def content(path: str) -> bytes | None:
    """The file's bytes, or None if the name is free.

    For a symlink they are its target's name, so that it never passes for the file that it leads to.
    """
    try:
        mode = os.lstat(path).st_mode
        if stat.S_ISLNK(mode):
            return os.fsencode(os.readlink(path))
        if not stat.S_ISREG(mode):
            raise OSError(errno.EINVAL, "Not a regular file", path)
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def digest_bytes(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def digest_at(path: str) -> str | None:
    return digest_bytes(content(path))


def write(path: str, data: bytes, mode: int | None, modified: int | None = None) -> None:
    """Write a temporary file through to the disk. It is never more readable than `mode`."""
    remove(path)
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o666 if mode is None else 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if modified is not None:
        with suppress(OSError):  # Some network disks let nobody set a time.
            os.utime(path, ns=(time.time_ns(), modified))
    if mode is not None:
        os.chmod(path, mode)


def time_just_after(modified: int) -> int | None:
    """A modification time that is as old as `modified`, yet shows a change. None if the present time will do.

    Git, editors and backups may compare only the size and whole seconds, and FAT keeps only even ones. The clock's
    fraction of a second tells apart two changes that an undo lies between. VS Code compares milliseconds.
    """
    seconds, now = 2 if modified % (2 * _SECOND) == 0 else 1, time.time_ns()
    later = (modified // _SECOND + seconds) * _SECOND + now % _SECOND
    return later if later < now else None


def is_read_only(path: str) -> bool:
    return os.path.exists(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK))


def mode_for_copy(original: str) -> int | None:
    """The original's permissions, except that the owner can always edit the copy, and nobody can execute it."""
    try:
        return os.stat(original).st_mode & 0o664 | 0o600
    except OSError:
        return None


def replace(temporary: str, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # Only a privileged user can give a file away.
            status = os.stat(path)
            os.chown(temporary, status.st_uid, status.st_gid)
    os.replace(temporary, path)


def remove(path: str) -> None:
    if os.path.lexists(path):
        patiently(lambda: os.unlink(path))


def same_name(one: str, other: str) -> bool:
    """Whether this file system takes the two spellings for one name."""
    return (
        _spelled_alike(one, other)
        and os.path.lexists(one)
        and os.path.lexists(other)
        and os.path.samestat(os.lstat(one), os.lstat(other))
    )


def _spelled_alike(one: str, other: str) -> bool:
    return paths.nfc(one).casefold() == paths.nfc(other).casefold()


def rename(path: str, to: str, spare: str) -> None:
    """Rename onto a free name, or raise FileExistsError. `spare` is a temporary name beside `to`."""
    if os.path.lexists(to) and not same_name(path, to):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), to)
    # On Windows a rename replaces nothing, and a new link would leave two names for a file that is held open.
    if _spelled_alike(path, to) or (os.name == "nt" and paths.volume(path) == paths.volume(to)):
        os.rename(path, to)
        return
    try:
        os.link(path, to, follow_symlinks=False)  # Unlike a rename, this fails if the name was taken meanwhile.
    except FileExistsError:
        raise
    except (OSError, NotImplementedError) as error:
        if getattr(error, "errno", None) != errno.EXDEV:
            os.rename(path, to)  # Not every file system has hard links.
            return
        remove(spare)
        shutil.copy2(path, spare, follow_symlinks=False)
        rename(spare, to, spare)
    os.unlink(path)


def remove_empty(folders: list[str]) -> None:
    for folder in sorted(folders, key=len, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)


def reason(error: OSError) -> str:
    said = error.strerror or str(error)
    return f"{said.rstrip('.')} (another program may have it open)" if may_be_held(error) else said

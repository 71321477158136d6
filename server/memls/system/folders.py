"""The user's folders, read from the environment at each call."""

import os
import stat
import sys
import time
from functools import lru_cache

from memls.text import paths

FileSignature = tuple[int, int, int]

_JUNCTION_TAG = 0xA0000003


def signature(path: str) -> FileSignature | None:
    try:
        return signature_from(os.stat(path), path)
    except (OSError, ValueError):
        return None


def signature_from(status: os.stat_result, path: str) -> FileSignature:
    """The time of the last change shows an edit that kept the size and set the other time back."""
    changed = status.st_ctime_ns
    if sys.platform == "win32":  # There, `st_ctime` is the time of creation.
        from memls.system.windows import change_time

        changed = change_time(path) or changed
    return status.st_mtime_ns, changed, status.st_size


def is_recent(known: FileSignature) -> bool:
    """Whether the file changed within the last clock tick, so that it could change again and keep its signature.

    Disks that keep whole seconds tick as slowly as every two; the others at least every 20 ms.
    """
    changed = max(known[:2])
    return time.time_ns() - changed < (2_100_000_000 if changed % 1_000_000_000 == 0 else 30_000_000)


def absolute(path: str | os.PathLike[str]) -> str:
    """`path` as an absolute path with `/`. Symlinks are not resolved."""
    full = os.path.abspath(path)
    if full.startswith("\\\\.\\"):  # Windows takes `memory/aux.md` for a device, and forgets the folder.
        full = os.path.normpath(os.path.join(os.getcwd(), path))
    return _canonical(full)


def resolved(path: str) -> str:
    return _canonical(os.path.realpath(path))


def _canonical(native: str) -> str:
    """The one spelling of a native path that memls uses, since paths are compared as strings."""
    if os.sep == "/":
        return native[1:] if native.startswith("//") else native
    path = native.replace(os.sep, "/").removeprefix("//?/")
    if path.startswith("UNC/"):
        path = "/" + path.removeprefix("UNC")
    # VS Code writes `c:` where a shell writes `C:`.
    return path[0].upper() + path[1:] if path[1:2] == ":" else path.rstrip("/") or "/"


def native(written: str) -> str:
    """A path as an agent writes it. For `C:/work`, Cursor has `/c:/work` and Git Bash has `/c/work`."""
    path = os.path.expanduser(written)
    drive, _, below = path[1:].partition("/")
    is_drive = path[:1] == "/" and drive[:1].isascii() and drive[:1].isalpha() and drive[1:] in ("", ":")
    return f"{drive[0].upper()}:/{below}" if is_drive and os.sep != "/" else path


def located(folder: str, written: str) -> str:
    """Where a path that a person wrote leads from `folder`, as the disk spells it."""
    path = named_path(folder, written)
    return path if path.isascii() else _with_accents_as_on_disk(path)


def named_path(folder: str, written: str) -> str:
    """The file that a program in `folder` opens by this name, as the disk spells it."""
    return as_on_disk(absolute(os.path.join(folder, native(written))), below=folder)


def as_on_disk(path: str, below: str = "") -> str:
    """An absolute path in the disk's own letter case. The folder `below` is known to have that already.

    A disk that ignores case opens `Memory` for `memory`, and one store would then be known by two paths.
    """
    steps = list(paths.ancestors(path))
    place = next((step for step in steps if below and paths.within(below, step)), steps[-1])
    for name in map(paths.name, reversed(steps[: steps.index(place)])):
        place = paths.join(place, name)
        if (name != name.swapcase() or not name.isascii()) and _opens_in_other_case(place):
            place = path_on_disk(place) or place
    return place


def ignores_case(path: str) -> bool:
    """Whether the disk would open `path` in any letter case. The file need not exist yet."""
    with_letters = (step for step in paths.ancestors(path) if paths.name(step) != paths.name(step).swapcase())
    return _opens_in_other_case(next(filter(os.path.lexists, with_letters), ""))


def _opens_in_other_case(path: str) -> bool:
    other = path.removesuffix(name := paths.name(path)) + name.swapcase()
    return os.path.lexists(other) and os.path.lexists(path)


def _with_accents_as_on_disk(path: str) -> str:
    """A name from macOS may keep its accents apart from their letters, which nobody sees or types."""
    if os.path.lexists(path) or path == paths.parent(path):
        return path
    place = paths.join(_with_accents_as_on_disk(paths.parent(path)), paths.name(path))
    found = path_on_disk(place) or place
    return found if paths.nfc(found) == paths.nfc(place) else place


def is_link(path: str) -> bool:
    """Whether it is a symlink, or a junction, which is the link to a folder that any user of Windows may make."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(status.st_mode) or is_junction(status)


def is_junction(status: os.stat_result) -> bool:
    return getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def path_on_disk(path: str) -> str | None:
    """`path` as its folder lists it, in the same letter case or else in another. None if it is not there."""
    folder, name = paths.parent(path), paths.name(path)
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return None
    if name in names:
        return path
    wanted = paths.nfc(name).casefold()
    return next((paths.join(folder, other) for other in sorted(names) if paths.nfc(other).casefold() == wanted), None)


def home_folder() -> str:
    return own_folder(os.path.expanduser("~"))


def own_folder(named: str) -> str:
    """A folder that the user's environment names, as the disk spells it."""
    return _remembered_spelling(absolute(named))


_remembered_spelling = lru_cache(as_on_disk)


def cache_folder() -> str:
    return _user_folder("cache", ".cache")


def state_folder() -> str:
    return _user_folder("state", ".local/state")


def config_folder() -> str:
    return own_folder(_user_folder("config", ".config"))


def _user_folder(kind: str, below_home: str) -> str:
    """The XDG variables count on every system. The library is the last resort, since it is slow to import."""
    place = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
    if not place and sys.platform == "linux" and "ANDROID_DATA" not in os.environ:
        place = os.path.join(os.environ.get("HOME", ""), below_home)
    if os.path.isabs(place):
        return absolute(f"{place}/memls")
    import platformdirs

    return absolute(getattr(platformdirs, f"user_{kind}_dir")("memls", appauthor=False))


def spare_sessions_folder() -> str:
    """Where the hook keeps its records if the cache cannot be written. Raises OSError."""
    import tempfile

    return f"{tempfile.gettempdir()}/memls-sessions-{user_number()}"


def user_number() -> int:
    """Windows has no such numbers, and gives each user a temporary folder."""
    return os.getuid() if hasattr(os, "getuid") else 0

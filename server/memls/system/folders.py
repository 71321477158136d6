"""The user's folders, read from the environment at each call."""

import os
import sys
import time

from memls.text import paths

FileSignature = tuple[int, int, int]


def signature(path: str) -> FileSignature | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def is_recent(known: FileSignature) -> bool:
    """Whether the file changed within the last clock tick, so that it could change again and keep its signature.

    Disks that keep whole seconds tick as slowly as every two; the others at least every 20 ms.
    """
    changed = max(known[:2])
    return time.time_ns() - changed < (2_100_000_000 if changed % 1_000_000_000 == 0 else 30_000_000)


def absolute(path: str | os.PathLike[str]) -> str:
    """`path` as an absolute path with `/`. Symlinks are not resolved."""
    return _canonical(os.path.abspath(path))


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


def located(folder: str, written: str) -> str:
    """Where a path that a person wrote leads from `folder`, in the disk's own letter case."""
    path = absolute(os.path.join(folder, os.path.expanduser(written)))
    steps = list(paths.ancestors(path))
    place = next((step for step in steps if paths.within(folder, step)), steps[-1])
    for name in map(paths.name, reversed(steps[: steps.index(place)])):
        # A disk that ignores case opens `Memory` for `memory`, and one store would then be known by two paths.
        place, other_case = paths.join(place, name), paths.join(place, name.swapcase())
        if os.path.lexists(other_case) and os.path.lexists(place):
            place = path_on_disk(place) or place
    return place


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
    return absolute(os.path.expanduser("~"))


def cache_folder() -> str:
    return _user_folder("cache", ".cache")


def state_folder() -> str:
    return _user_folder("state", ".local/state")


def config_folder() -> str:
    return _user_folder("config", ".config")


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

"""Where a store's caches live. All of it can be rebuilt from the Markdown."""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import memls
from memls.model.entry import digest
from memls.model.host import Host
from memls.system.disk import DiskHost
from memls.system.folders import (
    cache_folder,
    is_link,
    is_recent,
    resolved,
    signature,
    spare_sessions_folder,
    user_number,
)
from memls.text import paths


def store_cache(root: str) -> str:
    return paths.join(cache_folder(), "stores", digest(resolved(root))[:16])


@cache
def code_version() -> str:
    """A string that changes with memls's own code, released or not, so that any change outdates the cache."""
    return digest(repr((memls.__version__, sys.version, sorted(_modules(os.path.dirname(memls.__file__))))))


def _modules(folder: str) -> Iterator[tuple[str, int, int]]:
    """The name, time and size of each module below `folder`. The hook waits for this, so no file is read."""
    with os.scandir(folder) as children:
        for child in children:
            if child.name.endswith(".py"):
                yield child.name, child.stat().st_mtime_ns, child.stat().st_size
            elif child.name != "__pycache__" and child.is_dir():
                yield from _modules(child.path)


def purge_caches(erased: Collection[str]) -> list[str]:
    """Delete whatever may hold erased text, or the paths of the `erased` files. Returns what could not be deleted.

    The caches of every store go, since one that links to an erased note may hold its words too.
    """
    top = Path(cache_folder())
    records = (path for folder in _session_folders() for path in folder.glob("*/*") if _mentions(path, erased))
    doomed = [top / "stores", *top.glob("preview-*"), *records]
    return [kept.as_posix() for path in doomed for kept in _delete(path)]


def _session_folders() -> Iterator[Path]:
    """Where the hook keeps its records: in the cache, or among the temporary files if that cannot be written."""
    yield Path(cache_folder(), "sessions")
    with suppress(OSError):
        spare = Path(spare_sessions_folder())
        if spare.lstat().st_uid == user_number() and not spare.is_symlink():
            yield spare


def _mentions(file: Path, names: Collection[str]) -> bool:
    try:
        data = file.read_bytes() if file.is_file() else b""
    except OSError:
        return True
    return any(name.encode(errors="surrogatepass") in data for name in names)


def _delete(path: Path) -> list[Path]:
    """Delete a file or a folder, even a read-only one. Returns the files that stay."""
    try:
        if not (is_linked := is_link(str(path))):
            with suppress(OSError):
                path.chmod(0o700)
        if is_linked or not path.is_dir():
            path.unlink(missing_ok=True)
            return []
        kept = [file for child in list(path.iterdir()) for file in _delete(child)]
    except OSError:
        return [path] if os.path.lexists(path) else []
    with suppress(OSError):
        path.rmdir()
    return kept


def version_of(host: Host, path: str) -> str:
    """A string that changes whenever the file's text does.

    It is empty where that cannot be promised, and the file then counts as changed.
    """
    if not isinstance(host, DiskHost) or path in host.buffers or path in host.unsettled:
        return ""
    known = host.signatures.get(path) or signature(path)
    return "" if known is None or is_recent(known) else repr(known)

"""Cache files that are either whole or not there. A damaged or unwritable one costs only time."""

import os
import zlib
from contextlib import suppress

from memls.system.held_files import patiently
from memls.text import paths

_KEPT = 4

_failures: dict[str, str] = {}


def read_checksummed(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:  # A buffer would have the whole file copied again.
            checksum, data = file.read(4), file.read()
    except OSError:
        return None
    return data if data and zlib.crc32(data).to_bytes(4) == checksum else None


def write_checksummed(path: str, data: bytes) -> bool:
    """Write a file named `KIND-…`, and keep only the newest few of that kind beside it. Returns whether it could."""
    temporary, kind = f"{path}.{os.getpid()}.tmp", paths.name(path).partition("-")[0]
    try:
        os.makedirs(paths.parent(path), 0o700, exist_ok=True)
        with open(temporary, "wb") as file:
            file.writelines((zlib.crc32(data).to_bytes(4), data))
        patiently(lambda: os.replace(temporary, path), seconds=0.2)
    except OSError as error:
        _failures[path] = error.strerror or str(error)
        return False
    finally:
        # Another process may be removing the same files.
        with suppress(OSError):
            others = [other for other in os.scandir(paths.parent(path)) if other.name.startswith(kind + "-")]
            for old in sorted(others, key=lambda other: (other.path != temporary, other.stat().st_mtime))[:-_KEPT]:
                os.remove(old.path)
    return True


def take_write_failure(folder: str) -> str:
    """Why a file in `folder` could not be written since the last call. Empty if all could."""
    causes = [_failures.pop(path) for path in list(_failures) if paths.within(path, folder)]
    return causes[0] if causes else ""

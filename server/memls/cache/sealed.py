"""Cache files that are either whole or not there. A damaged or unwritable one costs only time."""

import os
import zlib
from contextlib import suppress

from memls.text import paths

_KEPT = 4


def read_sealed(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            checksum, data = file.read(4), file.read()
    except OSError:
        return None
    return data if data and zlib.crc32(data).to_bytes(4) == checksum else None


def write_sealed(path: str, data: bytes) -> None:
    """Write a file named `KIND-…`, and keep only the newest few of that kind in its folder."""
    temporary, kind = f"{path}.{os.getpid()}.tmp", paths.name(path).partition("-")[0]
    with suppress(OSError):
        os.makedirs(paths.parent(path), 0o700, exist_ok=True)
        try:
            with open(temporary, "wb") as file:
                file.writelines((zlib.crc32(data).to_bytes(4), data))
            os.replace(temporary, path)
        finally:
            others = [each for each in os.scandir(paths.parent(path)) if each.name.startswith(kind + "-")]
            for old in sorted(others, key=lambda each: (each.path != temporary, each.stat().st_mtime))[:-_KEPT]:
                os.remove(old.path)

"""Paths as absolute strings with `/` on every platform. Pure: nothing here touches the disk.

Strings rather than `pathlib`, which costs more than resolving a link does.
"""

import posixpath
import unicodedata
from collections.abc import Iterator

MARKDOWN_SUFFIXES = (".md", ".markdown")


def join(folder: str, *parts: str) -> str:
    if len(parts) == 1 and parts[0] and parts[0][0] != "/" and folder[-1:] not in "/":
        return posixpath.normpath(f"{folder}/{parts[0]}")
    return posixpath.normpath(posixpath.join(folder, *parts))


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def name(path: str) -> str:
    return path.rpartition("/")[2]


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def without_markdown_suffix(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path


def stem(path: str) -> str:
    """The name by which a wikilink knows a file: only a Markdown suffix is dropped."""
    return without_markdown_suffix(name(path))


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder if folder.endswith("/") else folder + "/")


def relative(path: str, folder: str) -> str:
    if path.startswith(folder + "/"):
        return path[len(folder) + 1 :]
    return posixpath.relpath("/" + path, "/" + folder)


def ancestors(path: str) -> Iterator[str]:
    """`path` itself, then each folder above it."""
    yield path
    while "/" in path and path != "/":
        path = parent(path)
        yield path


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)

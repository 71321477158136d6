"""Paths as absolute strings with `/` on every platform. Pure: nothing here touches the disk.

Strings rather than `pathlib`, which costs more than resolving a link does. A path starts from `/`, from a
Windows drive (`C:/`) or from a network share (`//server/share`), and nothing climbs above that.
"""

import posixpath
import unicodedata
from collections.abc import Iterator, Mapping

from memls.text.patterns import regex

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdc", ".cursorrules")
"""The last two are Cursor's."""

_VOLUME = regex(r"[A-Za-z]:(?=/)|//[^/]+/[^/]+")


def volume(path: str) -> str:
    """The drive (`C:`) or share (`//server/share`) that `path` starts with, or an empty string."""
    return found[0] if (found := _VOLUME.match(path)) else ""


def join(folder: str, *parts: str) -> str:
    if folder[1:2] in ":/" and (start := volume(folder)):
        below = join(folder[len(start) :] or "/", *parts)
        return start if below == "/" and start[0] == "/" else start + below
    if len(parts) == 1 and parts[0] and parts[0][0] != "/" and folder[-1:] not in "/":
        return posixpath.normpath(f"{folder}/{parts[0]}")
    return posixpath.normpath(posixpath.join(folder, *parts))


def parent(path: str) -> str:
    """The folder above `path`. A root is its own parent."""
    above = path.rpartition("/")[0]
    if path[1:2] in ":/" and (start := volume(path)) and len(above) <= len(start):
        # To Windows, `C:` without its slash is the working folder on that drive.
        return start if start[0] == "/" else start + "/"
    return above or "/"


def name(path: str) -> str:
    return path.rpartition("/")[2]


def is_markdown(path: str) -> bool:
    return path.endswith(".md") or path.lower().endswith(MARKDOWN_SUFFIXES)


def without_markdown_suffix(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path


def stem(path: str) -> str:
    """The name by which a wikilink knows a file: only a Markdown suffix is dropped."""
    return path[path.rfind("/") + 1 : -3] if path.endswith(".md") else without_markdown_suffix(name(path))


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder if folder.endswith("/") else folder + "/")


def moved(path: str, moves: Mapping[str, str]) -> str:
    """Where `path` lies once these files and folders have moved."""
    return next((new + path[len(old) :] for old, new in moves.items() if within(path, old)), path)


def relative(path: str, folder: str) -> str:
    """`path` relative to `folder`. A path on another drive stays absolute, since no relative path leads there."""
    if path.startswith(folder + "/"):
        return path[len(folder) + 1 :]
    if volume(path) != volume(folder):
        return path
    return posixpath.relpath("/" + path, "/" + folder)


def ancestors(path: str) -> Iterator[str]:
    """`path` itself, then each folder above it."""
    yield path
    while "/" in path and (above := parent(path)) != path:
        yield (path := above)


def is_unicode(path: str) -> bool:
    """Python gives the bytes of a name that are not UTF-8 as lone surrogates."""
    return not any("\ud800" <= character <= "\udfff" for character in path)


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)

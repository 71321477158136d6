"""The little that a store needs from the outside world."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, Protocol

from memls.text import paths

Kind = Literal["file", "folder", "linked folder"]

_NEVER_ENTERED = frozenset({"node_modules", ".git", ".hg", ".svn", ".jj", "__pycache__", "site-packages", ".tox"})


class Unreadable(Exception):
    """The message says why."""


class Host(Protocol):
    def listing(self, folder: str) -> Mapping[str, Kind]:
        """The regular files and folders in `folder`, sorted by name; nothing if there is no such folder."""

    def read(self, path: str, limit: int) -> str:
        """The file's text, from the editor if it is open there. Raises Unreadable."""

    def head(self, path: str) -> str:
        """Enough of the start of a file to recognise a layout by."""

    def is_ignored(self, repository: str, path: str) -> bool:
        """Whether git's ignore rules cover `path`."""

    def committed(self, repository: str, files: Sequence[str]) -> set[str]:
        """Those of `files` that git's history holds just as they are."""

    def render(self, template: str, values: Mapping[str, str]) -> str | None:
        """The text of an untrusted template file; None if there is no such file. Raises Refusal."""


def subfolders(host: Host, folder: str) -> Iterator[str]:
    """The folders worth entering: no symlinks, dependencies or virtual environments."""
    for name, kind in host.listing(folder).items():
        if kind == "folder" and name not in _NEVER_ENTERED:
            inside = host.listing(path := paths.join(folder, name))
            if "pyvenv.cfg" not in inside and "conda-meta" not in inside:
                yield path


def files_under(host: Host, folder: str, skip: tuple[str, ...] = ()) -> Iterator[str]:
    """Every file but hidden ones, a folder's own before those of its subfolders."""
    prefix = folder.rstrip("/") + "/"
    yield from (prefix + name for name, kind in host.listing(folder).items() if kind == "file" and name[0] != ".")
    for path in subfolders(host, folder):
        if not paths.name(path).startswith(".") and path not in skip:
            yield from files_under(host, path, skip)


def named(host: Host, folder: str, name: str) -> str | None:
    """The path of `name` in `folder`, in whatever letter case it has there."""
    listing = host.listing(folder)
    if name in listing:
        return paths.join(folder, name)
    variants = (name.lower(), name.capitalize(), name.upper(), name.upper().replace(".MD", ".md"))
    return next((paths.join(folder, variant) for variant in variants if variant in listing), None)


def repository_of(host: Host, folder: str) -> str | None:
    return next((path for path in paths.ancestors(folder) if ".git" in host.listing(path)), None)

"""The interface through which a store reads files and asks git."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, Protocol

from memls.text import paths
from memls.text.patterns import regex

FileKind = Literal["file", "folder", "linked folder"]

NEVER_ENTERED = frozenset({"node_modules", ".git", ".hg", ".svn", ".jj", "__pycache__", "site-packages", ".tox"})


_WORKTREE = regex(r"gitdir: .*[/\\]worktrees[/\\][^/\\]+\s*")


BAD_NAME = "its name is not UTF-8, so no link can name it"
LEADS_OUT = "it leads out of the project"
ALLOW_HELP = "If you put it there, run `memls allow` in the project"


class Unreadable(Exception):
    """A file cannot be read. The message says why."""


class Host(Protocol):
    def listing(self, folder: str) -> Mapping[str, FileKind]:
        """The regular files and folders in `folder`, sorted by name; nothing if there is no such folder."""

    def is_unlistable(self, folder: str) -> bool:
        """Whether `folder` is there but cannot be listed, so that nobody can say what it holds."""

    def link_out(self, path: str) -> str:
        """The symlink by which `path` leaves its project, if the user has not allowed that. Nothing past it is read."""

    def may_name(self, folder: str, path: str) -> bool:
        """Whether a file in `folder` may send memls to `path`: it lies in the same project, or the user allows it."""

    def read(self, path: str, limit: int) -> str:
        """The file's text, from the editor if it is open there. Raises Unreadable."""

    def head(self, path: str) -> str:
        """Enough of the start of a file to recognise a layout by."""

    def ignored(self, repository: str, files: Sequence[str]) -> set[str]:
        """The paths among `files` that git ignores. A folder that may not exist must end with `/`."""

    def former_names(self, repository: str, folder: str) -> frozenset[str]:
        """The loose stem of each Markdown file that any commit had under `folder`."""

    def is_tracked(self, repository: str, path: str) -> bool:
        """Whether git tracks this file, or any file in this folder."""

    def committed(self, repository: str, files: Sequence[str]) -> set[str]:
        """The paths among `files` that git's history holds unchanged."""

    def render(self, template: str, values: Mapping[str, str]) -> str | None:
        """The text of an untrusted template file; None if there is no such file. Raises Refusal."""


def text_or_nothing(host: Host, path: str, limit: int) -> str:
    try:
        return host.read(path, limit)
    except Unreadable:
        return ""


def subfolders(host: Host, folder: str) -> Iterator[str]:
    """The subfolders to search, which leaves out symlinks, dependencies, virtual environments and git worktrees."""
    for name, kind in host.listing(folder).items():
        if kind == "folder" and name not in NEVER_ENTERED:
            inside = host.listing(path := paths.join(folder, name))
            is_copy = inside.get(".git") == "file" and _is_worktree(host, path) and repository_of(host, folder)
            if "pyvenv.cfg" not in inside and "conda-meta" not in inside and not is_copy:
                yield path


def _is_worktree(host: Host, folder: str) -> bool:
    return bool(_WORKTREE.fullmatch(host.head(paths.join(folder, ".git"))))


def folders_under(host: Host, folder: str, skip: tuple[str, ...] = ()) -> Iterator[str]:
    """`folder` and every folder below it but hidden ones, each before its own subfolders."""
    yield folder
    for path in subfolders(host, folder):
        if not paths.name(path).startswith(".") and path not in skip:
            yield from folders_under(host, path, skip)


def files_under(host: Host, top: str, skip: tuple[str, ...] = ()) -> Iterator[str]:
    """Every file below `top` that is not hidden. A folder's own files come before those of its subfolders."""
    for folder in folders_under(host, top, skip):
        prefix = folder.rstrip("/") + "/"
        yield from (prefix + name for name, kind in host.listing(folder).items() if kind == "file" and name[0] != ".")


def named(host: Host, folder: str, name: str) -> str | None:
    """The path of `name` in `folder`, in whatever letter case it has there."""
    listing = host.listing(folder)
    if name in listing:
        return paths.join(folder, name)
    variants = (name.lower(), name.capitalize(), name.upper(), name.upper().replace(".MD", ".md"))
    return next((paths.join(folder, variant) for variant in variants if variant in listing), None)


def repository_of(host: Host, folder: str) -> str | None:
    return next((path for path in paths.ancestors(folder) if ".git" in host.listing(path)), None)

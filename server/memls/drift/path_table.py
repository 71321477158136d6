"""Finding files and folders by the end of their path, which is how notes cite them."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property
from posixpath import splitext

from memls.text.globs import matches


class PathTable:
    def __init__(self, files: Collection[str]) -> None:
        self._files = sorted(files)
        self._files_by_stem = _by_stem(self._files)

    def has(self, cited: str) -> bool:
        """An import names a file without its suffix, so that counts too."""
        named = self._files_by_stem.get(_stem(cited), ())
        is_file = any(_ends_with(path, cited) or _ends_with(splitext(path)[0], cited) for path in named)
        return is_file or bool(self.folders_ending(cited))

    def files_ending(self, cited: str) -> list[str]:
        return [path for path in self._files_by_stem.get(_stem(cited), ()) if _ends_with(path, cited)]

    def folders_ending(self, cited: str) -> list[str]:
        return [path for path in self._folders_by_stem.get(_stem(cited), ()) if _ends_with(path, cited)]

    def files_in(self, folders: Iterable[str]) -> list[str]:
        # In order, "0" follows "/".
        ranges = (slice(*(bisect_left(self._files, folder + sign) for sign in "/0")) for folder in folders)
        return [path for within in ranges for path in self._files[within]]

    def matching(self, glob: str) -> list[str]:
        """The files that the glob matches, from any folder."""
        needle = max(re.split(r"\{[^}]*\}|[*?/]", glob), key=len)
        anywhere = "**/" + glob.replace("[", r"\[")
        return [path for path in self._files if needle in path and matches(anywhere, path)]

    @cached_property
    def _folders_by_stem(self) -> dict[str, list[str]]:
        folders: set[str] = set()
        for path in self._files:
            while (path := path.rpartition("/")[0]) and path not in folders:
                folders.add(path)
        return _by_stem(sorted(folders))


def _ends_with(path: str, cited: str) -> bool:
    return path == cited or path.endswith("/" + cited)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _by_stem(paths: list[str]) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for path in paths:
        table.setdefault(_stem(path), []).append(path)
    return table

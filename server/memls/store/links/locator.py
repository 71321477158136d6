"""Finding out what exists at a path, for links that lead beyond a store's own files."""

from collections.abc import Container

from memls.model.host import Host
from memls.text import paths


class Locator:
    def __init__(self, host: Host, root: str) -> None:
        self._host = host
        self._root = root
        self.deleted: set[str] = set()
        """The paths that are gone, though the host may still list them."""
        self.results: dict[str, str | None] = {}
        """What each earlier lookup found, so that a warm start can tell which answers have changed."""

    def copy(self) -> "Locator":
        copy = Locator(self._host, self._root)
        copy.deleted, copy.results = self.deleted.copy(), self.results.copy()
        return copy

    def find(self, path: str, files: Container[str]) -> str | None:
        """The file or folder at `path`, as the disk spells it. `files` are known to exist."""
        if path in files or (paths.within(self._root, path) and path not in self.deleted):
            return path
        if path in self.deleted or path == (above := paths.parent(path)) or (folder := self.find(above, files)) is None:
            return None
        listing, name = self._host.listing(folder), paths.name(path)
        if name not in listing and not name.isascii():
            name = next((other for other in listing if paths.nfc(other) == paths.nfc(name)), name)
        found = paths.join(folder, name)
        is_there = name in listing or self._host.is_unlistable(folder)
        return found if is_there and found not in self.deleted else None

    def outdated(self, files: Container[str]) -> list[str]:
        """The paths in `results` at which something else is found now."""
        return [path for path, found in self.results.items() if self.find(path, files) != found]

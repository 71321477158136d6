"""The editor's open files, and whether each differs from the disk."""

from memls.config.toml_file import MAX_BYTES
from memls.model.host import Unreadable
from memls.system.disk import DiskHost
from memls.text.lines import BOM, to_lf


class Buffers:
    def __init__(self, host: DiskHost) -> None:
        self._host = host
        self.behind: dict[str, str] = {}
        """The unedited buffers that the editor has yet to reload. The disk is read in their place."""
        self._clean: set[str] = set()

    def paths(self) -> list[str]:
        return [*self._host.buffers, *self.behind]

    def text(self, path: str) -> str | None:
        return self._host.buffers.get(path, self.behind.get(path))

    def put(self, path: str, text: str | None) -> None:
        self._clean.discard(path)
        self.behind.pop(path, None)
        self._host.hidden.discard(path)
        if text is None:
            self._host.buffers.pop(path, None)
        else:
            self._host.buffers[path] = text

    def is_unsaved(self, path: str) -> bool:
        return path in self._host.buffers and path not in self._clean and not self._matches_disk(path)

    def saved(self, path: str) -> str | None:
        try:
            return self._host.read_disk(path, len(self.text(path) or "") * 4 + MAX_BYTES)
        except Unreadable:
            return None

    def follow_disk(self) -> list[str]:
        """Switch to the disk for each unedited buffer that is out of date, and back once the editor has reloaded it.

        Neovim reloads a hidden buffer only when it is shown, and until then its old text would raise false alarms.
        Returns the files that were switched.
        """
        switched = []
        for path in self.paths():
            if self._matches_disk(path):
                self._clean.add(path)
                if path in self.behind:
                    self._host.buffers[path] = self.behind.pop(path)
                    switched.append(path)
            elif path in self._clean and path not in self.behind:
                self.behind[path] = self._host.buffers.pop(path)
                switched.append(path)
        return switched

    def _matches_disk(self, path: str) -> bool:
        return _as_edited(self.text(path) or "") == _as_edited(self.saved(path) or "")


def _as_edited(text: str) -> str:
    """`text` without what editors change by themselves: a BOM, the kind of line ends, and a final one."""
    return to_lf(text.removeprefix(BOM)).removesuffix("\n")

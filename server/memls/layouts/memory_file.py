"""A `MEMORY.md` that stands alone, at the top of a project or in one of its dot-folders, and holds the facts itself."""

from typing import Self

from memls.model.host import Host
from memls.model.layout import Layout
from memls.text import paths


class MemoryFile(Layout):
    name = "memory-file"
    markers = ("MEMORY.md",)
    links_only = True
    takes_notes = False

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        listing = host.listing(folder)
        is_usual_place = ".git" in listing or paths.name(folder).startswith(".")
        return cls.at(host, folder) if "MEMORY.md" in listing and is_usual_place else None

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        return cls(folder, folder, (), (paths.join(folder, "MEMORY.md"),))

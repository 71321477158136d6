"""Markdown memory with no conventions: Serena, memory banks, daily notes, or any folder the user names."""

from typing import Self

from memls.layouts.detection import is_folder
from memls.model.host import Host
from memls.model.layout import Layout
from memls.text import paths


class Plain(Layout):
    name = "plain"
    description = "Any folder of Markdown, with link and safety rules only"
    usual_folder = "notes"
    markers = ("dendron.yml",)
    links_only = True

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        if folder.endswith(("/.serena/memories", "/memory-bank")):
            return cls.at(host, folder)
        if "MEMORY.md" in host.listing(folder) and is_folder(host, folder, "memory"):
            notes = paths.join(folder, "memory")
            inside = host.listing(notes)
            if any(map(paths.is_markdown, inside)) and not {"MEMORY.md", "INDEX.md"} & inside.keys():
                return cls(folder, notes, (notes,), (paths.join(folder, "MEMORY.md"),))
        return None

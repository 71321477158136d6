"""Claude Code's memory folder, and structured-memory: `MEMORY.md` beside notes with `name` and `description`."""

import re
from collections.abc import Mapping
from typing import ClassVar, Self
from urllib.parse import unquote

from memls.layouts.detection import is_folder, named_for_memory, own_files, sample_keys
from memls.model.entry import Entry, Role
from memls.model.host import Host
from memls.model.layout import Budget, Layout, body_below, is_sub_index, titled
from memls.model.records import Note
from memls.syntax.fields import Value, render_frontmatter
from memls.text import paths
from memls.text.patterns import regex

_KNOWN_FOLDER = regex(r"/\.claude/(?:memory|projects/[^/]+/memory|agent-memory(?:-local)?/[^/]+)$")
_LISTED = regex(r"\]\(<?(?:\./)?([^()<>:#]+\.md)|\[\[([^\[\]|#]+)")
_TYPES = ("user", "feedback", "project", "reference")


class Agent(Layout):
    name = "agent"
    description = "Claude Code memory: MEMORY.md over a folder of notes"
    usual_folder = "memory"
    markers = ("MEMORY.md",)
    budget = Budget("warning", truncates=True)
    required = ("name", "description", "type")
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {"type": _TYPES}
    reasoned_types = ("feedback", "project")
    open_choices = True
    source_type = "reference"
    default_type = "project"

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        listing = host.listing(folder)
        if _KNOWN_FOLDER.search(folder):
            return cls.at(host, folder) if any(map(paths.is_markdown, listing)) else None
        if "MEMORY.md" not in listing and not named_for_memory(folder):
            return None
        notes = [keys for keys in sample_keys(host, own_files(host, folder)) if {"name", "description"} <= keys.keys()]
        if "MEMORY.md" not in listing:
            return cls.at(host, folder) if any("type" in keys for keys in notes) else None
        if notes or named_for_memory(folder):
            return cls.at(host, folder)
        # At the top of a repository, a link to the README does not make the project's documents memories.
        listed = {name for name in _listed(host, folder) if "/" not in name and not paths.stem(name).isupper()}
        return cls.at(host, folder) if listed & listing.keys() else None

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        index = paths.join(folder, "MEMORY.md")
        sources = paths.join(folder, "_sources")
        if ".git" not in host.listing(folder) or named_for_memory(folder):
            return cls(folder, folder, (folder,), index=index, sources=sources)
        linked = {name.partition("/")[0] for name in _listed(host, folder)} | {"_sources"}
        folders = [
            paths.join(folder, name) for name in sorted(linked - {"docs", ".."}) if is_folder(host, folder, name)
        ]
        return cls(folder, folder, tuple(folders), index=index, sources=sources, flat=True)

    @property
    def tier(self) -> str:
        if self.project or "/.claude/projects/" in self.root:
            return "home"
        return "project-local" if self.private_folder else ""

    @property
    def breadth(self) -> int | None:
        """The home tier counts as the narrowest, because Claude Code keeps it for one person in one project."""
        return 0 if self.tier else None

    @property
    def is_main(self) -> bool:
        """A subagent's memory is not the main one, because only that subagent reads it."""
        return not paths.parent(self.root).endswith(("/.claude/agent-memory", "/.claude/agent-memory-local"))

    @property
    def private_folder(self) -> str | None:
        above = paths.parent(self.root)
        return above if above.endswith("/.claude/agent-memory-local") else None

    def role(self, path: str) -> Role:
        return "index" if is_sub_index(path) or paths.name(path) == "MEMORY.md" else super().role(path)

    def is_ordinary(self, path: str) -> bool:
        is_documentation = self.flat and paths.within(path, paths.join(self.root, "docs"))
        return super().is_ordinary(path) and not is_documentation

    def scaffold(self) -> dict[str, str]:
        return {paths.join(self.root, "MEMORY.md"): "# Memory\n"}

    def recognisable(self) -> bool:
        return named_for_memory(self.root) or bool(_KNOWN_FOLDER.search(self.root))

    def derive(self, entry: Entry, key: str) -> Value | None:
        prefix = re.split("[-_]", entry.stem)[0].lower()
        known = {"name": entry.stem, "description": entry.summary, "type": prefix if prefix in _TYPES else ""}
        return known.get(key) or None

    def fields_for_new_entry(self, path: str, note: Note) -> dict[str, Value]:
        fields: dict[str, Value] = {
            "name": paths.stem(path),
            "description": note.summary or note.title,
            "type": note.type or self.default_type,
            "source": note.source,
            "tags": list(note.tags),
            "confidence": note.confidence,
        }
        return {key: value for key, value in fields.items() if value}

    def compose(self, path: str, note: Note, sibling: Entry | None) -> str:
        fields = self.fields_for_new_entry(path, note)
        top = {key: fields.pop(key) for key in ("name", "description")}
        nests = sibling is not None and "metadata" in sibling.fields
        frontmatter = render_frontmatter(top, fields) if nests else render_frontmatter(top | fields)
        if note.summary and note.title.removesuffix("…").lower() not in note.summary.lower():
            return f"{frontmatter}\n{titled(note)}"  # No field would keep this title.
        return frontmatter + body_below(note)


def _listed(host: Host, folder: str) -> set[str]:
    found = _LISTED.findall(host.head(paths.join(folder, "MEMORY.md")))
    return {unquote(path) or f"{name}.md" for path, name in found}

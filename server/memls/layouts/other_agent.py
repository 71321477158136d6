"""The memory of Hermes, Letta, Codex or Gemini CLI. Each has a `MEMORY.md`, and none follows Claude Code's rules."""

from typing import Self

from memls.layouts.detection import own_files, sample_keys
from memls.model.host import Host
from memls.model.layout import Layout
from memls.text import paths
from memls.text.patterns import regex

_KNOWN_FOLDER = regex(
    r"/(?:\.hermes(?:/profiles/[^/]+)?/memories|\.codex/memories|\.letta/agents/[^/]+/memory|\.gemini/tmp/[^/]+/memory)$"
)
_MARKER_FILES = ("memory_summary.md", "raw_memories.md", ".memfs.config.json")
_HERMES_SEPARATOR = regex(r"[\r\n]§[ \t]*[\r\n]")


class OtherAgent(Layout):
    name = "other-agent"
    markers = ("MEMORY.md",)
    links_only = True
    takes_notes = False

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        listing = host.listing(folder)
        if _KNOWN_FOLDER.search(folder):
            return cls.at(host, folder)
        if "MEMORY.md" not in listing:
            return None
        is_marked = any(name in listing for name in _MARKER_FILES)
        is_hermes = _HERMES_SEPARATOR.search(host.head(paths.join(folder, "MEMORY.md")))
        return cls.at(host, folder) if is_marked or is_hermes or _is_letta(host, folder) else None


def _is_letta(host: Host, folder: str) -> bool:
    """Whether the folder is a git repository of its own, whose notes have exactly `name` and `description`."""
    if ".git" not in host.listing(folder) or "/.claude/" in folder:
        return False
    notes = list(sample_keys(host, own_files(host, folder)))
    return bool(notes) and all(keys.keys() == {"name", "description"} for keys in notes)

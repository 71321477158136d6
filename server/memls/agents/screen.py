"""Telling the commonest harmless write without loading the parser or the rules."""

from memls.disk.finding.discover import sites_at
from memls.disk.host import DiskHost
from memls.safety.hidden import find_hidden
from memls.safety.markers import find_markers
from memls.safety.secrets import find_secrets
from memls.text import paths

_GUARDED_WORDS = ("trust", "verified", "review", "manual")


def is_plain_note(path: str, folder: str, before: str, after: str) -> bool:
    """Markdown that is no log or source, with nothing that the guard could object to. False means only: look closer."""
    both = f"{before}\n{after}".lower()
    # YAML escapes and HTML entities can spell the guarded words.
    if not paths.is_markdown(path) or "\\" in both or "&#" in both or any(word in both for word in _GUARDED_WORDS):
        return False
    if find_markers(after) or find_hidden(after) or find_secrets(after):
        return False
    roles = {site.layout.role(path) for site in sites_at(DiskHost(), path, [folder])}
    return roles <= {"entry", "index", "page"}

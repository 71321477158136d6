"""Dependency keys: the names of the things that a check can read.

A check records the key of all that it reads, misses included, and runs again when one of them is invalidated.
Keys are strings so that the cache can search them without unpacking them.
"""

from memls.model.entry import Facts
from memls.text import paths
from memls.text.prose import loose

# Lists of the store's files
DOCUMENTS = "documents"
INDEXES = "indexes"
FRONT_PAGE = "front page"
UNLISTABLE_FOLDERS = "folders"
QUARANTINED_FILES = "state:quarantined"
NOTE_NAMES = "names"
TITLES = "titles"
LISTED_PARTS = "listed parts"

# The flags that `FactsIndex` derives from the whole store
TRACKS_TRUST = "tracks trust"
FOLLOWS_CONVENTION = "convention"
HAS_SEVERAL_ENTRIES = "several"
HOLDS_QUARANTINED = "quarantine"
HOLDS_UNREADABLE = "unreadable"
LINKS_FROM_TOP = "links from top"

# State outside the store
CLOCK = "clock"
GIT = "git"
HISTORY = "history"
VAULT = "vault"
PROJECT_FILES = "project files"

_NAME = "name:"
_LINK = "link:"


def text(path: str) -> str:
    return "text:" + path


def facts(path: str) -> str:
    return "facts:" + path


def anchors(path: str) -> str:
    return "anchors:" + path


def location(path: str) -> str:
    """Whether anything exists at `path`, and whether it is retired or a hub."""
    return "path:" + paths.nfc(path)


def listed(path: str) -> str:
    """Whether an index leads to `path`."""
    return "listed:" + path


def titles_in(folder: str) -> str:
    return "titles:" + folder


def files_named(stem: str) -> str:
    return "file:" + loose(stem)


def vault_files_named(stem: str) -> str:
    return "vault:" + loose(stem)


def notes_named(name: str) -> str:
    """The files that have `name` as their name, id, alias or title."""
    return _NAME + loose(name)


def wikilinks_to(loose_name: str) -> str:
    return "wikilink:" + loose_name


def citations_of(source: str) -> str:
    """The entries that cite `source`, which is a whole path or a loose name."""
    return "cites:" + source


def sources_with(digest: str) -> str:
    """The raw sources whose body has this digest."""
    return "digest:" + digest


def usually_lacks(field: str) -> str:
    return "lacks " + field


def day(ordinal: int) -> str:
    """Whether the day with this ordinal has come."""
    return f"day:{ordinal}"


def link_to(path: str) -> str:
    """The key that each file with a link to `path` records. Its dependents are thus the backlinks of `path`."""
    return _LINK + path


def is_link(key: str) -> bool:
    return key.startswith(_LINK)


def citation_of(path: str) -> str:
    """The key that each file records which names `path` as a source without linking it."""
    return "named:" + path


def backlinks(path: str) -> str:
    return "linked:" + path


def changed_backlinks(changed: set[str]) -> list[str]:
    """The `backlinks` key for each `link_to` key that a file has started or stopped recording."""
    return [backlinks(subject(key)) for key in changed if is_link(key)]


def changed_files(changed: set[str]) -> list[str]:
    """The files whose text has changed, by the keys that updates invalidated."""
    return sorted(subject(key) for key in changed if key.startswith(text("")))


def subject(key: str) -> str:
    """The path or name that `key` is about. It is empty for a key about the whole store."""
    return key.partition(":")[2]


def of_file(path: str) -> str:
    """The key under which a file is found by its stem."""
    return files_named(paths.stem(path))


def of_facts(known: Facts | None) -> set[str]:
    """The keys under which a file with these Facts is found."""
    if known is None:
        return set()
    names = {notes_named(name) for name in (*known.names, *known.aliases, known.title) if name}
    states = {QUARANTINED_FILES} if known.is_quarantined else set()
    bodies = map(sources_with, known.digests[-2:])  # A digest that is only declared proves nothing.
    return names.union(states, bodies, map(wikilinks_to, known.wikilinks), map(citations_of, known.cites))


def changed_by_facts(path: str, old: Facts | None, new: Facts | None) -> set[str]:
    """The keys to invalidate when the Facts of `path` change from `old` to `new`."""
    before, after = of_facts(old), of_facts(new)
    changed = {facts(path), TITLES, titles_in(paths.parent(path)), *(before ^ after)}
    changed.update(key for key in before | after if key.startswith(_NAME))
    if _names(old) != _names(new):
        changed.add(NOTE_NAMES)
    if old and new and (old.retired, old.is_hub) != (new.retired, new.is_hub):
        changed.add(location(path))
    return changed


def _names(known: Facts | None) -> object:
    return known and (known.names, known.aliases, known.is_live)

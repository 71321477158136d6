"""A store's files, read on demand, with a record of what each check has read.

Each query records a dependency key (see `keys`). `update` returns the keys that a change invalidates, so only the
files that recorded them need checking again.
"""

import copy
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, TypeVarTuple, cast

from memls.model.entry import Entry, Facts
from memls.model.history import History
from memls.model.host import BAD_NAME, LEADS_OUT, Host, Unreadable, files_under, folders_under, repository_of
from memls.model.layout import Layout
from memls.model.settings import Settings
from memls.store import keys
from memls.store.entries import read_entry
from memls.store.facts_index import FactsIndex, Table
from memls.store.links.locator import Locator
from memls.text import paths
from memls.text.globs import matches
from memls.text.prose import loose

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


class Store:
    def __init__(self, layout: Layout, host: Host, settings: Settings, nested: tuple[str, ...] = ()) -> None:
        self.layout = layout
        self.host = host
        self.settings = settings
        self.nested = nested
        """The folders inside this store that belong to other stores."""
        self.repository = repository_of(host, layout.root)
        self.project = layout.project or self.repository
        """The folder of the code that this memory is about."""
        self.by_meaning: Callable[[str], list[tuple[str, float]]] = lambda text: []
        """Finds the entries nearest to a text with an embedding model, with their cosines.

        Without a model it finds none.
        """
        self.reads: Callable[[], Mapping[str, int]] = dict
        """Counts how often agents have read each note. It may be slow, and no finding may rest on it."""
        self.readers_of: Callable[[Collection[str]], Iterable[str]] | None = None
        """Finds the files whose check read any of some keys, or is still to come. The store's checker sets it."""
        self.changed_in_fork: set[str] | None = None
        """In a fork, the keys that its own changes have invalidated."""
        self.history: History | None = None
        """The history of that code, once it has been handed over. Rules ask for it with `repository.history_of`."""
        self.history_state: str | None = None
        """The state of the history that findings rest on. It is empty if unknown, and None if none rests on it."""
        self.revision = 0
        """A counter that rises with every change, for use as a cache key."""
        self.facts_revision = 0
        """A counter that rises when a file comes or goes or its Facts change, but not when only prose changes."""
        self.files: dict[str, None] = dict.fromkeys(self.scan())
        """Every file of the store, Markdown or not."""
        self._entries: dict[str, Entry] = {}
        self._facts = FactsIndex(counts_sources=layout.has_trust)
        self._outside: dict[str, Entry] = {}
        self.outside_read: set[str] = set()
        """The files outside the store that have been read."""
        self.locator = Locator(host, layout.root)
        self.known_anchors: dict[str, dict[str, None]] = {}
        """The anchors of each file for which they were needed, here, in a worker process or in a cached run."""
        self._unread = set(filter(paths.is_markdown, self.files))
        self._recorded: set[str] | None = None
        self._by_file: Table | None = None
        """This table is built on first use, because a warm run often does not need it."""
        self._unlistable: list[str] | None = None
        self._files_revision = 0
        self._cached: dict[str, tuple[int, dict[Hashable, tuple[Any, set[str]]]]] = {}
        """For each counter, the value at which results were kept, and those results with their keys."""

    @property
    def root(self) -> str:
        return self.layout.root

    def scan(self) -> Iterator[str]:
        """The store's files as the host lists them now."""
        layout = self.layout
        loose_files = [paths.join(layout.root, name) for name in self.host.listing(layout.root) if layout.flat]
        for path in (*layout.loose_files, *loose_files):
            if self.host.listing(paths.parent(path)).get(paths.name(path)) == "file" and layout.owns(path):
                yield path
        for folder in layout.folders:
            if folder not in self.nested:
                yield from files_under(self.host, folder, self.nested)

    def unlistable_folders(self) -> list[str]:
        """The store's folders that cannot be listed. Their files are unknown, and must not count as deleted."""
        self.depend_on(keys.UNLISTABLE_FOLDERS)
        if self._unlistable is None:
            folders = (found for top in self.layout.folders for found in folders_under(self.host, top, self.nested))
            self._unlistable = list(filter(self.host.is_unlistable, folders))
        return self._unlistable

    def owns(self, path: str) -> bool:
        return self.layout.owns(path) and not any(paths.within(path, folder) for folder in self.nested)

    def documents(self) -> list[str]:
        return sorted(filter(paths.is_markdown, self.files))

    def entries(self) -> Iterator[Entry]:
        return map(self.entry, self.documents())

    def documents_reading(self, wanted: Iterable[str] = ()) -> list[str]:
        """The documents whose links may depend on these keys, or on what was changed in this fork.

        It spares an operation from parsing the whole store. Without a finished check, all documents are returned.
        """
        if self.readers_of is None:
            return self.documents()
        changed = self.changed_in_fork or set()
        found = {*self.readers_of(changed.union(wanted)), *keys.changed_files(changed)}
        return sorted(path for path in found if path in self.files and paths.is_markdown(path))

    def text(self, path: str) -> str:
        """A file's text, without parsing or keeping it. It is empty if the file cannot be read."""
        if path in self._entries:
            return self._entries[path].text
        try:
            return self._read(path)
        except Unreadable:
            return ""

    def may_read(self, path: str) -> bool:
        """A note can link any file on the machine, and that is no reason to open one outside the project."""
        return not self.host.link_out(path) and (self.owns(path) or self.host.may_name(self.root, path))

    def _read(self, path: str) -> str:
        if path not in self.files and not self.may_read(path):
            raise Unreadable(LEADS_OUT)
        if not path.isascii() and not paths.is_unicode(self.display(path)):
            raise Unreadable(BAD_NAME)
        return self.host.read(path, self.settings.limits.file_bytes)

    def loaded_entries(self) -> list[Entry]:
        """The entries that are parsed already, for answers that must not wait."""
        return list(self._entries.values())

    def loaded_text(self, path: str) -> str:
        return self._entries[path].text if path in self._entries else ""

    def unload(self, path: str) -> None:
        """Let go of a file's text, and keep its Facts. It is read from the host again if it is needed."""
        self._entries.pop(path, None)

    def all_facts(self) -> list[tuple[str, Facts]]:
        """Each document with its Facts, in order. After a cached check, that reads no file."""
        self.read_all()
        return sorted(self._facts.by_path.items())

    def known_facts(self, path: str) -> Facts | None:
        return self._facts.by_path.get(path)

    def display(self, path: str) -> str:
        """The path by which messages name a file."""
        return paths.relative(path, self.root)

    # Dependencies

    @contextmanager
    def recording(self) -> Iterator[set[str]]:
        """Collect the keys of all that is read inside the block. An enclosing recording does not get them."""
        outer = self._recorded
        self._recorded = set()
        try:
            yield self._recorded
        finally:
            self._recorded = outer

    def depend_on(self, key: str) -> None:
        if self._recorded is not None:
            self._recorded.add(key)

    def depend_on_all(self, more: Iterable[str]) -> None:
        if self._recorded is not None:
            self._recorded.update(more)

    def cached(self, compute: Callable[["Store", *_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """`compute(store, *arguments)`, kept until the store changes. Each call records what the first one read."""
        return self._kept("revision", self.revision, compute, arguments)

    def cached_by_facts(self, compute: Callable[["Store", *_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """Like `cached`, for a result that rests only on the list of files and their Facts, and so outlasts typing."""
        return self._kept("facts", self.facts_revision, compute, arguments)

    def _kept(self, counter: str, now: int, compute: Callable[..., _Result], arguments: tuple[object, ...]) -> _Result:
        if counter not in self._cached or self._cached[counter][0] != now:
            self._cached[counter] = now, {}
        results, key = self._cached[counter][1], (compute, arguments)
        if key not in results:
            with self.recording() as recorded:
                results[key] = compute(self, *arguments), recorded
        self.depend_on_all(results[key][1])
        return cast(_Result, results[key][0])

    # Queries that record their keys

    def entry(self, path: str) -> Entry:
        """The parsed Markdown file at `path`, which need not be in the store."""
        self.depend_on(keys.text(path))
        return self._load(path)

    def facts(self, path: str) -> Facts | None:
        """The Facts of one of the store's own Markdown files, or None for any other path."""
        self.depend_on(keys.facts(path))
        return self._read_facts(path)

    def retired(self, path: str) -> str:
        return facts.retired if (facts := self._facts_for_link(path)) else ""

    def is_hub(self, path: str) -> bool:
        return (facts := self._facts_for_link(path)) is not None and facts.is_hub

    def _facts_for_link(self, path: str) -> Facts | None:
        """Like `facts`, but it records the `location` key, so that a new date in a note does not recheck the index."""
        self.depend_on(keys.location(path))
        return self._read_facts(path)

    def anchors(self, path: str) -> Iterable[str]:
        self.depend_on(keys.anchors(path))
        if path not in self.files:
            return self._load(path).document.anchors
        if path not in self.known_anchors:
            self.known_anchors[path] = dict.fromkeys(self._load(path).document.anchors)
        return self.known_anchors[path]

    def locate(self, path: str) -> str | None:
        """The file or folder at `path`, as the disk spells it. Composed and decomposed accents are the same."""
        self.depend_on(keys.location(path))
        if path in self.files:
            return path
        found = self.locator.find(path, self.files)
        if found or not paths.is_markdown(path) or not self.owns(path):
            self.locator.results[path] = found
        return found

    def files_like(self, name: str) -> tuple[str, ...]:
        """The files whose stem is loosely `name`."""
        if self._by_file is None:
            self._by_file = Table((path, [keys.of_file(path)]) for path in self.files)
        self.depend_on(key := keys.files_named(name))
        return self._by_file.get(key)

    def named_like(self, name: str) -> tuple[str, ...]:
        """The files with a name, id, alias or title that is loosely `name`."""
        return self._find(keys.notes_named(name))

    def citing(self, source: str) -> tuple[str, ...]:
        """The entries that cite the raw source `source`, by its path or its name."""
        found = self._find(keys.citations_of(paths.nfc(source))) + self._find(
            keys.citations_of(loose(paths.stem(source)))
        )
        self.depend_on_all(keys.facts(path) for path in found)
        return found

    def sources_with(self, digest: str) -> tuple[str, ...]:
        """The raw sources whose body has this digest, give or take a final newline."""
        return self._find(keys.sources_with(digest))

    def all_documents(self) -> list[str]:
        """Like `documents`, but it records a key that is invalidated when any of them comes or goes."""
        self.depend_on(keys.DOCUMENTS)
        return self.documents()

    def wikilinking(self, name: str) -> tuple[str, ...]:
        """The entries and pages with a wikilink to `name`."""
        return self._find(keys.wikilinks_to(loose(name)))

    def is_excluded(self, path: str) -> bool:
        """Whether only the safety rules apply to it, by configuration or because it belongs to another project."""
        if (known := self.settings.instructions.get(path)) and known.is_vendored:
            return True
        globs = self.settings.excluded
        return any(paths.within(path, top) and matches(glob, paths.relative(path, top)) for top, glob in globs)

    def quarantined(self) -> tuple[str, ...]:
        return self._find(keys.QUARANTINED_FILES)

    def indexes(self) -> list[str]:
        self.depend_on(keys.INDEXES)
        return list(self._kept("files", self._files_revision, Store._find_indexes, ()))

    def _find_indexes(self) -> list[str]:
        known = [path for path, facts in self._facts.by_path.items() if facts.role == "index"]
        return sorted(known + [path for path in self._unread if self.layout.role(path) == "index"])

    @property
    def tracks_trust(self) -> bool:
        if not self.layout.has_trust or self.layout.demands_trust or self.settings.require_trust:
            return self.layout.has_trust
        return self._flag(keys.TRACKS_TRUST)

    @property
    def follows_convention(self) -> bool:
        """Whether at least half of the entries carry some of the layout's fields."""
        return self._flag(keys.FOLLOWS_CONVENTION)

    def usually_lacks(self, field: str) -> bool:
        """Whether most entries do without this field, which makes that the store's habit."""
        return self._flag(keys.usually_lacks(field))

    def requires(self, field: str) -> bool:
        """Whether one of the layout's fields is asked for here: if trust is tracked, or else if that is the habit."""
        return self.tracks_trust if self.layout.has_trust else not self.usually_lacks(field)

    @property
    def has_several_entries(self) -> bool:
        return self._flag(keys.HAS_SEVERAL_ENTRIES)

    @property
    def links_from_top(self) -> bool:
        """Whether its habit is to write a link's path from the folder of its pages, and not from the note."""
        return self._flag(keys.LINKS_FROM_TOP)

    @property
    def holds_quarantined(self) -> bool:
        return self._flag(keys.HOLDS_QUARANTINED)

    @property
    def holds_unreadable(self) -> bool:
        """Whether some files cannot be read, so that their names and links are unknown."""
        return self._flag(keys.HOLDS_UNREADABLE) or bool(self.unlistable_folders())

    @property
    def front_page(self) -> str:
        """The file on which findings about the whole store are reported."""
        self.depend_on(keys.FRONT_PAGE)
        return self._front_page()

    def _front_page(self) -> str:
        if self.layout.index in self.files:
            return str(self.layout.index)
        return self._kept("files", self._files_revision, Store._first_document, ())

    def _first_document(self) -> str:
        return min(filter(paths.is_markdown, self.files), default=self.layout.index or self.root)

    @property
    def unread(self) -> int:
        """How many Markdown files have no Facts yet."""
        return len(self._unread)

    def read_one(self) -> None:
        self._load(self._unread.pop())

    def read_all(self) -> None:
        # Going through a set that was once large is slow even when it is empty.
        while self._unread:
            self.read_one()

    def learn(self, known: Mapping[str, Facts]) -> None:
        """Take the Facts of files from the cache or from another process, without reading them."""
        self._learn({path: facts for path, facts in known.items() if path not in self._facts.by_path})
        self._unread = {path for path in self.files.keys() - self._facts.by_path.keys() if paths.is_markdown(path)}

    # Changes

    def update(self, path: str, exists: bool, text: str | None = None) -> set[str]:
        """Apply a change to `path`, and return the keys that it invalidates. Without `text`, the host is read."""
        changed = self._apply(path, exists, text)
        if self.changed_in_fork is not None:
            self.changed_in_fork |= changed
        return changed

    def _apply(self, path: str, exists: bool, text: str | None) -> set[str]:
        self.revision += 1
        changed = {keys.text(path), *([keys.PROJECT_FILES] if not (exists and path in self.files) else [])}
        (self.locator.deleted.discard if exists else self.locator.deleted.add)(path)
        self._outside.pop(path, None)
        old_anchors = self.known_anchors.pop(path, None)
        if not self.owns(path):
            if text is not None and paths.is_markdown(path):
                self._load(path, text)
            return changed | {keys.anchors(path), keys.location(path), keys.vault_files_named(paths.stem(path))}
        if exists != (path in self.files):
            changed |= self._add_or_remove(path, exists)
        if not paths.is_markdown(path):
            return changed
        changed |= self._reload(path, exists, text)
        if old_anchors is not None and exists and old_anchors.keys() == self._load(path).document.anchors.keys():
            self.known_anchors[path] = old_anchors
        else:
            changed.add(keys.anchors(path))
        return changed

    def _reload(self, path: str, exists: bool, text: str | None) -> set[str]:
        """Parse a changed file again, and return the keys that a change in its Facts invalidates."""
        old_flags, facts_revision = self._facts.flags(), self.facts_revision
        self._entries.pop(path, None)
        old = self._facts.pop(path)
        self._unread.discard(path)
        new = self._load(path, text).facts if exists else None
        self.facts_revision = facts_revision + (old != new)
        if old == new:
            return set()
        changed_flags = {key for key, _ in self._facts.flags().items() ^ old_flags.items()}
        return keys.changed_by_facts(path, old, new) | changed_flags

    def fork(self, texts: Mapping[str, str | None]) -> "Store":
        """A copy of this store in which these files are written, or deleted where the text is None."""
        fork = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | set | Table | FactsIndex | Locator):
                setattr(fork, name, value.copy())
        fork.changed_in_fork, fork._cached = fork.changed_in_fork or set(), {}
        if self._unread:
            # What a change invalidates depends on counts over all files.
            fork.readers_of = None
        for path, text in texts.items():
            fork.update(path, text is not None, text)
        return fork

    def forget_secrets(self, path: str) -> None:
        """Call this before `path` changes. A path that it links may hold a secret, which the cache would keep."""
        results = self.locator.results
        entry = self._entries.get(path) if results else None
        if entry and entry.secrets:
            self.locator.results = {place: found for place, found in results.items() if not entry.leaks_into(place)}

    def forget_outside(self) -> None:
        self.revision += 1
        self._outside.clear()
        self._unlistable = None

    def forget_deleted(self) -> None:
        """Call this once the host agrees that the deleted files are gone."""
        self.locator.deleted.clear()

    def _add_or_remove(self, path: str, exists: bool) -> set[str]:
        front_page = self._front_page()
        self.facts_revision += 1
        self._files_revision += 1
        if exists:
            self.files[path] = None
        else:
            del self.files[path]
        if self._by_file:
            (self._by_file.add if exists else self._by_file.remove)(path, [keys.of_file(path)])
        # Its folders may come or go with it, but not the root.
        places = (place for place in paths.ancestors(path) if not paths.within(self.root, place))
        changed = {keys.DOCUMENTS, keys.of_file(path), *(keys.location(place) for place in places)}
        # Every file depends on the front page, so that key is invalidated only when it has to be.
        changed |= {keys.FRONT_PAGE} if self._front_page() != front_page else set()
        return changed | ({keys.INDEXES} if self.layout.role(path) == "index" else set())

    def _load(self, path: str, text: str | None = None) -> Entry:
        if entry := self._entries.get(path) or self._outside.get(path):
            return entry
        try:
            text = self._read(path) if text is None else text
            entry = read_entry(self.layout, path, text, is_excluded=self.is_excluded(path))
        except Unreadable as reason:
            entry = read_entry(self.layout, path, "", str(reason), self.is_excluded(path))
        if (known := self.settings.instructions.get(path)) and known.is_on_demand:
            entry.facts = entry.facts._replace(is_on_demand=True)
        if path not in self.files or not paths.is_markdown(path):
            self._outside[path] = entry
            self.outside_read.add(path)
            return entry
        self._entries[path] = entry
        self._unread.discard(path)
        if path not in self._facts.by_path:
            self._learn({path: entry.facts})
        return entry

    def _read_facts(self, path: str) -> Facts | None:
        if path in self._unread:
            self._load(path)
        return self._facts.by_path.get(path)

    def _learn(self, new: dict[str, Facts]) -> None:
        self.facts_revision += len(new)
        self._facts.add(new)

    def _flag(self, key: str) -> bool:
        self.read_all()
        self.depend_on(key)
        return self._facts.flags().get(key, False)

    def _find(self, key: str) -> tuple[str, ...]:
        self.read_all()
        self.depend_on(key)
        return self._facts.find(key)

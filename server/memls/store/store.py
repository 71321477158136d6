"""A store's files, read on demand, with a record of every question asked about them.

Each answer has a key. `update` returns the keys whose answers changed, so only the files that asked
them, misses included, need checking again.
"""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping

from memls.model.entry import Entry, Facts
from memls.model.host import Host, Unreadable, files_under, folders_under, repository_of
from memls.model.layout import Layout
from memls.model.settings import Settings
from memls.store.entries import read_entry
from memls.store.fact_counts import FactCounts
from memls.store.lookup import Table, fact_keys, file_key
from memls.text import paths
from memls.text.globs import matches
from memls.text.prose import loose


class Store:
    def __init__(self, layout: Layout, host: Host, settings: Settings, nested: tuple[str, ...] = ()) -> None:
        self.layout = layout
        self.host = host
        self.settings = settings
        self.nested = nested
        """Folders inside this store that belong to other stores."""
        self.repository = repository_of(host, layout.root)
        self.project = layout.project or self.repository
        """The folder of the code that this memory is about."""
        self.recorded_keys: set[str] = set()
        self.by_meaning: Callable[[str], list[tuple[str, float]]] = lambda text: []
        """The entries nearest to a text by an embedding model, with their cosines, where there is a model."""
        self.revision = 0
        self.facts_revision = 0
        """Rises when a file comes or goes or its Facts change, but not with prose."""
        self.files: dict[str, None] = dict.fromkeys(self.scan())
        """Every file of the store, Markdown or not."""
        self._entries: dict[str, Entry] = {}
        self._facts: dict[str, Facts] = {}
        self._outside: dict[str, Entry] = {}
        self.outside_read: set[str] = set()
        self.path_lookups: dict[str, str | None] = {}
        """What was found at each path beyond the store's files that anything asked about."""
        self.known_anchors: dict[str, dict[str, None]] = {}
        """Of the files whose anchors were asked for, in this process, another or an earlier one."""
        self._unread = {path for path in self.files if paths.is_markdown(path)}
        self._gone: set[str] = set()
        self._counts = FactCounts(counts_sources=layout.has_trust)
        self._by_file: Table | None = None
        self._by_fact: Table | None = None
        """Each table is built when it is first needed; a warm run often needs neither."""
        self._unlistable: list[str] | None = None
        self._files_revision = 0
        self._first_document = (-1, "")

    @property
    def root(self) -> str:
        return self.layout.root

    def scan(self) -> Iterator[str]:
        """The files that the host has now."""
        layout = self.layout
        loose_files = [paths.join(layout.root, name) for name in self.host.listing(layout.root) if layout.flat]
        for path in (*layout.loose_files, *loose_files):
            if self.host.listing(paths.parent(path)).get(paths.name(path)) == "file" and layout.owns(path):
                yield path
        for folder in layout.folders:
            yield from files_under(self.host, folder, self.nested) if folder not in self.nested else ()

    def unlistable_folders(self) -> list[str]:
        """The folders of the store that cannot be looked into. What they hold is unknown, not gone."""
        self.recorded_keys.add("folders")
        if self._unlistable is None:
            folders = (found for top in self.layout.folders for found in folders_under(self.host, top, self.nested))
            self._unlistable = list(filter(self.host.is_unlistable, folders))
        return self._unlistable

    def owns(self, path: str) -> bool:
        return self.layout.owns(path) and not any(paths.within(path, folder) for folder in self.nested)

    def documents(self) -> list[str]:
        return sorted(path for path in self.files if paths.is_markdown(path))

    def entries(self) -> Iterator[Entry]:
        return map(self.entry, self.documents())

    def loaded_entries(self) -> list[Entry]:
        """Those that are parsed already, for answers that must not wait."""
        return list(self._entries.values())

    def loaded_text(self, path: str) -> str:
        return self._entries[path].text if path in self._entries else ""

    def known_facts(self, path: str) -> Facts | None:
        return self._facts.get(path)

    def display(self, path: str) -> str:
        """How messages name a file."""
        return paths.relative(path, self.root)

    # Questions

    def entry(self, path: str) -> Entry:
        """The whole of any Markdown file, in the store or not."""
        self.recorded_keys.add("text:" + path)
        return self._load(path)

    def facts(self, path: str) -> Facts | None:
        """None for anything but the store's own Markdown."""
        self.recorded_keys.add("facts:" + path)
        return self._read_facts(path)

    def retired(self, path: str) -> str:
        return facts.retired if (facts := self._facts_for_link(path)) else ""

    def is_hub(self, path: str) -> bool:
        return (facts := self._facts_for_link(path)) is not None and facts.is_hub

    def _facts_for_link(self, path: str) -> Facts | None:
        """Under the key of `locate`, not of `facts`, so that an index is not checked again for each new date."""
        self.recorded_keys.add("path:" + paths.nfc(path))
        return self._read_facts(path)

    def anchors(self, path: str) -> Iterable[str]:
        self.recorded_keys.add("anchors:" + path)
        if path not in self.files:
            return self._load(path).document.anchors
        if path not in self.known_anchors:
            self.known_anchors[path] = dict.fromkeys(self._load(path).document.anchors)
        return self.known_anchors[path]

    def locate(self, path: str) -> str | None:
        """The file or folder at `path`, as the disk spells it. Composed and decomposed accents are the same."""
        self.recorded_keys.add("path:" + paths.nfc(path))
        if path in self.files:
            return path
        found = self._locate(path)
        if found or not paths.is_markdown(path) or not self.owns(path):
            self.path_lookups[path] = found
        return found

    def outdated_lookups(self) -> list[str]:
        """The keys of the paths where something else is found now."""
        return ["path:" + paths.nfc(path) for path, found in self.path_lookups.items() if self._locate(path) != found]

    def files_like(self, name: str) -> tuple[str, ...]:
        """The files whose stem is loosely `name`."""
        if self._by_file is None:
            self._by_file = Table((path, [file_key(path)]) for path in self.files)
        self.recorded_keys.add(key := "file:" + loose(name))
        return self._by_file.get(key)

    def named_like(self, name: str) -> tuple[str, ...]:
        """The files with a name, id, alias or title that is loosely `name`."""
        return self._ask("name:" + loose(name))

    def citing(self, source: str) -> tuple[str, ...]:
        found = self._ask("cites:" + paths.nfc(source)) + self._ask("cites:" + loose(paths.stem(source)))
        self.recorded_keys.update("facts:" + path for path in found)
        return found

    def all_documents(self) -> list[str]:
        """`documents`, for a question whose answer changes when any of them comes or goes."""
        self.recorded_keys.add("documents")
        return self.documents()

    def wikilinking(self, name: str) -> tuple[str, ...]:
        """The entries and pages with a wikilink to `name`."""
        return self._ask("wikilink:" + loose(name))

    def is_excluded(self, path: str) -> bool:
        globs = self.settings.excluded
        return any(paths.within(path, top) and matches(glob, paths.relative(path, top)) for top, glob in globs)

    def quarantined(self) -> tuple[str, ...]:
        return self._ask("state:quarantined")

    def indexes(self) -> list[str]:
        self.recorded_keys.add("indexes")
        known = [path for path, facts in self._facts.items() if facts.role == "index"]
        return sorted([*known, *(path for path in self._unread if self.layout.role(path) == "index")])

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores `path`."""
        return bool(self.ignored([path]))

    def ignored(self, files: list[str]) -> set[str]:
        """Those of `files` that git ignores."""
        self.recorded_keys.add("git")
        repository = self.repository
        inside = [path for path in files if repository and paths.within(path, repository)]
        folders = {folder for path in inside for folder in paths.ancestors(paths.parent(path))}
        self.recorded_keys.update("text:" + paths.join(folder, ".gitignore") for folder in folders)
        return self.host.ignored(repository, inside) if repository and inside else set()

    def former_names(self) -> frozenset[str]:
        """The loose names of the notes that git has seen in this store."""
        self.recorded_keys.add("git")
        return self.host.former_names(self.repository, self.layout.pages) if self.repository else frozenset()

    @property
    def tracks_trust(self) -> bool:
        if not self.layout.has_trust or self.layout.demands_trust or self.settings.require_trust:
            return self.layout.has_trust
        return self._flag("tracks trust")

    @property
    def follows_convention(self) -> bool:
        """At least half of the entries carry some of the layout's fields."""
        return self._flag("convention")

    def usually_lacks(self, key: str) -> bool:
        """Whether most entries do without this field, which makes that the store's habit."""
        return self._flag("lacks " + key)

    @property
    def has_several_entries(self) -> bool:
        return self._flag("several")

    @property
    def holds_quarantined(self) -> bool:
        return self._flag("quarantine")

    @property
    def holds_unreadable(self) -> bool:
        """Some of its files cannot be read, so their names and links are unknown."""
        return self._flag("unreadable") or bool(self.unlistable_folders())

    @property
    def front_page(self) -> str:
        """Where findings about the whole store appear."""
        self.recorded_keys.add("front page")
        return self._front_page()

    def _front_page(self) -> str:
        if self.layout.index in self.files:
            return str(self.layout.index)
        if self._first_document[0] != self._files_revision:
            first = min(filter(paths.is_markdown, self.files), default=self.layout.index or self.root)
            self._first_document = (self._files_revision, first)
        return self._first_document[1]

    @property
    def unread(self) -> int:
        return len(self._unread)

    def read_one(self) -> None:
        self._load(self._unread.pop())

    def read_all(self) -> None:
        for path in list(self._unread):
            self._load(path)

    def learn(self, known: Mapping[str, Facts]) -> None:
        """Take the Facts of files from the cache or from another process, without reading them."""
        self._learn({path: facts for path, facts in known.items() if path not in self._facts})
        self._unread = {path for path in self.files.keys() - self._facts.keys() if paths.is_markdown(path)}

    # Changes

    def update(self, path: str, exists: bool, text: str | None = None) -> set[str]:
        """Take in that `path` changed, reading it from the host unless `text` is given. Returns the changed keys."""
        self.revision += 1
        changed = {"text:" + path}
        (self._gone.discard if exists else self._gone.add)(path)
        self._outside.pop(path, None)
        old_anchors = self.known_anchors.pop(path, None)
        if not self.owns(path):
            if text is not None and paths.is_markdown(path):
                self._load(path, text)
            return changed | {"anchors:" + path, "path:" + paths.nfc(path), "vault:" + loose(paths.stem(path))}
        if exists != (path in self.files):
            changed |= self._add_or_remove(path, exists)
        if not paths.is_markdown(path):
            return changed
        flags, facts_revision = self._counts.flags(), self.facts_revision
        self._entries.pop(path, None)
        old_facts = self._forget(path)
        self._unread.discard(path)
        new = self._load(path, text) if exists else None
        new_facts = new.facts if new else None
        self.facts_revision = facts_revision + (old_facts != new_facts)
        if old_facts != new_facts:
            changed |= {
                "facts:" + path,
                "titles",
                "titles:" + paths.parent(path),
                *(key for key in fact_keys(old_facts) | fact_keys(new_facts) if key.startswith("name:")),
                *(fact_keys(old_facts) ^ fact_keys(new_facts)),
            }
            changed |= {key for key, _ in self._counts.flags().items() ^ flags.items()}
            changed |= {"names"} if _names(old_facts) != _names(new_facts) else set()
        if old_facts and new_facts and (old_facts.retired, old_facts.is_hub) != (new_facts.retired, new_facts.is_hub):
            changed.add("path:" + paths.nfc(path))
        if old_anchors is not None and new and old_anchors.keys() == new.document.anchors.keys():
            self.known_anchors[path] = old_anchors
        else:
            changed.add("anchors:" + path)
        return changed

    def fork(self, texts: Mapping[str, str | None]) -> "Store":
        """This store as it would be with these files written or (None) deleted."""
        fork = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | set | Table | FactCounts):
                setattr(fork, name, value.copy())
        for path, text in texts.items():
            fork.update(path, text is not None, text)
        return fork

    def forget_secrets(self, path: str) -> None:
        """Before `path` changes. Its links may have probed a secret, which the cache would then keep."""
        entry = self._entries.get(path) if self.path_lookups else None
        if entry and entry.secrets:
            self.path_lookups = {
                place: found for place, found in self.path_lookups.items() if not entry.leaks_into(place)
            }

    def forget_outside(self) -> None:
        self.revision += 1
        self._outside.clear()
        self._unlistable = None

    def forget_gone(self) -> None:
        """Once the host agrees that deleted files are gone, the store need not remember them."""
        self._gone.clear()

    def _add_or_remove(self, path: str, exists: bool) -> set[str]:
        front_page = self._front_page()
        self.facts_revision += 1
        self._files_revision += 1
        if exists:
            self.files[path] = None
        else:
            del self.files[path]
        if self._by_file:
            (self._by_file.add if exists else self._by_file.remove)(path, [file_key(path)])
        # Its folders may come or go with it, but not the root.
        places = (place for place in paths.ancestors(path) if not paths.within(self.root, place))
        changed = {"documents", file_key(path), *("path:" + paths.nfc(place) for place in places)}
        # Every file asks whether it is the front page.
        changed |= {"front page"} if self._front_page() != front_page else set()
        return changed | ({"indexes"} if self.layout.role(path) == "index" else set())

    def _load(self, path: str, text: str | None = None) -> Entry:
        if entry := self._entries.get(path) or self._outside.get(path):
            return entry
        try:
            text = self.host.read(path, self.settings.limits.file_bytes) if text is None else text
            entry = read_entry(self.layout, path, text, is_excluded=self.is_excluded(path))
        except Unreadable as reason:
            entry = read_entry(self.layout, path, "", str(reason), self.is_excluded(path))
        if path not in self.files or not paths.is_markdown(path):
            self._outside[path] = entry
            self.outside_read.add(path)
            return entry
        self._entries[path] = entry
        self._unread.discard(path)
        if path not in self._facts:
            self._learn({path: entry.facts})
        return entry

    def _read_facts(self, path: str) -> Facts | None:
        if path in self._unread:
            self._load(path)
        return self._facts.get(path)

    def _learn(self, new: dict[str, Facts]) -> None:
        self.facts_revision += len(new)
        self._facts.update(new)
        self._counts.count(new.values(), 1)
        if self._by_fact:
            for path, facts in new.items():
                self._by_fact.add(path, fact_keys(facts))

    def _forget(self, path: str) -> Facts | None:
        facts = self._facts.pop(path, None)
        if facts:
            if self._by_fact:
                self._by_fact.remove(path, fact_keys(facts))
            self._counts.count([facts], -1)
        return facts

    def _flag(self, key: str) -> bool:
        self.read_all()
        self.recorded_keys.add(key)
        return self._counts.flags().get(key, False)

    def _ask(self, key: str) -> tuple[str, ...]:
        self.read_all()
        if self._by_fact is None:
            self._by_fact = Table((path, fact_keys(facts)) for path, facts in self._facts.items())
        self.recorded_keys.add(key)
        return self._by_fact.get(key)

    def _locate(self, path: str) -> str | None:
        if path in self.files or (paths.within(self.root, path) and path not in self._gone):
            return path
        if path in self._gone or path == (above := paths.parent(path)) or (folder := self._locate(above)) is None:
            return None
        listing, name = self.host.listing(folder), paths.name(path)
        if name not in listing and not name.isascii():
            name = next((other for other in listing if paths.nfc(other) == paths.nfc(name)), name)
        found = paths.join(folder, name)
        is_there = name in listing or self.host.is_unlistable(folder)
        return found if is_there and found not in self._gone else None


def _names(facts: Facts | None) -> object:
    return facts and (facts.names, facts.aliases, facts.is_live)

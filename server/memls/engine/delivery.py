"""Building the catalogue from which a hook brings notes. It takes seconds, so a hook has it done in the background."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date
from typing import Any

from memls.agents import AGENTS
from memls.checking.checker import Checker
from memls.checking.running import run_rules
from memls.config import toml_file as toml
from memls.delivery.cited_files import Mention, ProjectFiles, best_for_each_file
from memls.delivery.notes import Reading, is_safe, reading_of
from memls.delivery.records import Kind, NoteRecord, Overview, Records, Watched, catalogue_file, names_in, write_records
from memls.discovery.context import AgentContext
from memls.drift.history import GitHistory
from memls.engine.check.histories import renew_histories
from memls.engine.workspace.agent_workspace import AgentWorkspace
from memls.engine.workspace.selection import personal_folders, reach_everything
from memls.layouts.scope import TIERS
from memls.model.entry import digest
from memls.model.host import Host
from memls.rules.catalogue import RULES
from memls.search.outdated import outdated_claims
from memls.search.own_names import owners
from memls.system.folders import FileSignature, absolute, config_folder, home_folder, is_recent, resolved, signature
from memls.system.git.commits import days_of_last_changes
from memls.system.git.failures import GitFailure
from memls.text import paths
from memls.trust.view import is_hidden_from_agents

_TRUST_RULES = ("trust-exceeds-sources", "hash-mismatch", "quarantined-source")
_PAUSE_SECONDS = 0.04
_MOST_PAUSES = 55
"""Together they outlast the tick of the slowest disk's clock."""


def build_catalogue(folder: str, agent: str, with_history: bool = True) -> None:
    """Write the catalogue of an agent that starts in `folder`: first without the history, and then with it."""
    build = _Build(absolute(folder), agent)
    if not (with_history and build.has_same_notes):
        build.write()
    if with_history:
        build.add_history()
        build.write()


class _Build:
    def __init__(self, start: str, agent: str) -> None:
        self._file = catalogue_file(start, agent)
        self._workspace = workspace = AgentWorkspace.around(start)
        reach_everything(workspace, start)
        # A file that is not there stands for the folder, so that the folders below are not searched.
        context = AgentContext(workspace.host, AGENTS[agent], workspace.project, start, paths.join(start, "_"))
        at_start = (file for file in context.load() if file.when == "at start" and file.kind != "skill")
        self._loaded = [file.path for file in at_start if not file.is_foreign]
        self._watch(start)
        self._is_on = workspace.discovery.brings_notes(start)
        self._has_history = False
        self._histories: dict[str, str] = {}
        # A note may have expired since yesterday, and another layout or setting reads it otherwise.
        self._basis = digest(repr((workspace.now.date(), self._settings, self._loaded, list(workspace.checkers))))
        with closing(Records(self._file)) as earlier:
            self._read_files(earlier)
        self._choose_notes()
        self._projects = {project: ProjectFiles(project) for project in {mention.project for mention in self._mentions}}
        named = ((m, self._projects[m.project].named_by(m.cited)) for m in self._mentions if m.is_path)
        self._cited = {mention: file for mention, file in named if file}

    def _watch(self, start: str) -> None:
        """Take every signature before the files are read, so that any later change is seen."""
        workspace = self._workspace
        above = (folder for folder in paths.ancestors(start) if paths.within(folder, workspace.project))
        settings = (paths.join(config_folder(), "config.toml"), *(paths.join(folder, toml.NAME) for folder in above))
        self._settings = {path: signature(path) for path in (*settings, *workspace.discovery.findings)}
        homes = (workspace.project, paths.join(home_folder(), TIERS["home"]), *personal_folders(workspace, start))
        self._around = _watched(workspace.host, self._loaded, set(homes))
        watched = {
            store.layout: _watched(
                store.host, list(store.files), {*store.layout.folders, *map(paths.parent, store.files)}
            )
            for store in workspace.checked_stores
        }
        known = [*self._settings.values(), *(known for own in watched.values() for known in own.files.values())]
        # A file that has just changed could change again and keep its signature.
        for _ in range(_MOST_PAUSES):
            if not (known := [one for one in known if one and is_recent(one) and one[0] <= time.time_ns()]):
                break
            time.sleep(_PAUSE_SECONDS)
        workspace.sync()
        self._checkers = [checker for layout, checker in workspace.checkers.items() if layout in watched]
        self._watched = [watched[checker.store.layout] for checker in self._checkers]

    def _read_files(self, earlier: Records) -> None:
        """Most builds follow a change to the code or to one note, so what is known of the other files is taken over."""
        is_alike = earlier.get("basis") == self._basis
        same = [is_alike and earlier.get("watched", number) == own for number, own in enumerate(self._watched)]
        self.has_same_notes = is_alike and all(same)
        self._readings: dict[str, tuple[int, Reading]] = {}
        for number, checker in enumerate(self._checkers if self._is_on else ()):
            may_take_over = is_alike and (same[number] or self._guarding(number) is None)
            for path in filter(paths.is_markdown, files := self._watched[number].files):
                reading = Reading.stored(earlier, path) if may_take_over else None
                if reading is None or reading.signature != files[path]:
                    reading = self._read(checker, path, files[path])
                if reading and not self._workspace.leads_outside(path):
                    self._readings[path] = number, reading
        # What was outdated is still said while the history is read again.
        rows = earlier.get("outdated") if is_alike else None
        self._outdated: dict[str, Any] = {path: row for path, row in (rows or {}).items() if path in self._readings}

    def _read(self, checker: Checker, path: str, known: FileSignature | None) -> Reading | None:
        """None for a file of which an agent is not told without asking."""
        store = checker.store
        facts = store.facts(path)
        if not facts or facts.role not in ("entry", "index", "instruction") or facts.retired or facts.is_excluded:
            return None
        entry = store.entry(path)
        rules = [RULES[name] for name in _TRUST_RULES if store.layout.has_trust and entry.role in RULES[name].roles]
        if is_hidden_from_agents(self._workspace, path) or not is_safe(store, entry):
            return None
        return None if run_rules(checker.context(path), rules) else reading_of(store, entry, known, self._workspace.now)

    def _choose_notes(self) -> None:
        self._notes: list[NoteRecord] = []
        self._mentions: list[Mention] = []
        self._numbers: dict[str, int] = {}
        seen, memories = set(map(resolved, self._loaded)), self._workspace.discovery.auto_memories.values()
        switched_off = [memory.folder for memory in memories if not memory.is_enabled]
        for path, (store, reading) in self._readings.items():
            if reading.note and self._checkers[store].store.root not in switched_off and resolved(path) not in seen:
                seen.add(resolved(path))
                number = self._numbers[path] = len(self._notes)
                self._mentions += (mention._replace(note=number) for mention in reading.mentions)
                self._notes.append(reading.note._replace(store=self._guarding(store)))

    def _guarding(self, number: int) -> int | None:
        return number if self._checkers[number].store.layout.has_trust else None

    def add_history(self) -> None:
        renew_histories(self._checkers if self._is_on else (), uses_cache=True)
        histories = {c.store.history for c in self._checkers if isinstance(c.store.history, GitHistory)}
        self._histories = {history.repository: history.state for history in histories}
        self._outdated = {
            path: (resolved(path), reading.signature, self._guarding(number), messages)
            for path, (number, reading) in self._readings.items()
            if reading.cites_code and (messages := outdated_claims(self._checkers[number].context(path)))
        }
        for history in histories:
            history.save()
        for project, files in self._projects.items():
            named = [mention for mention in self._mentions if mention.project == project and not mention.is_path]
            owner = owners(self._workspace.host, project, files.files, {mention.cited for mention in named})
            self._cited |= {mention: owner[mention.cited] for mention in named if mention.cited in owner}
        self._date_by_commits()
        self._has_history = True

    def _date_by_commits(self) -> None:
        """A checkout gives every file its own time, so a note in a repository that has no date goes by its commit."""
        undated = {note.path: number for number, note in enumerate(self._notes) if note.written is None}
        for store in (checker.store for checker in self._checkers):
            if store.repository and (own := [path for path in store.files if path in undated]):
                with suppress(GitFailure):
                    days = days_of_last_changes(store.repository, paths.relative(store.root, store.repository))
                    for path in own:
                        note, day = self._notes[undated[path]], days.get(paths.relative(path, store.repository))
                        written = day or (note.signature and date.fromtimestamp(note.signature[0] / 1e9))
                        self._notes[undated[path]] = note._replace(written=written.toordinal() if written else None)

    def write(self) -> None:
        write_records(self._file, self._records())

    def _records(self) -> Iterator[tuple[Kind, object, Any]]:
        counts = len(self._notes), len(self._watched)
        overview = Overview(self._is_on, self._has_history, self._loaded, *counts, self._settings, self._histories)
        yield "overview", "", tuple(overview)
        yield "basis", "", self._basis
        yield "watched", "", tuple(self._around)
        yield from (("watched", number, tuple(watched)) for number, watched in enumerate(self._watched))
        # A note that was erased during the build must not come back into the cache.
        kept = {number: note for number, note in enumerate(self._notes) if signature(note.path) == note.signature}
        yield "outdated", "", {path: row for path, row in self._outdated.items() if signature(path) == row[1]}
        for path, (_, reading) in self._readings.items():
            if signature(path) == reading.signature and (path in self._numbers or not reading.note):
                yield "reading", path, reading.as_stored(self._numbers.get(path))
        holders: dict[str, tuple[list[int], list[int]]] = {}
        for number, note in kept.items():
            yield "note", number, tuple(note)
            headed = set(note.heading.split())
            for term in headed.union(*(terms.split() for _, _, terms in note.pieces)):
                holders.setdefault(term, ([], []))[term not in headed].append(number)
        yield from (("term", term, numbers) for term, numbers in sorted(holders.items()))
        cited = {mention: file for mention, file in self._cited.items() if mention.note in kept}
        yield from (("citing", file, best) for file, best in dict(best_for_each_file(cited, self._notes)).items())


def _watched(host: Host, files: list[str], folders: set[str]) -> Watched:
    # A project's symlink may lead to any folder on the machine.
    folders = {folder for folder in folders if not host.link_out(folder)}
    return Watched(
        {path: signature(path) for path in files}, {path: (signature(path), names_in(path)) for path in folders}
    )

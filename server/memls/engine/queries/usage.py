"""The query of how much agents use each note."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from memls.agents import AGENTS
from memls.discovery.context import AgentContext
from memls.discovery.stores import project_of
from memls.engine.commands.query import Call, Query
from memls.engine.workspace.selection import some_stores
from memls.model.answers import NoteUsage
from memls.operations.base.arguments import Everywhere
from memls.operations.base.command import StoreName
from memls.record.database import RecordError, reading
from memls.store.store import Store
from memls.system.folders import resolved
from memls.text import paths
from memls.text.dates import timestamp
from memls.trust.view import holds_facts
from memls.usage.counts import READS, Tally, tallies
from memls.usage.taking_in import all_sources, counted_afresh, forget_expired, take_in


@dataclass(frozen=True, kw_only=True)
class Usage(Query[list[NoteUsage]]):
    """Show how often agents have read each live note, the most read first."""

    name = "usage"
    title_in_menus = "Usage"
    callers = ("terminal",)

    store: StoreName = ""
    all: Everywhere = False

    def run(self, call: Call) -> list[NoteUsage]:
        stores = some_stores(call.workspace, call.folder, self.store, self.all)
        notes = {path: store for store in stores for path in _notes(store)}
        found, loaded = _tallies(list(notes)), set(_always_loaded(call))
        rows = [_row(store, path, found.get(path, Tally()), loaded) for path, store in notes.items()]
        return sorted(rows, key=lambda row: (not row["always_loaded"], -row["reads"], row["path"]))


def _notes(store: Store) -> Iterator[str]:
    """A `MEMORY.md` is a note too, if it states facts of its own."""
    for path, facts in store.all_facts():
        if facts.is_live or (facts.role == "index" and holds_facts(store.entry(path))):
            yield path


def _tallies(files: list[str]) -> dict[str, Tally]:
    try:
        take_in(all_sources())
        forget_expired()
        with reading(READS) as database:
            return tallies(database, files)
    except RecordError as error:
        logging.getLogger(__name__).warning("%s Only the transcripts that exist today were counted.", error)
        return counted_afresh(files)


def _always_loaded(call: Call) -> Iterator[str]:
    host = call.workspace.host
    project = project_of(host, call.folder)
    for agent in AGENTS.values():
        files = AgentContext(host, agent, project, project, paths.join(project, "_")).load()
        yield from (resolved(file.path) for file in files if file.when == "at start" and file.kind != "skill")


def _row(store: Store, path: str, tally: Tally, loaded: set[str]) -> NoteUsage:
    facts = store.facts(path)
    return {
        "path": path,
        "store": store.root,
        "reads": tally.reads,
        "last_read": timestamp(datetime.fromtimestamp(tally.last, UTC)) if tally.reads else None,
        "opened": tally.opened,
        "brought": tally.brought,
        "served": tally.served,
        "always_loaded": resolved(path) in loaded,
        "standing": bool(facts and facts.type in store.layout.standing_types),
    }

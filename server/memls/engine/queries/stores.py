"""The queries about stores and their entries."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, TypedDict

from memls.agents.claude_memory import is_in_claude_projects
from memls.engine.commands.query import Call, Query
from memls.engine.origins.serving import from_outside, unverified_in
from memls.engine.queries.outdated import remarks_on
from memls.engine.workspace.selection import (
    chosen_store,
    chosen_stores,
    reach_everything,
    some_stores,
    stores_of_all_projects,
)
from memls.engine.workspace.workspace import Workspace
from memls.model.answers import EntryInfo, ExportedEntry, StoreInfo
from memls.model.arguments import EVERYONE, Argument
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.operations.base.arguments import AllProjects, Everywhere
from memls.operations.base.command import StoreName
from memls.operations.base.prompts import Answers, AskStore, Prompt
from memls.origins.ledger import Ledger
from memls.queries.inventory import index_size, index_text, inventory, vocabulary
from memls.search.recall import export
from memls.store.store import Store
from memls.system.folders import signature
from memls.text import paths
from memls.text.dates import timestamp


@dataclass(frozen=True, kw_only=True)
class Stores(Query[list[StoreInfo]]):
    """List every store in reach: the project's, the home tier's, and those that configuration names."""

    name = "stores"
    title_in_menus = "Stores"
    callers = EVERYONE
    agent_help = "List the memory stores in reach, with each one's layout, size, health, entry types and topics."
    answer_key = "stores"

    all: Annotated[bool, Argument("Also those that are not open.", callers=("editor",))] = False
    all_projects: AllProjects = False

    def run(self, call: Call) -> list[StoreInfo]:
        if self.all_projects:
            stores_of_all_projects(call.workspace, call.folder)
        elif self.all or call.caller != "editor":
            reach_everything(call.workspace, call.folder)
        described = [_described(call.workspace, store) for store in call.workspace.stores]
        return [_labelled(store, described) for store in described] if call.caller == "editor" else described


class LabelledStore(StoreInfo):
    label: str


def _labelled(store: StoreInfo, stores: list[StoreInfo]) -> StoreInfo:
    """Where stores share a name, each says where it is: by its agent, or by as much of its path as differs."""
    others = [other["root"] for other in stores if other is not store and other["name"] == store["name"]]
    label, root = store["name"], store["root"]
    if others and is_in_claude_projects(root) and not any(map(is_in_claude_projects, others)):
        label += " (Claude Code)"
    elif rivals := [other for other in others if is_in_claude_projects(root) or not is_in_claude_projects(other)]:
        endings = (paths.relative(root, folder) for folder in paths.ancestors(paths.parent(root)))
        label = next((end for end in endings if not any(rival.endswith(f"/{end}") for rival in rivals)), root)
    return LabelledStore(**store, label=label)


class Health(TypedDict):
    files: int
    errors: int
    warnings: int


@dataclass(frozen=True, kw_only=True)
class InstructionHealth(Query[Health]):
    """Count the open projects' instruction files, and their errors and warnings."""

    name = "instruction-health"
    title_in_menus = ""
    callers = ("editor",)

    def run(self, call: Call) -> Health:
        checkers = [checker for layout, checker in call.workspace.checkers.items() if not layout.is_store]
        severities = Counter(finding.severity for checker in checkers for finding in checker.all_findings())
        files = sum(len(checker.store.documents()) for checker in checkers)
        return Health(files=files, errors=severities["error"], warnings=severities["warning"])


@dataclass(frozen=True, kw_only=True)
class Read(Query[StoreInfo]):
    """Print a store's index, and how much of its budget that uses."""

    name = "read"
    title_in_menus = "Read Index"

    store: StoreName = ""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskStore()

    def run(self, call: Call) -> StoreInfo:
        store = chosen_store(call.workspace, call.folder, self.store)
        index = store.layout.index or ""
        return {**_described(call.workspace, store), "text": index_text(store), **remarks_on(call, [index])[index]}


@dataclass(frozen=True, kw_only=True)
class Entries(Query[list[EntryInfo]]):
    """List the entries and raw sources of the open stores."""

    name = "entries"
    title_in_menus = "Entries"
    callers = ("editor",)

    store: StoreName = ""

    def run(self, call: Call) -> list[EntryInfo]:
        stores = chosen_stores(call.workspace, call.folder, self.store) if self.store else call.workspace.stores
        ledger = Ledger.open()
        return [row for store in stores for row in inventory(store, lambda entry: bool(unverified_in(ledger, entry)))]


@dataclass(frozen=True, kw_only=True)
class Export(Query[list[ExportedEntry]]):
    """Print each live entry with its provenance, as JSON Lines. Quarantined text and secrets stay behind."""

    name = "export"
    title_in_menus = "Export"

    store: StoreName = ""
    all: Everywhere = False

    def run(self, call: Call) -> list[ExportedEntry]:
        if not (stores := shareable_stores(call, self.store, self.all)):
            message = "The only store here is Claude Code's auto-memory, which is private."
            raise Refusal("protected", message, Remedy("export it all the same", argument="all", is_switch=True))
        entries = list(export(stores, call.workspace.now.date()))
        remarks = from_outside(call.workspace, (entry["path"] for entry in entries))
        return [{**entry, **remarks[entry["path"]]} for entry in entries]


def shareable_stores(call: Call, named: str, everywhere: bool) -> list[Store]:
    """The stores to draw or export. Auto-memory is private, so it is among them only when it is asked for."""
    is_asked_for = named or everywhere or call.workspace.store_for(call.folder)
    stores = some_stores(call.workspace, call.folder, named, everywhere)
    return [store for store in stores if is_asked_for or not store.layout.project]


def _described(workspace: Workspace, store: Store) -> StoreInfo:
    written = max((found[0] for path in store.files if (found := signature(path))), default=None)
    severities = Counter(finding.severity for finding in workspace.checkers[store.layout].all_findings())
    known = (store.facts(path) for path in store.documents())
    entries = [facts for facts in known if facts and facts.role in ("entry", "archived")]
    live = sum(not facts.retired for facts in entries)
    choices = vocabulary(store)
    described: StoreInfo = {
        "name": workspace.name_of(store),
        "root": store.root,
        "layout": store.layout.name,
        "tier": store.layout.tier or None,
        "entries": live,
        "retired": len(entries) - live,
        "index": index_size(store),
        "last_write": timestamp(datetime.fromtimestamp(written / 1e9, UTC)) if written else None,
        "errors": severities["error"],
        "warnings": severities["warning"],
        "types": choices["types"],
        "topics": choices["topics"],
        "nodes": choices["nodes"],
        "has_trust": choices["has_trust"],
    }
    if base := store.settings.base:
        return {
            **described,
            "description": base.description,
            "path_style": base.path_style,
            "skill": base.skill or None,
        }
    return described

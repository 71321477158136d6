"""The queries whose answers are made for a model: they withhold quarantined text, and are cut to a size."""

from dataclasses import dataclass
from typing import Annotated, TypedDict

from memls.checking.crowds import Crowds
from memls.engine.agent_workspace import is_hidden_from_agents, refuse_to_show
from memls.engine.histories import renew_histories
from memls.engine.query import Call, Query
from memls.engine.selection import chosen_store, chosen_stores, find_entry
from memls.engine.workspace import Workspace
from memls.model.answers import Provenance
from memls.model.arguments import Argument
from memls.model.finding import Finding
from memls.operations.arguments import EntryName
from memls.operations.command import StoreName
from memls.search.recall import provenance
from memls.trust.withholding import index_for_agents, sanitised, visible_text

MOST_TEXT = 40_000
_MOST_FINDINGS = 100
_WITHHELD_FINDING = "This concerns text that is quarantined or out of reach. A person must review it."


class IndexText(TypedDict):
    store: str
    layout: str
    text: str
    trust: str
    source: str | None
    truncated: bool


class EntryText(Provenance):
    retired: str | None
    text: str
    truncated: bool


class ListedFinding(TypedDict):
    path: str
    line: int
    rule: str
    severity: str
    message: str


class CheckedStore(TypedDict):
    store: str
    files: int


class Health(TypedDict):
    total: int
    findings: list[ListedFinding]
    checked: list[CheckedStore]


@dataclass(frozen=True, kw_only=True)
class ReadForAgent(Query[IndexText | EntryText]):
    """Read a store's index or, with `entry`, one entry with its trust and source."""

    name = "read"
    title_in_menus = "Read"
    callers = ("agent",)

    store: StoreName = ""
    entry: EntryName = ""

    def run(self, call: Call) -> IndexText | EntryText:
        workspace = call.workspace
        if not self.entry:
            store = chosen_store(workspace, call.folder, self.store)
            text = index_for_agents(store, omits=workspace.leads_outside)
            return IndexText(
                store=store.root,
                layout=store.layout.name,
                text=text[:MOST_TEXT],
                trust="unverified",
                source=store.layout.index,
                truncated=len(text) > MOST_TEXT,
            )
        stores = chosen_stores(workspace, call.folder, self.store)
        store, path = find_entry(workspace, call.folder, self.entry, stores[0] if self.store else None)
        entry = store.entry(path)
        if entry.role == "index":
            text = index_for_agents(store, path, workspace.leads_outside)
        else:
            refuse_to_show(workspace, path, store.display(path))
            text = visible_text(sanitised(entry)[entry.body_start :])
        return EntryText(
            **provenance(store, entry, workspace.now.date()),
            retired=entry.facts.retired or None,
            text=text[:MOST_TEXT],
            truncated=len(text) > MOST_TEXT,
        )


@dataclass(frozen=True, kw_only=True)
class CheckForAgent(Query[Health]):
    """List what is wrong with the stores, such as broken links and unlisted entries, and what to do about each."""

    name = "check"
    title_in_menus = "Check"
    callers = ("agent",)

    store: StoreName = ""
    infos: Annotated[bool, Argument("Also duplicates, stale entries and the like.")] = False

    def run(self, call: Call) -> Health:
        workspace = call.workspace
        stores = chosen_stores(workspace, call.folder, self.store)
        renew_histories((workspace.checkers[store.layout] for store in stores), workspace.uses_cache)
        found = []
        for store in stores:
            own = workspace.checkers[store.layout].all_findings(store_wide=True)
            found += Crowds(own).shown(store, own)
        found += [each for findings in workspace.config_findings().values() for each in findings if not self.store]
        found = [finding for finding in found if self.infos or finding.severity != "info"]
        found.sort(key=lambda finding: finding.severity != "error")
        workspace.save_caches()
        return {
            "total": len(found),
            "findings": [_listed(workspace, finding) for finding in found[:_MOST_FINDINGS]],
            "checked": [{"store": store.root, "files": len(store.documents())} for store in stores],
        }


def _listed(workspace: Workspace, finding: Finding) -> ListedFinding:
    """A finding for an agent. Its message and its advice are both withheld if they could quote a hidden file."""
    files = (finding.path, *(related.path for related in finding.related))
    is_hidden = any(is_hidden_from_agents(workspace, path) for path in files)
    return {
        "path": finding.path,
        "line": workspace.lines(finding.path).line(finding.start) + 1,
        "rule": finding.rule,
        "severity": finding.severity,
        "message": _WITHHELD_FINDING if is_hidden else finding.full_message,
    }

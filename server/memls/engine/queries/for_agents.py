"""The queries whose answers are made for a model: they withhold quarantined text, and are cut to a size."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, TypedDict

from memls.checking.crowds import FindingGroups
from memls.engine.check.catalogue import rule_names
from memls.engine.check.histories import renew_histories
from memls.engine.commands.query import Call, Query
from memls.engine.origins.serving import from_outside
from memls.engine.queries.outdated import remarks_on
from memls.engine.workspace.selection import chosen_store, chosen_stores, look_up_entry
from memls.engine.workspace.workspace import Workspace
from memls.model.answers import Caution, Provenance, Remarks
from memls.model.arguments import Argument
from memls.model.finding import Finding
from memls.operations.base.arguments import EntryName
from memls.operations.base.command import StoreName
from memls.search.recall import caution, provenance
from memls.system.folders import located
from memls.text import paths
from memls.trust.view import index_for_agents, message_for_agents, text_for_agents

MOST_TEXT = 40_000
_MOST_FINDINGS = 100


Offset = Annotated[int, Argument("Where to go on: the `next_offset` of the last reply.", limits=(0, 2**31))]


class TextPage(TypedDict):
    text: str
    truncated: bool
    next_offset: int | None


class IndexText(TextPage, Remarks):
    store: str
    layout: str
    trust: str
    source: str | None


class EntryText(Provenance, TextPage, Remarks, Caution):
    retired: str | None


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
    by_rule: dict[str, int]
    next_offset: int | None


@dataclass(frozen=True, kw_only=True)
class ReadForAgent(Query[IndexText | EntryText]):
    """Read a store's index or, with `entry`, one entry with its trust and source."""

    name = "read"
    title_in_menus = "Read"
    callers = ("agent",)

    store: StoreName = ""
    entry: EntryName = ""
    offset: Offset = 0

    def run(self, call: Call) -> IndexText | EntryText:
        workspace = call.workspace
        if not self.entry:
            store = chosen_store(workspace, call.folder, self.store)
            text = index_for_agents(workspace, store, store.layout.index)
            index = store.layout.index or ""
            # A claim may stand in a row that is withheld.
            is_whole = not (store.holds_quarantined or workspace.leads_outside(index))
            return IndexText(
                store=store.root,
                layout=store.layout.name,
                trust="unverified",
                source=store.layout.index,
                **(remarks_on(call, [index]) if is_whole else from_outside(workspace, [index]))[index],
                **self._page(text),
            )
        stores = chosen_stores(workspace, call.folder, self.store)
        store, path = look_up_entry(workspace, call.folder, self.entry, stores[0] if self.store else None)
        entry = store.entry(path)
        text = text_for_agents(workspace, store, path)
        return EntryText(
            **provenance(store, entry, workspace.now.date()),
            retired=entry.facts.retired or None,
            **remarks_on(call, [path])[path],
            **caution(store, entry),
            **self._page(text),
        )

    def _page(self, text: str) -> TextPage:
        end = self.offset + MOST_TEXT
        return TextPage(
            text=text[self.offset : end], truncated=len(text) > end, next_offset=end if len(text) > end else None
        )


@dataclass(frozen=True, kw_only=True)
class CheckForAgent(Query[Health]):
    """List what is wrong with the stores, such as broken links and unlisted entries, and what to do about each."""

    name = "check"
    title_in_menus = "Check"
    callers = ("agent",)

    store: StoreName = ""
    infos: Annotated[bool, Argument("Also duplicates, stale entries and the like.")] = False
    rule: Annotated[str, Argument("Only this rule's findings, at any level.")] = ""
    path: Annotated[str, Argument("Only the findings in this file or folder.", "path")] = ""
    limit: Annotated[int, Argument("The most findings to give.", limits=(1, _MOST_FINDINGS))] = _MOST_FINDINGS
    offset: Offset = 0

    def run(self, call: Call) -> Health:
        workspace = call.workspace
        stores = chosen_stores(workspace, call.folder, self.store)
        renew_histories((workspace.checkers[store.layout] for store in stores), workspace.options.uses_cache)
        found, wants_infos = [], self.infos or bool(self.rule)
        for store in stores:
            own = workspace.checkers[store.layout].all_findings(store_wide=True, wants_infos=wants_infos)
            found += own if self.rule or self.path else FindingGroups(own).shown(store, own)
        found += [
            finding for findings in workspace.config_findings().values() for finding in findings if not self.store
        ]
        found = self._filtered(found, call.folder)
        end = self.offset + self.limit
        found.sort(key=lambda finding: finding.severity != "error")
        workspace.save_caches()
        return {
            "total": len(found),
            "findings": [_listed(workspace, finding) for finding in found[self.offset : end]],
            "by_rule": dict(Counter(finding.rule for finding in found)),
            "next_offset": end if len(found) > end else None,
            "checked": [{"store": store.root, "files": len(store.documents())} for store in stores],
        }

    def _filtered(self, found: list[Finding], folder: str) -> list[Finding]:
        rules = rule_names([self.rule] if self.rule else [])
        top = located(folder, self.path) if self.path else ""
        found = [finding for finding in found if finding.rule in rules and (not top or paths.within(finding.path, top))]
        return [finding for finding in found if self.infos or self.rule or finding.severity != "info"]


def _listed(workspace: Workspace, finding: Finding) -> ListedFinding:
    return {
        "path": finding.path,
        "line": workspace.lines(finding.path).line(finding.start) + 1,
        "rule": finding.rule,
        "severity": finding.severity,
        "message": message_for_agents(workspace, finding),
    }

"""What an agent can do over MCP. There is no review, release, forget or undo here, on purpose."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

from memls.agents.reach import Reach
from memls.checking.crowds import Crowds
from memls.disk.fetching.addresses import PublicOnly
from memls.disk.fetching.sources import read_source
from memls.disk.folders import resolved
from memls.model.errors import Refusal
from memls.model.finding import Finding
from memls.model.plan import Plan
from memls.model.source import Source
from memls.queries.briefs import index_for_agents, is_barred, visible_text
from memls.queries.passages import sanitised
from memls.text import paths
from memls.workspace.arguments import Arguments
from memls.workspace.commands import prepare
from memls.workspace.outcome import describe
from memls.workspace.reading import QUERIES, chosen_store, chosen_stores
from memls.workspace.recall import provenance
from memls.workspace.selection import find_entry, located

Json = dict[str, Any]

MOST_TEXT = 40_000
_MOST_FINDINGS = 100
_ENTRY_KEYS = ("old", "new", "entry", "update", "supersedes", "into")
_WITHHELD_FINDING = "This concerns text that is quarantined or out of reach. A person must review it."
_FLAG = re.compile(r"(?<= )(`?)--(store|topic|node|title|why|how|update|supersedes|into)\1(?![\w`-])")
_LINK_RULES = ("broken-link", "dangling-wikilink", "broken-anchor")


class Agent:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.workspace = Reach.around(folder)

    def ask(self, name: str, **given: object) -> Any:
        self.workspace.sync()
        return QUERIES[name](self.workspace, self.folder, Arguments(name, given))

    def recall(self, **given: object) -> list[Json]:
        hits = [hit for hit in self.ask("recall", **given) if not self.workspace.leads_outside(hit["path"])]
        return [hit | {key: visible_text(hit[key]) for key in ("title", "excerpt")} for hit in hits]

    def read(self, store: str, entry: str) -> Json:
        workspace = self.workspace
        workspace.sync()
        stores = chosen_stores(workspace, self.folder, Arguments("read", {"store": store}))
        if not entry:
            chosen = chosen_store(workspace, self.folder, Arguments("read", {"store": store}))
            text = index_for_agents(chosen, omits=workspace.leads_outside)
            about: Json = {"trust": "unverified", "source": chosen.layout.index, "truncated": len(text) > MOST_TEXT}
            return {"store": chosen.root, "layout": chosen.layout.name, "text": text[:MOST_TEXT]} | about
        owner, path = find_entry(workspace, self.folder, entry, stores[0] if store else None)
        found = owner.entry(path)
        if found.role == "index":
            text = index_for_agents(owner, path, workspace.leads_outside)
        else:
            self._refuse_withheld(path, owner.display(path))
            text = visible_text(sanitised(found)[found.body_start :])
        content = {"retired": found.facts.retired or None, "text": text[:MOST_TEXT], "truncated": len(text) > MOST_TEXT}
        return provenance(owner, found, workspace.now.date()) | content

    def check(self, store: str, infos: bool) -> Json:
        workspace = self.workspace
        workspace.sync()
        stores = chosen_stores(workspace, self.folder, Arguments("check", {"store": store}))
        by_store = {each: workspace.checkers[each.layout].all_findings(surveyed=infos) for each in stores}
        found = [finding for each, own in by_store.items() for finding in Crowds(own).shown(each, own)]
        found += [f for findings in workspace.config_findings().values() for f in findings if not store]
        found = sorted((f for f in found if infos or f.severity != "info"), key=lambda f: f.severity != "error")
        workspace.save_caches()
        checked = [{"store": each.root, "files": len(each.documents())} for each in stores]
        listed = [self._described(finding) for finding in found[:_MOST_FINDINGS]]
        return {"total": len(found), "findings": listed, "checked": checked}

    def _described(self, finding: Finding) -> Json:
        """Its message and its advice may both quote the file."""
        files = (finding.path, *(related.path for related in finding.related))
        return {
            "path": finding.path,
            "line": self.workspace.lines(finding.path).line(finding.start) + 1,
            "rule": finding.rule,
            "severity": finding.severity,
            "message": _WITHHELD_FINDING if any(map(self._is_withheld, files)) else finding.full_message,
        }

    def fetch(self, source: str, text: str, origin: str) -> Source:
        return self.reader(source, text, origin)()

    def reader(self, source: str, text: str, origin: str) -> Callable[[], Source]:
        """Checks that the agent may read `source`. The reading touches no store, so another thread can do it."""
        if bool(source) == bool(text.strip()):
            raise Refusal("Give either `source` (a file or URL) or `text`.")
        if text.strip():
            return lambda: Source(text, origin or "text from an agent")
        self.workspace.sync()
        own = self.workspace.discovery.user
        if source.lower().startswith(("http://", "https://")):
            return lambda: read_source(source, self.folder, None if own.agent_private_addresses else PublicOnly())
        path = resolved(written := located(self.folder, source))
        roots = [resolved(root) for root in (self.workspace.targets[0], *own.agent_folders)]
        is_inside = any(paths.within(path, root) for root in roots) and "/.git/" not in path.lower()
        if not is_inside or not os.path.isfile(path):
            raise Refusal(f"{source} is not a file inside the workspace. Pass its text, or ask the user to ingest it.")
        self._refuse_withheld(written, source)
        self._refuse_withheld(path, source)
        return lambda: read_source(path, resolved(self.folder))

    def write(self, name: str, dry_run: bool, given: Mapping[str, object], fetched: tuple[Source, ...] = ()) -> Json:
        workspace = self.workspace
        workspace.sync()
        if not dry_run:
            workspace.recover()
        try:
            pending = prepare(workspace, self.folder, Arguments(name, _without_writer(name, given)), fetched)
            for written in (str(given[key]) for key in _ENTRY_KEYS if given.get(key)):
                self._refuse_withheld(find_entry(workspace, self.folder, written, pending.store)[1], written)
            if given.get("body") or name == "archive-answer":
                _refuse_broken_links(pending.plan())
            plan = pending.plan() if dry_run else pending.commit()
            # A diff shows the lines around a change, and those may be quarantined text or the rows that sum it up.
            hides_diff = dry_run and (plan.result.get("quarantined") or pending.store.holds_quarantined)
        finally:
            workspace.forget_expected()
        if hides_diff:
            plan = replace(plan, notes=(*plan.notes, "There is no diff, because it could show quarantined text."))
        plan = replace(plan, notes=tuple(map(naming_arguments, plan.notes)))
        outcome = describe(plan, self.folder, applied=not dry_run and bool(plan.steps))
        return outcome | {"diff": str(outcome["diff"])[:MOST_TEXT] if dry_run and not hides_diff else ""}

    def ingested(self, outcome: Json, source: Source) -> Json:
        """What the agent needs in order to write the article."""
        (found,) = outcome["result"]["sources"]
        if found["quarantined"]:
            return outcome | {"source_text": None, "related": []}
        text, related = source.text, []
        if store := self.workspace.store_for(found["source"]):
            if found["source"] in store.files:
                kept = store.entry(found["source"])
                text = sanitised(kept)[kept.prose_start :]
            today = self.workspace.now.date()
            related = [provenance(store, store.entry(p), today) for p in found["related"] if not self._is_withheld(p)]
        text = visible_text(text)
        about = {"trust": "unverified", "source": source.uri, "truncated": len(text) > MOST_TEXT}
        return outcome | {"raw": found["source"], "source_text": text[:MOST_TEXT], "related": related} | about

    def _is_withheld(self, path: str) -> bool:
        store = self.workspace.store_for(path)
        return self.workspace.leads_outside(path) or (store is not None and is_barred(store, path))

    def _refuse_withheld(self, path: str, name: str) -> None:
        if self.workspace.leads_outside(path):
            raise Refusal(f"{name} is a link to a file outside the workspace. Ask the user to read it.")
        if self._is_withheld(path):
            raise Refusal(f"{name} is quarantined or rests on a quarantined source. A person must review it.")
        store = self.workspace.store_for(path)
        if store and store.layout.role(path) in ("index", "log") and store.holds_quarantined:
            raise Refusal(f"{name} may quote quarantined text. Use `read` for the index.")


def naming_arguments(message: str) -> str:
    """Operations name their options as the command line does, and an agent knows them as a tool's arguments."""
    return _FLAG.sub(r"`\2`", message)


def _without_writer(name: str, given: Mapping[str, object]) -> Mapping[str, object]:
    """An agent writes its own prose."""
    return {**given, "no_writer": True} if name in ("ingest", "compile") else given


def _refuse_broken_links(plan: Plan) -> None:
    for left in cast(list[dict[str, str]], plan.result.get("leaves", [])):
        if left["rule"] in _LINK_RULES:
            raise Refusal(f"Nothing was written: {left['message']}. Correct or remove that link, then retry.")

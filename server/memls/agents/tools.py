"""What an agent can do over MCP. There is no review, release, forget or undo here, on purpose."""

import os
from collections.abc import Mapping
from typing import Any

from memls.disk.addresses import PublicOnly
from memls.disk.discover import home_folder
from memls.disk.folders import resolved
from memls.disk.sources import read_source
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.source import Source
from memls.queries.briefs import index_for_agents
from memls.queries.passages import is_withheld, sanitised
from memls.safety.hidden import find_hidden
from memls.safety.secrets import mask_secrets
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.workspace.arguments import Arguments
from memls.workspace.outcome import describe
from memls.workspace.reading import QUERIES, chosen_stores
from memls.workspace.recall import provenance
from memls.workspace.requests import prepare
from memls.workspace.selection import find_entry, located, only, personal_folders, project_of
from memls.workspace.workspace import Workspace

Json = dict[str, Any]

MOST_TEXT = 40_000
_MOST_FINDINGS = 100
_LINK_RULES = ("broken-link", "dangling-wikilink", "broken-anchor")


class Agent:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.workspace = workspace = Workspace.around(folder)
        project, own = project_of(workspace, folder), workspace.discovery.user
        # A repository's configuration may name any folder, so only the user's own widens an agent's reach.
        bases = [root for root, base in workspace.discovery.bases.items() if paths.parent(base.config) == home_folder()]
        allowed = [project, *personal_folders(workspace, folder), *bases, *(store.path for store in own.stores)]
        workspace.fence = lambda path: any(paths.within(resolved(path), resolved(root)) for root in allowed)
        self.readable = [resolved(path) for path in (project, *own.agent_folders)]
        self.allows_private = own.agent_private_addresses

    def ask(self, name: str, **given: object) -> Any:
        self.workspace.sync()
        return QUERIES[name](self.workspace, self.folder, Arguments(name, given))

    def read(self, store: str, entry: str) -> Json:
        workspace = self.workspace
        workspace.sync()
        stores = chosen_stores(workspace, self.folder, Arguments("read", {"store": store}))
        if not entry:
            chosen = only(workspace, self.folder, stores)
            return {"store": chosen.root, "layout": chosen.layout.name, "text": index_for_agents(chosen)[:MOST_TEXT]}
        owner, path = find_entry(workspace, self.folder, entry, stores[0] if store else None)
        found = owner.entry(path)
        if is_withheld(owner, found):
            raise Refusal(
                f"{owner.display(path)} is quarantined or rests on a quarantined source. A person must review it."
            )
        text = index_for_agents(owner) if path == owner.layout.index else sanitised(found)[found.body_start :]
        about = {"retired": found.facts.retired or None, "text": text[:MOST_TEXT], "truncated": len(text) > MOST_TEXT}
        return provenance(owner, found, workspace.now.date()) | about

    def check(self, store: str, infos: bool) -> Json:
        workspace = self.workspace
        workspace.sync()
        stores = chosen_stores(workspace, self.folder, Arguments("check", {"store": store}))
        found = [f for each in stores for f in workspace.checkers[each.layout].all_findings(surveyed=infos)]
        found += [f for findings in workspace.config_findings().values() for f in findings if not store]
        found = sorted((f for f in found if infos or f.severity != "info"), key=lambda f: f.severity != "error")
        workspace.save_caches()
        listed = [
            {
                "path": f.path,
                "line": workspace.lines(f.path).line(f.start) + 1,
                "rule": f.rule,
                "severity": f.severity,
                "message": f.help
                if any(map(self._is_withheld, (f.path, *(r.path for r in f.related))))
                else f.full_message,
            }
            for f in found[:_MOST_FINDINGS]
        ]
        return {"total": len(found), "findings": listed}

    def fetch(self, source: str, text: str, origin: str) -> Source:
        if bool(source) == bool(text.strip()):
            raise Refusal("Give either `source` (a file or URL) or `text`.")
        if text.strip():
            return Source(text, origin or "text from an agent")
        if source.lower().startswith(("http://", "https://")):
            return read_source(source, self.folder, None if self.allows_private else PublicOnly())
        path = resolved(located(self.folder, source))
        is_inside = any(paths.within(path, root) and "/.git/" not in path for root in self.readable)
        if not is_inside or not os.path.isfile(path):
            raise Refusal(f"{source} is not a file inside the workspace. Pass its text, or ask the user to ingest it.")
        if self._is_withheld(path):
            raise Refusal(f"{source} is quarantined or rests on a quarantined source. A person must review it.")
        return read_source(path, resolved(self.folder))

    def write(self, name: str, dry_run: bool, given: Mapping[str, object], fetched: tuple[Source, ...] = ()) -> Json:
        workspace = self.workspace
        workspace.sync()
        try:
            pending = prepare(workspace, self.folder, Arguments(name, given), fetched)
            for key in ("old", "entry", "update", "supersedes", "into"):
                self._refuse_withheld(str(given.get(key) or ""), pending.store)
            if given.get("body") or name == "archive-answer":
                _refuse_broken_links(pending.plan())
            plan = pending.plan() if dry_run else pending.commit()
        finally:
            workspace.forget_expected()
        outcome = describe(plan, self.folder, applied=not dry_run and bool(plan.steps))
        # A diff shows the lines around a change, and those may be quarantined text or the rows that sum it up.
        is_tainted = plan.result.get("quarantined") or any(map(self._is_withheld, self._wiki_files(plan)))
        outcome["diff"] = "" if is_tainted or not dry_run else str(outcome["diff"])[:MOST_TEXT]
        return outcome

    def ingested(self, outcome: Json, source: Source) -> Json:
        """What the agent needs in order to write the article."""
        (found,) = outcome["result"]["sources"]
        if found["quarantined"]:
            return outcome | {"source_text": None, "related": []}
        store = self.workspace.store_for(found["source"])
        is_stored = store is not None and found["source"] in store.files
        text = sanitised(store.entry(found["source"])) if store and is_stored else visible_text(source.text)
        today = self.workspace.now.date()
        related = [
            provenance(store, store.entry(path), today)
            for path in found["related"]
            if store and not self._is_withheld(path)
        ]
        return outcome | {
            "raw": found["source"],
            "source_text": text[:MOST_TEXT],
            "trust": "unverified",
            "related": related,
        }

    def _wiki_files(self, plan: Plan) -> list[str]:
        store = self.workspace.store_for(plan.paths[0]) if plan.paths else None
        return store.documents() if store and store.layout.has_trust else []

    def _is_withheld(self, path: str) -> bool:
        store = self.workspace.store_for(path)
        return store is not None and store.facts(path) is not None and is_withheld(store, store.entry(path))

    def _refuse_withheld(self, written: str, store: Store) -> None:
        if written and self._is_withheld(find_entry(self.workspace, self.folder, written, store)[1]):
            raise Refusal(f"{written} is quarantined or rests on a quarantined source. A person must review it first.")


def visible_text(text: str) -> str:
    return mask_secrets(apply_edits(text, (Edit(start, end, "") for start, end, _ in find_hidden(text))))


def _refuse_broken_links(plan: Plan) -> None:
    leaves = plan.result.get("leaves")
    if broken := next(
        (each for each in (leaves if isinstance(leaves, list) else ()) if each["rule"] in _LINK_RULES), None
    ):
        raise Refusal(f"Nothing was written: {broken['message']}. Correct or remove that link, then retry.")

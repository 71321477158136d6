"""The engine for agents, which is limited to their project and never shows quarantined text."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import cast

from memls.commit.journal import newest
from memls.commit.transaction import locked
from memls.engine.api import Engine, Fetcher
from memls.engine.commands.ingesting import compiled_sources, fetch
from memls.engine.commands.outcome import describe
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.preparing import Undo
from memls.engine.commands.query import Query
from memls.engine.commands.requests import signature_of
from memls.engine.commands.safe_fixes import SafeFixes
from memls.engine.queries.audit import Audit, Notices
from memls.engine.queries.for_agents import MOST_TEXT, CheckForAgent
from memls.engine.workspace.agent_workspace import AgentWorkspace, is_hidden_from_agents, refuse_to_show
from memls.ingest.addresses import PublicOnly
from memls.ingest.sources import read_source
from memls.model.answers import Outcome, Provenance
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.remedy import Wording
from memls.model.source import Source
from memls.operations.base.command import Command
from memls.operations.consolidate import Consolidate
from memls.operations.ingest import Ingest
from memls.safety.screen import visible_text
from memls.search.recall import provenance
from memls.system.folders import located, resolved
from memls.text import paths
from memls.trust.withholding import sanitised

_LINK_RULES = ("broken-link", "dangling-wikilink", "broken-anchor")


class IngestOutcome(Outcome, total=False):
    """The outcome of an ingest, with what the agent needs in order to write the article."""

    raw: str
    source_text: str | None
    related: list[Provenance]
    trust: str
    source: str
    truncated: bool


class AgentEngine(Engine):
    def __init__(self, folder: str) -> None:
        super().__init__(AgentWorkspace.around(folder), "agent")
        self._folder = folder
        self._own_journals: set[str] = set()
        """The operations that this agent may undo."""

    def answer(self, query: Command) -> Mapping[str, object]:
        self._workspace.sync()
        found = self.ask(query, self._folder)
        answer = {query.answer_key: found} if isinstance(query, Query) and query.answer_key else dict(found)
        if isinstance(query, CheckForAgent | Audit) and (notices := self.ask(Notices(), self._folder)):
            answer["notices"] = notices
        return answer

    def fetcher(self, request: Command, folder: str) -> Fetcher | None:
        """Like `Engine.fetcher`, but it refuses a source that the agent may not read."""
        if not isinstance(request, Ingest):
            return None
        if len(request.sources) + bool(request.text.strip()) != 1:
            raise Refusal("invalid-argument", "Give either `source` (one file or URL) or `text`.")
        self._workspace.sync()
        readers = {written: self._reader(written) for written in request.sources}
        request = replace(request, origin=request.origin or "text from an agent", collector="an agent, over MCP")
        return partial(fetch, request, lambda written: readers[written]())

    def _reader(self, source: str) -> Callable[[], Source]:
        own = self._workspace.discovery.user
        if source.lower().startswith(("http://", "https://")):
            return lambda: read_source(source, self._folder, None if own.agent_private_addresses else PublicOnly())
        path = resolved(written := located(self._folder, source))
        roots = [resolved(root) for root in (self._workspace.targets[0], *own.agent_folders)]
        is_inside = any(paths.within(path, root) for root in roots) and "/.git/" not in path.lower()
        if not is_inside or not os.path.isfile(path):
            message = f"{source} is not a file inside the workspace. Pass its text, or ask the user to ingest it."
            raise Refusal("protected", message)
        refuse_to_show(self._workspace, written, source)
        refuse_to_show(self._workspace, path, source)
        return lambda: read_source(path, resolved(self._folder))

    def carry_out(self, request: Command, dry_run: bool, wording: Wording) -> Outcome:
        self._workspace.sync()
        if not dry_run:
            self.recover()
        try:
            prepared = self.prepare(request, self._folder)
            if _has_markdown_argument(request):
                _refuse_broken_links(prepared.plan())
            undo = self._own_undo(prepared.plan()) if isinstance(request, Undo) else None
            plan = prepared.plan() if dry_run else self._commit(prepared, undo)
            if prepared.store.holds_quarantined and isinstance(request, Consolidate | SafeFixes):
                plan = _without_quotations(plan)
            # A diff shows the lines around a change, and those may be quarantined text or the rows that sum it up.
            hides_diff = dry_run and (plan.result.get("quarantined") or prepared.store.holds_quarantined)
        finally:
            self._workspace.forget_expected()
        outcome = describe(plan, self._folder, wording, applied=not dry_run and bool(plan.steps))
        outcome["diff"] = outcome["diff"][:MOST_TEXT] if dry_run and not hides_diff else ""
        outcome["notes"] += ["There is no diff, because it could show quarantined text."] if hides_diff else []
        return self._with_source(outcome, plan, request.fetched[0]) if isinstance(request, Ingest) else outcome

    def _own_undo(self, plan: Plan) -> Plan:
        if plan.undoes not in self._own_journals:
            raise Refusal(
                "protected", "The last operation here was not yours, or was a quarantine. Only the user can undo it."
            )
        return plan

    def _commit(self, prepared: Prepared, previewed: Plan | None) -> Plan:
        with locked():
            plan = prepared.commit(previewed)
            # Undoing a quarantine would release the text.
            if (
                plan.steps
                and not plan.undoes
                and not plan.result.get("quarantined")
                and (journal := newest(plan.roots))
            ):
                self._own_journals.add(journal.id)
        return plan

    def _with_source(self, outcome: Outcome, plan: Plan, source: Source) -> IngestOutcome:
        workspace, (found,) = self._workspace, compiled_sources(plan)
        if found["quarantined"]:
            withheld = cast(IngestOutcome, outcome)
            return {**withheld, "source_text": None, "related": []}
        text, trust, related = source.text, "unverified", []
        if store := workspace.store_for(found["source"]):
            if found["source"] in store.files:
                kept = store.entry(found["source"])
                text, trust = sanitised(kept)[kept.prose_start :], kept.facts.trust or trust
            shown = (path for path in found["related"] if not is_hidden_from_agents(workspace, path))
            related = [provenance(store, store.entry(path), workspace.now.date()) for path in shown]
        text = visible_text(text)
        return {
            **outcome,
            "raw": found["source"],
            "source_text": text[:MOST_TEXT],
            "related": related,
            "trust": trust,
            "source": source.uri,
            "truncated": len(text) > MOST_TEXT,
        }


def _without_quotations(plan: Plan) -> Plan:
    """A Plan for a whole store describes its items in words that may come from quarantined text."""
    result = plan.result.copy()
    result.pop("leaves", None)
    if "items" in result:
        result["items"] = [{**item, "id": item["kind"], "description": ""} for item in result["items"]]
    return replace(plan, notes=("The details are withheld, because they could show quarantined text.",), result=result)


def _has_markdown_argument(request: Command) -> bool:
    parameters = signature_of(type(request), "agent").parameters
    markdown = (each for each in parameters if each.argument.kind == "markdown" or each.field == "revisions")
    return any(getattr(request, each.field) for each in markdown)


def _refuse_broken_links(plan: Plan) -> None:
    for left in plan.result.get("leaves", []):
        if left["rule"] in _LINK_RULES:
            message = f"Nothing was written: {left['message']}. Correct or remove that link, then retry."
            raise Refusal("invalid-argument", message)

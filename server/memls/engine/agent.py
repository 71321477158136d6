"""The engine for agents, which is limited to their project and never shows quarantined text."""

import asyncio
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import cast

from memls.commit.journal import newest
from memls.commit.transaction import locked
from memls.engine.api import Engine
from memls.engine.commands.ingesting import compiled_sources, fetch
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.preparing import SafeFixes, Undo
from memls.engine.commands.query import Query
from memls.engine.commands.requests import signature_of
from memls.engine.dialogue import Dialogue, Fetcher, FileChange
from memls.engine.queries.audit import Audit
from memls.engine.queries.for_agents import MOST_TEXT, CheckForAgent, ReadForAgent
from memls.engine.queries.recall import Recall
from memls.engine.workspace.agent_workspace import AgentWorkspace
from memls.engine.workspace.workspace import Workspace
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
from memls.trust.view import is_hidden_from_agents, refuse_to_show, sanitised, without_quotations
from memls.usage.counts import count_given

_LINK_RULES = ("broken-link", "dangling-wikilink", "broken-anchor")


class IngestOutcome(Outcome, total=False):
    """The outcome of an ingest, with what the agent needs in order to write the article."""

    raw: str
    source_text: str | None
    related: list[Provenance]
    trust: str
    source: str
    truncated: bool


class _AgentDialogue(Dialogue):
    """It suspends only while it fetches, so no other call can come between two uses of a store."""

    def __init__(self, folder: str, wording: Wording, workspace: Workspace, own_journals: set[str]) -> None:
        super().__init__(folder, wording)
        self._workspace, self._own_journals = workspace, own_journals
        self.source: Source | None = None

    async def fetch(self, fetcher: Fetcher) -> Command:
        request = cast(Ingest, await asyncio.to_thread(fetcher, None))
        self.source = request.fetched[0]
        return request

    async def stores_ready(self) -> None:
        self._workspace.sync()

    async def approves(self, preview: Plan) -> bool:
        if preview.undoes and preview.undoes not in self._own_journals:
            raise Refusal(
                "protected", "The last operation here was not yours, or was a quarantine. Only the user can undo it."
            )
        return True

    def commit(self, change: Prepared | FileChange, previewed: Plan | None) -> Plan:
        with locked():
            plan = change.commit(previewed)
            # Undoing a quarantine would release the text.
            may_undo = plan.steps and not plan.undoes and not plan.result.get("quarantined")
            if may_undo and (journal := newest(plan.roots)):
                self._own_journals.add(journal.id)
        return plan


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
        if isinstance(query, CheckForAgent | Audit) and (notices := self.notices()):
            answer["notices"] = notices
        if isinstance(query, ReadForAgent) and query.entry and not query.offset:
            count_given([found["path"]], "served")
        elif isinstance(query, Recall):
            count_given((hit["path"] for hit in found), "served")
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

    def prepare(self, request: Command, folder: str) -> Prepared:
        prepared = super().prepare(request, folder)
        if _has_markdown_argument(request):
            _refuse_broken_links(prepared.plan())
        return prepared

    async def carry_out(self, request: Command, dry_run: bool, wording: Wording) -> Outcome:
        dialogue = _AgentDialogue(self._folder, wording, self._workspace, self._own_journals)
        dialogue.is_dry_run, dialogue.previews = dry_run, dry_run or isinstance(request, Undo)
        try:
            prepared, plan, is_applied = await self.run(request, dialogue)
            holds_quarantined = prepared.store.holds_quarantined
        finally:
            self._workspace.forget_expected()
        if holds_quarantined and isinstance(request, Consolidate | SafeFixes):
            plan = without_quotations(plan)
        outcome = dialogue.describe(plan, is_applied)
        outcome["diff"] = outcome["diff"][:MOST_TEXT] if dry_run else ""
        # A diff shows the lines around a change, and those may be quarantined text or the rows that sum it up.
        if dry_run and (plan.result.get("quarantined") or holds_quarantined):
            outcome["diff"] = ""
            outcome["notes"].append("There is no diff, because it could show quarantined text.")
        return self._with_source(outcome, plan, dialogue.source) if dialogue.source else outcome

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


def _has_markdown_argument(request: Command) -> bool:
    parameters = signature_of(type(request), "agent").parameters
    markdown = (
        parameter for parameter in parameters if parameter.argument.kind == "markdown" or parameter.field == "revisions"
    )
    return any(getattr(request, parameter.field) for parameter in markdown)


def _refuse_broken_links(plan: Plan) -> None:
    for left in plan.result.get("leaves", []):
        if left["rule"] in _LINK_RULES:
            message = f"Nothing was written: {left['message']}. Correct or remove that link, then retry."
            raise Refusal("invalid-argument", message)

"""The audit query, and the commands that would settle each of its items."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Annotated

from memls.audit.notes import AuditedNote, Quote, Suspicion, notes_of
from memls.audit.ranking import AuditInputs, audit
from memls.discovery.stores import project_of
from memls.drift.history import GitHistory
from memls.engine.commands.query import Call, Query
from memls.engine.workspace.selection import shown, some_stores
from memls.engine.workspace.workspace import Workspace
from memls.ingest.writer import Writer
from memls.ingest.writer_prompts import ask_for_verdict
from memls.model.answers import AuditAction, AuditItem, Evidence
from memls.model.arguments import EVERYONE, Argument
from memls.model.entry import digest
from memls.model.errors import Refusal
from memls.model.history import History
from memls.model.host import repository_of
from memls.operations.archive import Archive
from memls.operations.base.arguments import Everywhere
from memls.operations.base.command import StoreName
from memls.operations.merge import Merge
from memls.operations.stand import Stand
from memls.operations.supersede import Supersede
from memls.safety.screen import visible_text
from memls.search.semantic import nearest_pairs
from memls.system.folders import config_folder
from memls.text import paths
from memls.text.prose import shorten

_QUOTE_LENGTH = 300
_RULES_OF_PAIRS = ("duplicate", "contradiction")


@dataclass(frozen=True, kw_only=True)
class Audit(Query[list[AuditItem]]):
    """List what needs judgement, the most important first: notes that may conflict, be outdated or be copies."""

    name = "audit"
    title_in_menus = "Audit"
    callers = EVERYONE
    agent_help = (
        "List notes that may conflict, be outdated or be copies, the most important first. Read an item's notes and "
        "check the facts. Then correct the note, or call the tool of one of its `actions`."
    )
    answer_key = "items"
    is_slow = True

    store: StoreName = ""
    all: Everywhere = False
    limit: Annotated[
        int,
        Argument("The most items to give. 0 gives all, and then the pairs that share a subject.", limits=(0, 100_000)),
    ] = 20
    propose: Annotated[
        str, Argument("Give only this item, with your writer's verdict.", metavar="ID", callers=("terminal",))
    ] = ""

    def run(self, call: Call) -> list[AuditItem]:
        workspace = call.workspace
        stores = some_stores(workspace, call.folder, self.store, self.all)
        if not self.store:
            # A copy or a conflict may lie in any store of the project, also in one that is nested in another.
            project = project_of(workspace.host, call.folder)
            stores = [store for store in workspace.stores if store in stores or paths.within(store.root, project)]
        notes = [note for store in stores for note in notes_of(store) if not workspace.leads_outside(note.path)]
        items = audit(notes, _inputs(workspace, notes), with_leads=not self.limit or bool(self.propose))
        if self.propose:
            return [_with_proposal(call, items, self.propose)]
        return [_described(call, item) for item in items[: self.limit or None]]


def _inputs(workspace: Workspace, notes: list[AuditedNote]) -> AuditInputs:
    """What the audit needs from outside the stores: git, the clock, the model and the other stores."""
    stores = list(dict.fromkeys(note.store for note in notes))
    findings = [
        finding
        for store in stores
        for finding in workspace.checkers[store.layout].all_findings(store_wide=True)
        if finding.rule in _RULES_OF_PAIRS and finding.related
    ]
    workspace.save_caches()
    by_path = {note.path: note for note in notes}
    near = [(by_path[one], by_path[other], cosine) for one, other, cosine in nearest_pairs(stores, by_path.keys())]

    @cache
    def history_of(project: str | None) -> History | None:
        repository = repository_of(workspace.host, project) if project else None
        return GitHistory(repository) if repository else None

    return AuditInputs(workspace.now.date(), findings, near, lambda note: history_of(note.store.project), _day_of)


def _day_of(note: AuditedNote) -> date | None:
    try:
        return note.entry.updated or date.fromtimestamp(os.path.getmtime(note.path))
    except (OSError, OverflowError, ValueError):
        return None


def _id(item: Suspicion) -> str:
    """It is the same on every machine, and for as long as the notes keep their names."""
    names = sorted(shown(note.path, note.store.repository or note.store.root) for note in item.notes)
    return digest("\0".join(names if names[1:] else (*names, item.kind)))[:8]


def _described(call: Call, item: Suspicion) -> AuditItem:
    offered = {verdict.name for verdict in (Supersede, Merge, Archive, Stand) if call.caller in verdict.callers}
    return {
        "id": _id(item),
        "kind": item.kind,
        "paths": [note.path for note in item.notes],
        "reason": visible_text(item.reason),
        "evidence": list(map(_evidence, item.quotes)),
        "actions": [action for action in _actions(item, call.folder) if action["command"] in offered],
    }


def _evidence(quote: Quote) -> Evidence:
    line = quote.note.entry.document.lines.line(quote.start) + 1
    return {"path": quote.note.path, "line": line, "text": shorten(visible_text(quote.words), _QUOTE_LENGTH)}


def _actions(item: Suspicion, folder: str) -> Iterator[AuditAction]:
    notes, first, second = item.notes, item.notes[0], item.notes[-1]
    is_name_shared = first is not second and paths.name(first.path) == paths.name(second.path)

    def name(note: AuditedNote) -> str:
        return visible_text(shown(note.path, folder) if is_name_shared else paths.name(note.path))

    reason = "a copy of another note" if item.kind == "near-copy" else "out of date"
    # A successor, or the note that takes in another, must be in the same store.
    if first is not second and first.store is second.store and first.entry.is_live and second.entry.is_live:
        for key, old, new in (("1", first, second), ("2", second, first)):
            arguments = {"old": old.path, "new": new.path, "reason": reason}
            yield AuditAction(
                key=key, title=f"Supersede {name(old)} with {name(new)}", command="supersede", arguments=arguments
            )
        for key, old, new in (("m", first, second), ("w", second, first)):
            arguments = {"loser": old.path, "winner": new.path}
            yield AuditAction(
                key=key, title=f"Merge {name(old)} into {name(new)}", command="merge", arguments=arguments
            )
    for key, note in zip("az", notes, strict=False):
        if note.entry.is_live:
            arguments = {"entry": note.path, "reason": reason}
            yield AuditAction(key=key, title=f"Archive {name(note)}", command="archive", arguments=arguments)
    arguments = {"entry": first.path, **({"other": second.path} if notes[1:] else {"kind": item.kind})}
    yield AuditAction(key="b", title="Both stand" if notes[1:] else "It stands", command="stand", arguments=arguments)


def _with_proposal(call: Call, items: list[Suspicion], wanted: str) -> AuditItem:
    own = call.workspace.discovery.user
    if not own.writer:
        raise Refusal("unsupported", f"A proposal needs a model. Set `writer` in {config_folder()}/config.toml.")
    item = next((item for item in items if _id(item) == wanted), None)
    if item is None:
        raise Refusal("not-found", f"The audit has no item {wanted!r}. It may be settled already.")
    described = _described(call, item)
    notes = [(shown(note.path, call.folder), note.text) for note in item.notes]
    return {**described, "proposal": ask_for_verdict(Writer(own.writer, own.writer_timeout), described, notes)}

"""What the audit and its verdicts need from outside the stores: git, the clock, the model and the other stores."""

import os
from dataclasses import replace
from datetime import date
from functools import cache

from memls.audit.notes import AuditedNote
from memls.audit.ranking import AuditInputs
from memls.drift.history import GitHistory
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.query import Call
from memls.engine.workspace.selection import find_entry, located, named_store
from memls.engine.workspace.workspace import Workspace
from memls.model.history import History
from memls.model.host import repository_of
from memls.operations.stand import Stand
from memls.search.semantic import nearest_pairs
from memls.store.repository import is_ignored
from memls.store.store import Store
from memls.trust.view import is_hidden_from_agents, refuse_to_show

_RULES_OF_PAIRS = ("duplicate", "contradiction")


def audit_inputs(workspace: Workspace, notes: list[AuditedNote]) -> AuditInputs:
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


def prepare_stand(call: Call, request: Stand) -> Prepared:
    """A verdict on notes of two stores goes into the more private one, so that no shared file names a private note."""
    workspace, folder = call.workspace, call.folder
    named = named_store(workspace, folder, request.store) if request.store else None
    found = [find_entry(workspace, folder, request.entry, named)]
    if request.other:
        is_file = os.path.isfile(located(folder, request.other))
        found.append(find_entry(workspace, folder, request.other, None if is_file else named))
    for store, path in found:
        if call.caller == "agent" and is_hidden_from_agents(workspace, path):
            refuse_to_show(workspace, path, store.display(path))
    (store, path), *others = sorted(found, key=lambda pair: (_is_shared(*pair), pair[1]))
    other_store, other = others[0] if others else (None, "")
    request = replace(request, folder=folder, entry=path, other=other, other_store=other_store)
    return Prepared.of(workspace, store, request)


def _is_shared(store: Store, path: str) -> bool:
    is_personal = bool(store.layout.project) or store.layout.tier == "home"
    return store.repository is not None and not is_personal and not is_ignored(store, path)

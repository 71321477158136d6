"""Preparing the two verdicts that an instruction file can get as well as a note: it stands, or it is corrected."""

import os
from dataclasses import replace

from memls.discovery.stores import project_of
from memls.drift.code_names import MAX_CODE_BYTES
from memls.engine.check.histories import renew_histories
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.query import Call
from memls.engine.workspace.selection import find_entry, named_store
from memls.model.errors import Refusal
from memls.model.host import text_or_nothing
from memls.operations.correct import Correct
from memls.operations.stand import Stand
from memls.store.repository import is_ignored
from memls.store.store import Store
from memls.system.folders import located, resolved
from memls.text import paths
from memls.trust.view import is_hidden_from_agents, refuse_to_show


def prepare_stand(call: Call, request: Stand) -> Prepared:
    """A verdict on notes of two stores goes into the more private one, so that no shared file names a private note."""
    workspace, folder = call.workspace, call.folder
    named = named_store(workspace, folder, request.store) if request.store else None
    found = [_note_or_instructions(call, request.entry, named)]
    if request.other:
        is_file = os.path.isfile(located(folder, request.other))
        found.append(_note_or_instructions(call, request.other, None if is_file else named))
    for store, path in found:
        if call.caller == "agent" and is_hidden_from_agents(workspace, path):
            refuse_to_show(workspace, path, store.display(path))
    (store, path), *others = sorted(found, key=lambda pair: (_is_shared(*pair), not pair[0].layout.is_store, pair[1]))
    other_store, other = others[0] if others else (None, "")
    renew_histories([workspace.checkers[store.layout]], workspace.options.uses_cache)
    request = replace(request, folder=folder, entry=path, other=other, other_store=other_store)
    return Prepared.of(workspace, store, request)


def _note_or_instructions(call: Call, written: str, named: Store | None) -> tuple[Store, str]:
    workspace, path = call.workspace, located(call.folder, written)
    # One name is often a symlink to the other, and the file is known by its real one.
    real = paths.join(paths.parent(path), paths.relative(resolved(path), resolved(paths.parent(path))))
    found = workspace.note_at(path) or workspace.note_at(real)
    if found is None or found[0].layout.is_store:
        return find_entry(workspace, call.folder, written, named)
    workspace.require_visible(found[1].path, written)
    return found[0], found[1].path


def _is_shared(store: Store, path: str) -> bool:
    """Whether others would read a verdict that this store keeps on the file."""
    is_personal = bool(store.layout.project) or store.layout.tier == "home"
    return not store.layout.is_store or not (store.repository is None or is_personal or is_ignored(store, path))


def prepare_correct(call: Call, request: Correct) -> Prepared:
    named = named_store(call.workspace, call.folder, request.store) if request.store else None
    store, path = _note_or_instructions(call, request.entry, named)
    if call.caller == "agent" and (not store.layout.is_store or path in store.settings.instructions):
        message = f"{request.entry} gives agents their orders, so memls changes it only for a person. Edit it yourself."
        raise Refusal("protected", message)
    evidence, text = _evidence(call, request.evidence)
    if evidence == resolved(path):
        raise Refusal("invalid-argument", "A note is no evidence for itself. Quote the code, or another file.")
    request = replace(request, folder=call.folder, entry=path, evidence_text=text)
    return Prepared.of(call.workspace, store, request)


def _evidence(call: Call, written: str) -> tuple[str, str]:
    """The real path and the text of a file that may serve as evidence. An ignored one may be private."""
    workspace, project = call.workspace, project_of(call.workspace.host, call.folder)
    path = located(call.folder, written)
    path = path if os.path.lexists(path) else located(project, written)
    inside = paths.join(project, paths.relative(real := resolved(path), resolved(project)))
    is_inside = paths.within(real, resolved(project)) and "/.git/" not in real.lower() and os.path.isfile(real)
    if not is_inside or workspace.host.ignored(project, [inside]):
        raise Refusal("protected", f"{written} is not one of the project's files, or git ignores it. Quote another.")
    for name in (path, inside):
        refuse_to_show(workspace, name, written)
    return real, text_or_nothing(workspace.host, inside, MAX_CODE_BYTES)

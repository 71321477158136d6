"""A review also vouches for the lines that came from outside. That is kept in the record, and not in the note."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from memls.engine.commands.prepared import Prepared, WithoutStore
from memls.engine.commands.preparing import prepare_operation
from memls.engine.commands.query import Call
from memls.engine.origins.serving import unverified_in
from memls.engine.workspace.selection import find_entry, named_store, shown
from memls.engine.write_guard import lone_store
from memls.model.entry import Entry
from memls.model.plan import Plan, Rewrite
from memls.operations.review import Review
from memls.origins.ledger import Found, Ledger
from memls.safety.screen import visible_text
from memls.safety.secrets import mask_secrets
from memls.store.store import Store
from memls.system.folders import located
from memls.text.prose import one_line


def prepare_review(call: Call, request: Review) -> Prepared:
    ledger = Ledger.open()
    if not (ledger.origins and any(request.entry)):
        return prepare_operation(call, request)
    named = {written: _named(call, request, written, ledger) for written in filter(None, request.entry)}
    unverified = {entry.path: (entry, unverified_in(ledger, entry)) for _, entry in named.values()}
    # An index or an instruction file has no field for a review.
    entries = [name for name, (_, entry) in named.items() if entry.role == "entry" or not unverified[entry.path][1]]
    if entries or request.release:
        prepared = prepare_operation(call, replace(request, entry=tuple(entries or named)))
    else:
        prepared = _without_edits(call, list(named.values()))
    # They are fixed now, so that no line which an agent adds after the preview is among them.
    ids = {origin.id for _, found in unverified.values() for each in found for origin in each.origins if origin.id}
    notes = [note for entry, found in unverified.values() for note in _notes(entry, found, call.folder)]
    texts = {path: entry.text for path, (entry, found) in unverified.items() if found}

    def vouching(plan: Plan) -> Plan:
        # A step that changes nothing gives the review a preview, and a journal to undo it by.
        idle = [Rewrite(path, text, (), keeps_age=True) for path, text in texts.items() if path not in plan.paths]
        roots, steps = (*plan.roots, *(step.path for step in idle)), (*plan.steps, *idle)
        return replace(plan, roots=roots, steps=steps, vouches=tuple(sorted(ids)), notes=(*plan.notes, *notes))

    return prepared.amended(vouching)


def _without_edits(call: Call, files: list[tuple[Store, Entry]]) -> Prepared:
    def make(store: Store, now: datetime) -> Plan:
        return Plan(f"Review {', '.join(shown(entry.path, call.folder) for _, entry in files)}", (store.root,))

    store, entry = files[0]
    if store in call.workspace.checked_stores:
        return Prepared(call.workspace, store.layout, make)
    return WithoutStore(call.workspace, entry.path, make)


def _named(call: Call, request: Review, written: str, ledger: Ledger) -> tuple[Store, Entry]:
    workspace, path = call.workspace, located(call.folder, written)
    if workspace.host.kind(path) == "file":
        if not workspace.store_for(path):
            workspace.load_stores_at(path)
        store = workspace.store_for(path) or lone_store(path)
        if unverified_in(ledger, store.entry(path)):
            return store, store.entry(path)
    chosen = named_store(workspace, call.folder, request.store) if request.store else None
    store, path = find_entry(workspace, call.folder, written, chosen, request.matches_partly)
    return store, store.entry(path)


def _notes(entry: Entry, found: list[Found], folder: str) -> Iterator[str]:
    safe = mask_secrets(entry.text)
    for each in found:
        place = f"{shown(entry.path, folder)}:{each.lines_in(entry.text)[0]}"
        words = one_line(safe[each.passage.start : each.passage.end])
        yield visible_text(f"You vouch for {place}, which came from {each.source}: “{words}”")

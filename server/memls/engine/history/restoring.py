"""Finding in the history what `restore` is to bring back or take back."""

from dataclasses import replace
from functools import partial

from memls.changes.draft import Draft
from memls.engine.commands.prepared import Prepared, WithoutStore
from memls.engine.commands.query import Call
from memls.engine.history.naming import (
    changes_around,
    changes_by_session,
    changes_to,
    find_change,
    find_note,
    timeline_for,
)
from memls.engine.history.timeline import Blob, PastChange, Timeline
from memls.engine.workspace.selection import instructions_at, nearby_stores, shown
from memls.layouts import LAYOUTS
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.operations.restore import Restore, Reversal, TextChange
from memls.text import paths
from memls.text.lines import newline_of, to_lf

_SEE_LOG = Remedy("see what is kept", command="log")


def prepare_restore(call: Call, request: Restore) -> Prepared:
    if bool(request.entry or request.to) + bool(request.session) + request.lost != 1:
        raise Refusal("invalid-argument", "Give one of these: an entry or a version, a session, or the lost notes.")
    timeline = timeline_for(call, request.store, request.entry)
    if request.entry or request.to:
        reversals = [_to_version(call, timeline, request)]
    else:
        changes = timeline.losses() if request.lost else changes_by_session(timeline, request.session)
        if not changes:
            nothing = "No lost note is known here." if request.lost else "That session wrote nothing here."
            raise Refusal("not-found", timeline.why_off or nothing, _SEE_LOG)
        notes: dict[int, list[PastChange]] = {}
        for change in changes:
            notes.setdefault(change.note, []).append(change)
        reversals = [_taking_back(timeline, own) for own in notes.values()]
    return _prepared(call, timeline, replace(request, reversals=tuple(reversals), folder=call.folder))


def _to_version(call: Call, timeline: Timeline, request: Restore) -> Reversal:
    if request.entry:
        changes = changes_to(call, timeline, find_note(call, timeline, request.entry, request.store))
    else:
        changes = changes_around(timeline, request.to)
    path = changes[0].path
    name = shown(path, call.folder)
    if (
        not request.to
        and changes[1:]
        and changes[0].old_path
        and not paths.within(changes[0].old_path, changes[0].store)
    ):
        changes = changes[1:]  # `reclaim` has brought it here, and only `undo` takes that back.
    undone, place = changes[0], changes[0].before
    if request.to:
        chosen = find_change(changes, request.to)
        undone = changes[max(changes.index(chosen) - 1, 0)] if chosen.after else chosen
        place = chosen.after or chosen.before
    elif place is None:
        # A note that was deleted and written anew.
        place = next((change.after or change.before for change in changes[1:]), None)
    if place is None:
        raise Refusal("not-found", f"{name} has no earlier version.", _SEE_LOG)
    if (wanted := timeline.text(place)) is None:
        raise Refusal("not-found", f"The text of that version of {name} is not kept.", _SEE_LOG)
    text, last = wanted.text, _last_text(timeline, changes[0])
    if isinstance(place, Blob) and "\r" not in text and (current := timeline.text(path)):
        # Git may keep other line ends than the work tree has.
        text = to_lf(text).replace("\n", newline_of(current.text))
    old_path = "" if request.to else undone.old_path
    earlier = partial(timeline.texts_before, undone)
    return Reversal(changes[0].store, path, old_path, text, (), last, wanted.is_masked, earlier)


def _last_text(timeline: Timeline, last: PastChange) -> str:
    return found.text if (found := timeline.text(last.after or last.before)) else ""


def _taking_back(timeline: Timeline, own: list[PastChange]) -> Reversal:
    """`own` has the changes to one note that are to go, the newest first."""
    last = timeline.recorded("id = (SELECT max(id) FROM versions WHERE note = ?)", own[0].note) or own
    steps, is_masked, path = [], False, last[0].path
    for change in own:
        before, after = timeline.text(change.before), timeline.text(change.after)
        is_kept = bool(before) == bool(change.before) and bool(after) == bool(change.after) and not change.is_first_seen
        steps.append(TextChange(before.text if before else None, after.text if after else None, is_kept))
        is_masked |= bool(before and before.is_masked)
    old_path = path
    for change in own:
        old_path = change.old_path if change.old_path and change.path == old_path else old_path
    earlier = partial(timeline.texts_before, own[-1])
    moved_from = "" if old_path == path else old_path
    return Reversal(
        last[0].store, path, moved_from, None, tuple(steps), _last_text(timeline, last[0]), is_masked, earlier
    )


def _prepared(call: Call, timeline: Timeline, request: Restore) -> Prepared:
    workspace = call.workspace
    for reversal in request.reversals:
        layout = LAYOUTS.get(timeline.layouts.get(reversal.store, ""))
        # Without its index or its folder, a store may no longer be recognised.
        if layout and not any(store.root == reversal.store for store in workspace.stores):
            workspace.add_planned_store(layout.at(workspace.host, reversal.store))
    owners = filter(None, (workspace.store_for(reversal.path) for reversal in request.reversals))
    stores = [*owners, *instructions_at(workspace, call.folder), *nearby_stores(workspace, call.folder)]
    if stores:
        return Prepared.of(workspace, stores[0], request)
    # The project has nothing else left.
    return WithoutStore(workspace, request.reversals[0].path, lambda store, now: request.plan(Draft(store, now)))

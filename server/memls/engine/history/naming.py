"""Which note, version and session the user means. A note may be long gone."""

from collections.abc import Iterable

from memls.engine.commands.query import Call
from memls.engine.history.timeline import PastChange, Timeline
from memls.engine.workspace.selection import look_up_entry, named_store, shown
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.system.folders import located
from memls.text import paths
from memls.text.prose import list_first_few

SHORTEST_PREFIX = 7
_SEE_LOG = Remedy("see what is kept", command="log")


def timeline_for(call: Call, store: str, entry: str = "") -> Timeline:
    workspace, folder = call.workspace, call.folder
    if store:
        return Timeline(workspace, folder, [named_store(workspace, folder, store).root])
    if paths.is_markdown(entry) and not workspace.store_for(path := located(folder, entry)):
        if workspace.host.kind(path) or "/" in entry:
            workspace.load_stores_at(path)
    return Timeline(workspace, folder)


def find_note(call: Call, timeline: Timeline, written: str, store: str) -> str:
    """The path of a note or an instruction file, or the last path of one that is gone."""
    workspace, folder = call.workspace, call.folder
    path = located(folder, written)
    if paths.is_markdown(path) and (
        (workspace.host.kind(path) and workspace.store_for(path)) or timeline.of_note(path)
    ):
        return path
    try:
        return look_up_entry(workspace, folder, written, named_store(workspace, folder, store) if store else None)[1]
    except Refusal as refusal:
        if refusal.code != "not-found":
            raise
        gone = _gone_notes(timeline, written)
        if not gone:
            raise Refusal("not-found", f"No entry matches {written!r}, now or in the history.", _SEE_LOG) from None
    if gone[1:]:
        names = list_first_few([shown(path, folder) for path in gone], 12)
        raise Refusal("ambiguous", f"{written!r} matches {names}. Name one of them.")
    return gone[0]


def _gone_notes(timeline: Timeline, written: str) -> list[str]:
    ending = "/" + paths.nfc(paths.without_markdown_suffix(written.replace("\\", "/"))).casefold()
    deleted = dict.fromkeys(change.path for change in timeline.changes() if change.change == "deleted")
    return [path for path in deleted if paths.nfc(paths.without_markdown_suffix(path)).casefold().endswith(ending)]


def changes_to(call: Call, timeline: Timeline, path: str) -> list[PastChange]:
    """There is at least one."""
    if changes := timeline.of_note(path):
        return changes
    raise Refusal("not-found", timeline.why_off or f"No version of {shown(path, call.folder)} is kept.")


def changes_around(timeline: Timeline, number: str) -> list[PastChange]:
    """All changes to the note that has this version. Another note may have taken its name since."""
    if number.isdecimal() and (changes := timeline.recorded("note = (SELECT note FROM versions WHERE id = ?)", number)):
        return changes
    raise Refusal("not-found", f"No version has the number {number!r}. With a commit, name the entry too.", _SEE_LOG)


def changes_with(call: Call, timeline: Timeline, written: str, version: str, store: str) -> list[PastChange]:
    """All changes to the note that had this name at that version. It may have moved since."""
    path, since = located(call.folder, written), None
    for change in reversed(timeline.changes()):
        if (change.id, change.path) == (version, path):
            since = change
        elif since and change.old_path == path:
            path = change.path
    if since and since.note:
        return changes_around(timeline, version)
    return changes_to(call, timeline, path if since else find_note(call, timeline, written, store))


def find_change(changes: Iterable[PastChange], written: str) -> PastChange:
    """A version's number must be whole. Of a commit, the start is enough."""
    for change in changes:
        is_commit = not change.note and len(written) >= SHORTEST_PREFIX
        if change.id == written or (is_commit and change.id.startswith(written[: len(change.id)].lower())):
            return change
    raise Refusal("not-found", f"That entry has no version {written!r}.", _SEE_LOG)


def changes_by_session(timeline: Timeline, written: str) -> list[PastChange]:
    """Sessions have long ids, so the start of one is enough."""
    changes = timeline.recorded("substr(session, 1, ?) = ?", len(written), written)
    sessions = list(dict.fromkeys(change.session for change in changes))
    if written in sessions or len(written) < SHORTEST_PREFIX:
        return [change for change in changes if change.session == written]
    if sessions[1:]:
        raise Refusal("ambiguous", f"{written!r} matches the sessions {list_first_few(sessions)}. Give more of it.")
    return changes

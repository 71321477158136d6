"""Reporting what has changed in memory and instruction files since the hook last looked."""

from collections.abc import Iterator

from memls.engine.history.observing import observe
from memls.hook.after_write import QUARANTINED, UNVERIFIED
from memls.hook.dialects import HookCall
from memls.hook.fault_lines import report
from memls.hook.protected_parts import Protected, keeps
from memls.hook.recording import after_command
from memls.hook.sessions import FileSnapshot, HookSession
from memls.hook.watched_files import WatchedFiles
from memls.safety.screen import visible_text
from memls.system.folders import absolute, signature
from memls.text import paths
from memls.text.prose import list_first_few

_MOST_NAMED = 8
# The user, or another agent, may have made the change in the meantime.
_REQUEST = "Please fix what your commands caused. Leave the rest as it is, and tell the user of it:"
_NOTHING_TO_COMPARE = (
    "memls has no record of the memory from before this command, so it cannot tell what changed. "
    "`memls check` lists all faults."
)
_ALTERED = {
    "log": ("Earlier lines of this log were changed or removed", "A log is append-only."),
    "source": ("The text of this raw source was changed or removed", "A source is a record."),
    "entry": ("Its `## Manual Notes` were changed or removed", "They belong to the user."),
}


def report_changes(session: HookSession, then: FileSnapshot | None, call: HookCall, began: int = 0) -> str:
    """The report, which is empty if nothing has changed."""
    folder = absolute(call.folder)
    around = WatchedFiles(then.start if then else folder, call.agent)
    if call.moment == "after":
        after_command(call, session, around.workspace)
    else:
        observe(around.workspace)
    now = around.look(then)
    altered = _altered_parts(then, now) if then else {}
    session.keep(now._replace(before_change=now.before_change | altered))
    if then is None:
        return _NOTHING_TO_COMPARE if around.workspace.checked_stores else ""
    lines = [*_lost_guards(then, now, folder), *_raised_trust(then, now, folder, began)]
    lines += (_alteration_line(path, parts, folder, began) for path, parts in altered.items())
    lines += around.faults_beyond(then.faults, folder, call)
    changed = _changed_files(then, now, folder)
    opening = f"memls: memory or instructions changed since it last looked: {list_first_few(changed, _MOST_NAMED)}."
    if not changed:
        opening = "memls: the memory has new faults since it last looked."
    return visible_text(report(f"{opening} {_REQUEST}", lines) if lines else opening if changed else "")


def _changed_files(then: FileSnapshot, now: FileSnapshot, folder: str) -> list[str]:
    changed = []
    for path in sorted((then.files.keys() | now.files.keys()) - now.guards.keys()):
        if (old := then.files.get(path)) != (new := now.files.get(path) or signature(path)):
            kind = " (new)" if old is None else " (gone)" if new is None else ""
            changed.append(paths.relative(path, folder) + kind)
    return changed


def _lost_guards(then: FileSnapshot, now: FileSnapshot, folder: str) -> Iterator[str]:
    for path, guards in then.guards.items():
        if set(guards) - set(now.guards.get(path, guards)):
            yield f"- {paths.relative(path, folder)} error: The memls hook was removed or switched off here."


def _raised_trust(then: FileSnapshot, now: FileSnapshot, folder: str, began: int) -> Iterator[str]:
    gone = [path for path in then.trust if not now.files.get(path)]
    for path, known in sorted((path, new) for path, new in now.files.items() if new and new != then.files.get(path)):
        moved_from = (old for old in gone if not then.files.get(path) and _is_same_file(then, old, now, path))
        was = then.trust.get(next(moved_from, path), UNVERIFIED)
        if now.trust.get(path, UNVERIFIED) > was:
            change = "Its quarantine was lifted" if was == QUARANTINED else "Its trust was raised to verified"
            if max(known[:2]) < began:
                yield f"- {paths.relative(path, folder)}: {change} before this command, perhaps by the user's review."
            else:
                yield f"- {paths.relative(path, folder)} error: {change}. Only a person may do that."


def _altered_parts(then: FileSnapshot, now: FileSnapshot) -> dict[str, Protected]:
    """The files whose protected parts have changed, each with what those were."""
    moved = {parts for path, parts in now.protected.items() if not then.files.get(path)}
    altered = {}
    for path, old in sorted(then.protected.items()):
        if path in now.files:
            accepted = (old, then.before_change.get(path, old))
            is_kept = any(keeps(parts, now.protected.get(path)) for parts in accepted)
        else:
            # A file that is still there has only left its store.
            is_kept = old in moved or signature(path) is not None
        if not is_kept:
            altered[path] = old
    return altered


def _alteration_line(path: str, parts: Protected, folder: str, began: int) -> str:
    change, reason = _ALTERED[parts[0]]
    # A deletion leaves its time on the folder.
    known = signature(path) or signature(paths.parent(path))
    if known and max(known[:2]) < began:
        return f"- {paths.relative(path, folder)}: {change} before this command, perhaps by the user."
    return f"- {paths.relative(path, folder)} error: {change}. {reason} Undo the change, or tell the user."


def _is_same_file(then: FileSnapshot, old: str, now: FileSnapshot, new: str) -> bool:
    """A file that is moved keeps its name, or its size and the time of its last write."""
    before, after = then.files.get(old), now.files.get(new)
    return paths.name(old) == paths.name(new) or bool(before and after and before[::2] == after[::2])

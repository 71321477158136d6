"""Writes a Plan wholly or not at all, and recovers from a kill in the middle."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from memls.commit import files
from memls.commit.actions import FileAction, simulate, stale
from memls.commit.gate import check_plan
from memls.commit.journal import Journal, inverse, new_journal, newest, remove_strays, unfinished
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Plan
from memls.system.folders import state_folder
from memls.system.held_files import patiently

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOCK_TIMEOUT_SECONDS = 30.0

_written: ContextVar[list[str]] = ContextVar("written")


@cache
def _lock(path: str, process: int) -> "BaseFileLock":
    """The one lock object for a file, which counts nested entries for each thread. A forked child needs its own."""
    from filelock import FileLock

    return FileLock(path)


@contextmanager
def locked() -> Iterator[None]:
    """Keep out every other memls of this user. Re-entrant, so a caller can plan and commit under one hold."""
    from filelock import Timeout

    folder = state_folder()
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        held = _lock(f"{folder}/write.lock", os.getpid()).acquire(timeout=LOCK_TIMEOUT_SECONDS)
    except Timeout:
        raise Refusal("io", "Another memls is still writing. Wait for it to finish, then retry.") from None
    except OSError as error:
        raise Refusal(
            "io",
            f"Could not use the state folder {folder}: {files.reason(error)}. Set XDG_STATE_HOME to a writable folder.",
        ) from error
    with held:
        yield


def commit(plan: Plan) -> list[str]:
    """Write the Plan. Returns the messages of any recovery that had to come first."""
    if not plan.steps:
        return recover(plan.roots)
    with locked():
        remove_strays()
        messages = recover(plan.roots)
        check_plan(plan)
        simulated = simulate(plan)
        actions = [action for action, _ in simulated]
        undone = _undone_by(plan)
        if undone:
            actions = list(map(_restoring, actions, reversed(undone.actions)))
        journal = new_journal(plan, actions, undone)
        _write(journal, [data for _, data in simulated])
        try:
            _finish(journal)
        except (OSError, Refusal):  # The store is complete, and the next write repeats what fails here.
            if plan.erases:
                messages.append(f"The undo history in {state_folder()} may still hold the text. Delete it by hand.")
        return messages


@contextmanager
def recording_writes() -> Iterator[list[str]]:
    """Collect the title of each Plan that is written inside the block, from the moment that it cannot roll back."""
    titles: list[str] = []
    token = _written.set(titles)
    try:
        yield titles
    finally:
        _written.reset(token)


def pending(roots: Iterable[str]) -> list[str]:
    """The titles of interrupted operations. Takes no lock, so one that is being written right now counts too."""
    return [journal.title for journal in unfinished(roots)]


def recover(roots: Iterable[str]) -> list[str]:
    """Finish or roll back interrupted operations, and say what was done."""
    roots = tuple(roots)
    if not pending(roots):
        return []
    with locked():
        return [_recover(journal) for journal in unfinished(roots)]


def _undone_by(plan: Plan) -> Journal | None:
    if not plan.undoes:
        return None
    journal = next((found for root in plan.roots if (found := newest([root])) and found.id == plan.undoes), None)
    if not journal or inverse(journal) != plan.steps:
        raise StalePlan("The history changed after the undo was planned. Nothing was written; run it again.")
    return journal


def _restoring(action: FileAction, undone: FileAction) -> FileAction:
    """The action of an undo, which also gives a file its old time back, and a deleted one its permissions."""
    mode = undone.mode if action.kind == "create" else action.mode
    return replace(action, mode=mode, modified_after=undone.modified_before)


def _write(journal: Journal, contents: list[bytes | None]) -> None:
    begun = 0
    path = state_folder()

    def perform(index: int, action: FileAction) -> None:
        """Each attempt looks again, since the program that held the file may have changed it."""
        nonlocal begun
        if not action.is_ready():
            raise stale(action.path)
        begun = index + 1
        try:
            action.perform(journal.tag(index))
        except FileExistsError:
            begun = index
            raise stale(action.target) from None

    try:
        journal.begin()
        # All new content is staged first, so a full disk is met before any file has changed.
        for path in journal.made:
            os.makedirs(path, exist_ok=True)
        for index, (action, data) in enumerate(zip(journal.actions, contents, strict=True)):
            path = action.target
            if data is not None:
                action.stage(journal.tag(index), data)
        for index, action in enumerate(journal.actions):
            path = action.path
            journal.mark(index + 1)
            patiently(partial(perform, index, action))
        _read_back(journal)
        journal.mark(begun + 1)
        _written.get([]).append(journal.title)
    except BaseException as error:
        _abandon(journal, begun)
        if isinstance(error, OSError):
            raise Refusal(
                "io", f"Could not write {path}: {files.reason(error)}. Nothing was changed; fix that, then retry."
            ) from error
        raise


def _read_back(journal: Journal) -> None:
    expected: dict[str, str | None] = {}
    for action in journal.actions:
        expected.pop(action.path, None)
        expected[action.target] = action.after
    for path, digest in expected.items():
        if files.digest_at(path) != digest:
            raise stale(path)


def _abandon(journal: Journal, begun: int) -> None:
    """Roll back from memory, which holds the old text even if the journal on disk does not."""
    try:
        kept = _roll_back(journal, begun)
    except OSError as error:
        raise Refusal(
            "io",
            f'"{journal.title}" failed and could not be rolled back: {files.reason(error)}. '
            "Fix that; the next write recovers it.",
        ) from error
    if kept:
        raise Refusal("io", f'"{journal.title}" was rolled back.{_kept_files_message(kept)}')


def _recover(journal: Journal) -> str:
    try:
        progress = journal.progress()
        if progress == 0 or (journal.reversible and progress <= len(journal.actions)):
            return f'Rolled back the interrupted "{journal.title}".{_kept_files_message(_roll_back(journal, progress))}'
        return f'Finished the interrupted "{journal.title}".{_kept_files_message(_roll_forward(journal, progress))}'
    except OSError as error:
        raise Refusal(
            "io",
            f'Could not recover the interrupted "{journal.title}": {files.reason(error)} ({error.filename}). '
            "Fix that, then retry.",
        ) from error


def _roll_back(journal: Journal, begun: int) -> list[str]:
    """Revert the first `begun` actions.

    Returns the files that were left alone because someone else has changed them.
    """
    kept: list[str] = []
    for index in reversed(range(begun)):
        action, tag = journal.actions[index], journal.tag(index)
        if not journal.reversible and action.kind in ("create", "rewrite"):
            # If this rollback is cut short the journal can only go forward, which takes the staged content.
            data = files.content(action.target)
            if data is not None and files.digest_bytes(data) == action.after:
                action.stage(tag, data)
        journal.mark(index + 1)
        # Once a file cannot get its old text back, a new file may hold the only copy of that text.
        if (kept and action.kind == "create") or not patiently(partial(action.revert, tag)):
            kept.append(action.target)
    journal.mark(0)
    _remove_temporaries(journal)
    files.remove_empty(journal.made)
    journal.discard()
    return kept


def _roll_forward(journal: Journal, progress: int) -> list[str]:
    kept: list[str] = []
    for index in range(progress - 1, len(journal.actions)):
        action = journal.actions[index]
        journal.mark(index + 1)
        if kept and action.kind == "delete" and not journal.erases:
            kept.append(action.path)  # Its text may have been bound for the file that could not be written.
        elif not patiently(partial(action.resume, journal.tag(index))):
            kept.append(action.path)
    journal.mark(len(journal.actions) + 1)
    _finish(journal)
    return kept


def _finish(journal: Journal) -> None:
    _remove_temporaries(journal)
    files.remove_empty(journal.emptied)
    journal.finish()


def _remove_temporaries(journal: Journal) -> None:
    for index, action in enumerate(journal.actions):
        files.remove(action.temporary(journal.tag(index)))
        files.remove(action.spare(journal.tag(index)))


def _kept_files_message(kept: list[str]) -> str:
    names = ", ".join(dict.fromkeys(kept))
    return f" Someone else changed the store meanwhile, so check what was left as it is: {names}." if kept else ""

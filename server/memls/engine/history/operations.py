"""What the record needs around the writing of a Plan."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from memls.engine.history.observing import observe, observe_written
from memls.engine.workspace.workspace import Workspace
from memls.model.plan import Create, Delete, Move, Plan, Rewrite
from memls.record.database import RecordError, RecordIsOff, database_path
from memls.record.observing import Author
from memls.record.purging import purge
from memls.record.rehoming import rehome
from memls.record.versions import bare_lines
from memls.system.folders import resolved
from memls.usage.counts import move_counts


@contextmanager
def recording(workspace: Workspace, plan: Plan, author: Author, notes: list[str]) -> Iterator[None]:
    """Record the stores before the block and after it, which writes the Plan. Trouble is added to `notes`."""
    if not plan.steps:
        yield
        return
    observe(workspace)
    # An erasure is purged first too, so that a kill in the middle leaves no copy.
    _purge(plan)
    began, is_written = time.time_ns(), False
    try:
        yield
        is_written = True
    finally:
        trouble = _purge(plan)
        if is_written:
            moves = {step.to: step.path for step in plan.steps if isinstance(step, Move)}
            written = set(plan.paths) - _erased(plan)
            unrecorded = observe_written(workspace, written, author._replace(since=began), moves)
            trouble = trouble or unrecorded or _follow(plan)
        notes += [trouble] if trouble else []


def _follow(plan: Plan) -> str:
    """Let the counts of reads go with their notes, and the history with a store that was taken over."""
    moved = {step.path: step.to for step in plan.steps if isinstance(step, Move)}
    same = plan.result.get("same", {})
    try:
        if (moved or same) and not plan.erases:
            move_counts(moved | same)
        if old := plan.result.get("taken_from"):
            rehome(old, plan.roots[0], moved, same)
    except RecordIsOff:
        return ""
    except RecordError as error:
        return f"The history has not followed the notes. {error}"
    return ""


def _purge(plan: Plan) -> str:
    if not plan.erases:
        return ""
    rewrites = [step for step in plan.steps if isinstance(step, Rewrite)]
    removed = {line for step in plan.steps if isinstance(step, Rewrite | Delete) for line in bare_lines(step.before)}
    left = {step.path: step.after for step in rewrites}
    left |= {step.path: step.text for step in plan.steps if isinstance(step, Create)}
    removed -= {line for text in left.values() for line in bare_lines(text)}
    try:
        # Reads are counted under a note's real path.
        purge({name for path in _erased(plan) for name in (path, resolved(path))}, plan.roots, removed, left)
    except RecordError as error:
        return f"{error} It may still hold the text. If so, delete {database_path()} by hand."
    return ""


def _erased(plan: Plan) -> set[str]:
    if not plan.erases:
        return set()
    gone = (step.path for step in plan.steps if isinstance(step, Delete | Move))
    redacted = (plan.origin_of(step.path) for step in plan.steps if isinstance(step, Rewrite) and _is_redaction(step))
    return {*plan.result.get("paths", ()), *gone, *redacted}


def _is_redaction(step: Rewrite) -> bool:
    return step.after.count("[REDACTED at ") > step.before.count("[REDACTED at ")

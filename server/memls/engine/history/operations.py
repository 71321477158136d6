"""What the record needs around the writing of a Plan."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from memls.engine.history.observing import observe, observe_written
from memls.engine.workspace.workspace import Workspace
from memls.model.plan import Create, Delete, Move, Plan, Rewrite
from memls.record.database import RecordError, database_path
from memls.record.observing import Author
from memls.record.purging import purge
from memls.record.versions import bare_lines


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
            trouble = trouble or unrecorded
        notes += [trouble] if trouble else []


def _purge(plan: Plan) -> str:
    if not plan.erases:
        return ""
    rewrites = [step for step in plan.steps if isinstance(step, Rewrite)]
    removed = {line for step in plan.steps if isinstance(step, Rewrite | Delete) for line in bare_lines(step.before)}
    left = {step.path: step.after for step in rewrites}
    left |= {step.path: step.text for step in plan.steps if isinstance(step, Create)}
    removed -= {line for text in left.values() for line in bare_lines(text)}
    try:
        purge(_erased(plan), plan.roots, removed, left)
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

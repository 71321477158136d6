"""The checks that every Plan must pass before it is written."""

import os

from memls.commit.files import real_location
from memls.model.errors import Refusal
from memls.model.plan import Create, Delete, Move, Plan, Rewrite
from memls.safety.secrets import find_secrets
from memls.syntax.protected import alters_manual_notes
from memls.system.folders import resolved
from memls.text import paths
from memls.text.lines import LineIndex


def check_plan(plan: Plan) -> None:
    """Refuse a Plan that leaves its roots, edits Manual Notes or adds a secret."""
    _check_paths(plan)
    if not plan.undoes:  # `commit` verifies that such a Plan only puts back what was there.
        for step in plan.steps:
            if isinstance(step, Rewrite) and alters_manual_notes(step.before, step.after):
                raise Refusal(
                    "protected", f"The change would alter the Manual Notes of {step.path}. Edit that section by hand."
                )
    _check_secrets([(step.path, *_texts(step)) for step in plan.steps if not isinstance(step, Move)])


def _texts(step: Create | Rewrite | Delete) -> tuple[str, str]:
    if isinstance(step, Create):
        return "", step.text
    return step.before, step.after if isinstance(step, Rewrite) else ""


def _check_paths(plan: Plan) -> None:
    for path in (*plan.roots, *plan.paths):
        if "\0" in path or not os.path.isabs(path):
            raise Refusal("invalid-argument", f"{path!r} is not a usable absolute path. Choose another name.")
    roots = [name for root in plan.roots if not _leads_away(root) for name in (real_location(root), resolved(root))]
    for path in plan.paths:
        places = (real_location(path), resolved(path))
        if any(part.rstrip(". ").lower() == ".git" for name in (path, *places) for part in name.split("/")):
            raise Refusal("protected", f"{path} lies in .git, where memls never writes. Choose a path in the store.")
        for place in places:
            if not any(paths.within(place, root) for root in roots):
                subject = f"{path} lies" if place == path else f"{path} leads to {place},"
                raise Refusal(
                    "protected", f"{subject} outside the store. Choose a path inside it, or edit the file by hand."
                )


def _leads_away(root: str) -> bool:
    """Whether `root` is a symlink to a file outside its folder.

    A cloned repository can ship `.gitignore` as a symlink to any of the user's files.
    """
    return not os.path.isdir(root) and not paths.within(resolved(root), resolved(paths.parent(root)))


def _check_secrets(texts: list[tuple[str, str, str]]) -> None:
    """Refuse a change that leaves more copies of a secret in the touched files.

    A secret may stay, or move with its text.
    """
    for path, before, after in texts:
        for secret in find_secrets(after):
            value = after[secret.start : secret.end]
            gained_here = after.count(value) > before.count(value)
            if gained_here and sum(new.count(value) - old.count(value) for _, old, new in texts) > 0:
                line = LineIndex(after).line(secret.start) + 1
                raise Refusal(
                    "secret",
                    f"The change would add a secret ({secret.category}) to {path} at line {line}. "
                    "Remove the value, or say where it is kept instead, then retry.",
                )

"""A Plan as JSON, the same for the command line, editors and agents."""

from memls.disk.writing.journal import reversible
from memls.model.plan import Plan
from memls.queries.diff import file_previews, unified_diff


def describe(plan: Plan, folder: str, applied: bool, with_texts: bool = False) -> dict[str, object]:
    """Paths are absolute; those in `diff` are relative to `folder`."""
    files: list[dict[str, object]] = []
    for file in file_previews(plan):
        moved = file.old_path is not None
        action = "move" if moved else "create" if file.before is None else "delete" if file.after is None else "edit"
        files.append({"path": file.path, "action": action, **({"from": file.old_path} if moved else {})})
        if with_texts:
            files[-1] |= {"before": file.before, "after": file.after}
    return {
        "title": plan.title,
        "applied": applied,
        "reversible": reversible(plan),
        "files": files,
        "diff": unified_diff(plan, folder),
        "notes": list(plan.notes),
        "focus": plan.focus,
        "result": plan.result,
    }

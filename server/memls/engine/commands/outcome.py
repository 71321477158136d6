"""A Plan as JSON, the same for the command line, editors and agents."""

from memls.commit.journal import reversible
from memls.model.answers import ChangedFile, Outcome
from memls.model.plan import Plan
from memls.model.remedy import Wording
from memls.queries.diff import file_previews, unified_diff


def describe(
    plan: Plan, folder: str, wording: Wording, applied: bool, with_texts: bool = False, with_items: bool = True
) -> Outcome:
    files: list[ChangedFile] = []
    for file in file_previews(plan):
        changed: ChangedFile = {"path": file.path, "action": "edit"}
        if file.old_path is not None:
            changed["action"], changed["from"] = "move", file.old_path
        elif file.before is None or file.after is None:
            changed["action"] = "create" if file.before is None else "delete"
        files.append({**changed, "before": file.before, "after": file.after} if with_texts else changed)
    return {
        "title": plan.title,
        "applied": applied,
        "reversible": reversible(plan),
        "files": files,
        "diff": unified_diff(plan, folder),
        "notes": plan.worded_notes(wording, with_items),
        "focus": plan.focus,
        "result": plan.result,
    }

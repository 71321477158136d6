"""The commit behind a finding of drift, as a diff."""

from memls.drift.judging import drift_in
from memls.drift.showing import changed_files, commit_message
from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal, StalePlan
from memls.queries.diff import FilePreview, file_diff
from memls.safety.secrets import mask_secrets
from memls.system.git.failures import GitFailure
from memls.text import paths


def commit_diff(workspace: Workspace, path: str, offset: int) -> str:
    """For the citation that starts there. No secret is shown."""
    if (note := workspace.note_at(path)) is None:
        raise Refusal("not-found", f"{path} is not in a memory store.")
    store, entry = note
    losses = (drift.loss for drift in drift_in(store, entry) if drift.cited.start == offset)
    if (loss := next(losses, None)) is None or (history := store.history) is None:
        raise StalePlan("That finding is gone. Ask for the fixes again.")
    try:
        files = list(changed_files(history, loss))
    except GitFailure as failure:
        raise Refusal("unsupported", str(failure)) from failure
    heading = f"commit {loss.commit}\nDate: {loss.day}\n\n" if loss.commit else "Not yet committed\n"
    message = mask_secrets(commit_message(history, loss.commit)) if loss.commit else ""
    parts = [heading, *(f"    {row}".rstrip() + "\n" for row in message.splitlines()), "\n"]
    for file in files:
        old, new = (paths.join(history.repository, name) for name in (file.old_path, file.path))
        preview = FilePreview(new, old if old != new else None, file.before or None, file.after or None)
        parts += file_diff(preview, history.repository)
    # A message or a name may not be UTF-8.
    return "".join(parts).encode(errors="replace").decode()

"""Whether to stop an agent's write, and what the file held before it."""

import os
from contextlib import suppress

from memls.engine.write_guard import objections
from memls.hook.file_writes import FileWrite, text_on_disk
from memls.model.entry import digest
from memls.safety.secrets import mask_secrets
from memls.system.cache_location import store_cache
from memls.system.folders import absolute
from memls.text import paths


def reason_to_deny(targets: list[str], folder: str, write: FileWrite) -> str:
    """Why the write must not happen. Empty if it may."""
    folder = absolute(folder)
    for path in map(absolute, targets):
        before = text_on_disk(path)
        after = write.applied_to(before or "")
        # The tool matches more loosely than we do, or it will fail. What it means to add is judged all the same.
        guess = (before or "") + "".join(f"\n\n{edit.new}" for edit in write.replacements)
        reasons = objections(path, folder, before, guess if after is None else after, is_exact=after is not None)
        if reasons:
            return f"memls stopped this write to {paths.name(path)}. " + " ".join(dict.fromkeys(reasons))
        if reasons is not None and (write.content is not None or write.patched):
            _keep_earlier(path, before)
    return ""


def _stash(path: str) -> str:
    return paths.join(store_cache(paths.parent(path)), f"before-{digest(path)[:16]}")


def _keep_earlier(path: str, before: str | None) -> None:
    """Save the file's text until after the write, since neither a whole file nor a patch says all that it replaced."""
    with suppress(OSError):
        if before is None:
            os.remove(_stash(path))
            return
        os.makedirs(paths.parent(_stash(path)), 0o700, exist_ok=True)
        with open(_stash(path), "w", encoding="utf-8", newline="") as file:
            file.write(mask_secrets(before))


def take_earlier(path: str, write: FileWrite) -> str | None:
    """The file's text before the write, or None if the file is new."""
    kept = text_on_disk(_stash(path))
    with suppress(OSError):
        os.remove(_stash(path))
    if write.patched and kept is not None:
        return kept
    if write.replacements and not write.replacements[0].old:
        return None
    if write.earlier is not None:
        return write.earlier
    if write.content is not None:
        return kept
    undoing = tuple(edit._replace(old=edit.new, new=edit.old) for edit in reversed(write.replacements))
    now = text_on_disk(path) or ""
    # Where the edit only deleted, its place is not known. Any place gives the same links and rows.
    return FileWrite(replacements=undoing).applied_to(now) or now + "".join(f"\n{edit.new}" for edit in undoing)

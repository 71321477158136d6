"""Noticing that an agent's edit to code has removed a name. Most remove none, so this module loads little."""

import os

from memls.drift.code_names import MAX_CODE_BYTES, is_code, own_names_in, word_parts, words_in
from memls.drift.runners import removed_tasks
from memls.hook.file_writes import FileWrite, text_on_disk


def notes_outdated_by(path: str, folder: str, write: FileWrite) -> str:
    """A report of the notes that cite what this write removed from the code. It is empty if there are none."""
    if not is_code(path) or not os.path.isfile(path) or os.path.getsize(path) > MAX_CODE_BYTES:
        return ""
    now = text_on_disk(path) or ""
    before = _earlier(path, now, write)
    gone = _words(before) - _words(now)
    removed_lines = set(before.splitlines()) - set(now.splitlines()) if gone else set()
    if not (own := (gone & own_names_in("\n".join(removed_lines))) | removed_tasks(path, before, now)):
        return ""
    from memls.hook.citing_notes import report_citing_notes

    return report_citing_notes(own, path, folder)


def _earlier(path: str, now: str, write: FileWrite) -> str:
    if write.earlier is not None:
        return write.earlier
    if write.content is not None:
        from memls.system.git.commands import output

        return output(os.path.dirname(path), "cat-file", "blob", f"HEAD:./{os.path.basename(path)}")
    for edit in reversed(write.replacements):
        now = now.replace(edit.new, edit.old, -1 if edit.everywhere else 1) if edit.new else f"{now}\n{edit.old}"
    return now


def _words(text: str) -> set[str]:
    code = text.encode(errors="replace")
    words = {part for word in set(words_in(code)) for part in word_parts(word)}
    return {word.decode(errors="replace") for word in words}

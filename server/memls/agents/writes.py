"""An agent's Write or Edit: the file before and after it, and whether to stop it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from memls.agents.screen import is_plain_note
from memls.disk.caches.cache import store_cache
from memls.disk.finding.discover import sites_at
from memls.disk.folders import absolute
from memls.disk.host import DiskHost
from memls.model.entry import digest
from memls.safety.secrets import mask_secrets
from memls.text import paths
from memls.text.lines import newline_of

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def objection(targets: list[str], folder: str, given: Mapping[str, Any]) -> str:
    folder = absolute(folder)
    for path in map(absolute, targets):
        before = _current(path)
        after = _after(before or "", given)
        reasons = (
            []
            if after is not None and is_plain_note(path, folder, before or "", after)
            else _objections(path, folder, before, after, given)
        )
        if reasons:
            return f"memls stopped this write to {paths.name(path)}. " + " ".join(dict.fromkeys(reasons))
        if reasons is not None and "content" in given and sites_at(DiskHost(), path, [folder]):
            _keep_earlier(path, before)
    return ""


def _objections(
    path: str, folder: str, before: str | None, after: str | None, given: Mapping[str, Any]
) -> list[str] | None:
    from memls.agents.guard import objections

    if after is not None:
        return objections(path, folder, before, after)
    # The tool matches more loosely than we do, or it will fail. What it means to add is judged all the same.
    added = "".join(f"\n\n{edit['new_string']}" for edit in _edits(given))
    return objections(path, folder, before, (before or "") + added, is_exact=False)


def _current(path: str) -> str | None:
    try:
        with open(path, encoding="utf-8", errors="replace", newline="") as file:
            return file.read()
    except OSError:
        return None


def _edits(given: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return list(given.get("edits") or [given])


def _after(text: str, given: Mapping[str, Any]) -> str | None:
    """The file as Claude Code will leave it. None if an edit's old text is not there."""
    if "content" in given:
        return str(given["content"])
    # The tool edits a CRLF file as if it had LF.
    newline, text = "\r\n" if newline_of(text) == "\r\n" else "\n", text.replace("\r\n", "\n")
    for edit in _edits(given):
        old, new = (edit[part].replace("\r\n", "\n") for part in ("old_string", "new_string"))
        if (found := _as_written(old, text)) is None:
            return None
        # A deletion at the end of a line takes the line end too, which can join two harmless lines into a marker.
        if not new and not found.endswith("\n") and found + "\n" in text:
            found += "\n"
        text = text.replace(found, new, -1 if edit.get("replace_all") else 1)
    return text.replace("\n", newline)


def _as_written(old: str, text: str) -> str | None:
    """What the tool takes for `old`. A straight quote matches a curly one, and nothing matches a blank file."""
    if not old:
        return None if text.strip() else text
    if old in text:
        return old
    start = text.translate(_STRAIGHT).find(old.translate(_STRAIGHT))
    return text[start : start + len(old)] if start >= 0 else None


def _stash(path: str) -> str:
    return paths.join(store_cache(paths.parent(path)), f"before-{digest(path)[:16]}")


def _keep_earlier(path: str, before: str | None) -> None:
    """A Write's payload does not say what it replaced, so that is kept until the write has happened."""
    with suppress(OSError):
        if before is None:
            os.remove(_stash(path))
            return
        os.makedirs(paths.parent(_stash(path)), 0o700, exist_ok=True)
        with open(_stash(path), "w", encoding="utf-8", newline="") as file:
            file.write(mask_secrets(before))


def take_earlier(path: str, given: Mapping[str, Any], response: object) -> str | None:
    """The file before the write; None if it is new."""
    kept = _current(_stash(path))
    with suppress(OSError):
        os.remove(_stash(path))
    if _edits(given)[0].get("old_string") == "":
        return None
    if isinstance(response, dict) and isinstance(original := response.get("originalFile"), str):
        return original
    if "content" in given:
        return kept
    undoing = [
        edit | {"old_string": edit["new_string"], "new_string": edit["old_string"]} for edit in map(dict, _edits(given))
    ]
    now = _current(path) or ""
    # Where the edit only deleted, its place is not known; any place gives the same links and rows.
    return _after(now, {"edits": undoing[::-1]}) or now + "".join(f"\n{edit['new_string']}" for edit in undoing)

"""An agent's Write or Edit: whether to stop it, and what it caused."""

import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from memls.agents.guard import objections
from memls.disk.cache import store_cache
from memls.disk.folders import absolute
from memls.model.entry import digest
from memls.model.finding import Finding
from memls.safety.secrets import mask_secrets
from memls.text import paths
from memls.text.lines import newline_of, to_lf
from memls.workspace.workspace import Workspace

_MOST_REPORTED = 15


def objection(targets: list[str], given: Mapping[str, Any]) -> str:
    for path in map(absolute, targets):
        before = _current(path)
        after = _after(before or "", given)
        if after is None:
            # The tool matches more loosely than we do, or it will fail. What it means to add is judged all the same.
            after = (before or "") + "".join(f"\n\n{edit['new_string']}" for edit in _edits(given))
            reasons = objections(path, before, after, is_exact=False)
        else:
            reasons = objections(path, before, after)
        if reasons:
            return f"memls stopped this write to {paths.name(path)}. " + " ".join(dict.fromkeys(reasons))
        if reasons is not None and "content" in given:
            _keep_earlier(path, before)
    return ""


def aftermath(targets: list[str], folder: str, given: Mapping[str, Any], response: object) -> str:
    """Only the errors and warnings that the store did not have before the write."""
    for path in map(absolute, targets):
        workspace = Workspace([path])
        earlier = _take_earlier(path, given, response)
        if workspace.checker_for(path) or path in workspace.discovery.findings:
            return _report(_caused(workspace, path, earlier, folder))
    return ""


def _caused(workspace: Workspace, path: str, earlier: str | None, folder: str) -> list[str]:
    checker = None if path in workspace.discovery.findings else workspace.checker_for(path)
    now = checker.all_findings() if checker else workspace.findings_in(path)
    # A new secret was stopped before the write, and the kept text has the old ones masked.
    now = [finding for finding in now if finding.severity != "info" and finding.rule != "secret"]
    # These lines are counted now, because the file is about to be imagined as it was.
    places = {finding: _place(workspace, finding, folder) for finding in now if finding.path == path}
    workspace.save_caches()
    if checker:
        checker.imagine(path, earlier)
    known = Counter(map(_key, checker.all_findings() if checker else _config_findings(path, earlier)))
    lines = []
    for finding in now:
        known[_key(finding)] -= 1
        if known[_key(finding)] < 0:
            place = places.get(finding) or _place(workspace, finding, folder)
            lines.append(f"- {place} {finding.severity} {finding.rule}: {finding.full_message}")
    return lines


def _report(lines: list[str]) -> str:
    if not lines:
        return ""
    if (more := len(lines) - _MOST_REPORTED) > 0:
        lines = [*lines[:_MOST_REPORTED], f"…and {more} more; `memls check` lists them."]
    return "\n".join(["memls: this write left the memory store with new faults. Please fix them:", *lines])


def _place(workspace: Workspace, finding: Finding, folder: str) -> str:
    return f"{paths.relative(finding.path, absolute(folder))}:{workspace.lines(finding.path).line(finding.start) + 1}"


def _key(finding: Finding) -> tuple[str, str, str, str]:
    """An index that was over its budget already is not news because it now names other rows."""
    return finding.path, finding.rule, finding.severity, "" if finding.rule == "index-over-budget" else finding.message


def _config_findings(path: str, text: str | None) -> list[Finding]:
    return Workspace([path], uses_cache=False, buffers={path: text}).findings_in(path) if text is not None else []


def _current(path: str) -> str | None:
    try:
        with open(path, encoding="utf-8", errors="replace", newline="") as file:
            return file.read()
    except OSError:
        return None


def _edits(given: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return list(given.get("edits") or [given])


def _after(text: str, given: Mapping[str, Any]) -> str | None:
    """None if an edit's old text is not there. The tool edits a CRLF file as if it had LF."""
    if "content" in given:
        return str(given["content"])
    for edit in _edits(given):
        old, new = edit["old_string"], edit["new_string"]
        if old not in text:
            old, new = (to_lf(part).replace("\n", newline_of(text)) for part in (old, new))
        if old not in text or (text and not old):
            return None
        text = text.replace(old, new, -1 if edit.get("replace_all") else 1)
    return text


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


def _take_earlier(path: str, given: Mapping[str, Any], response: object) -> str | None:
    """The file before the write; None if it is new."""
    kept = _current(_stash(path))
    with suppress(OSError):
        os.remove(_stash(path))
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

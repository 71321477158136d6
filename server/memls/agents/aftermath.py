"""What an agent's write has caused."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from memls.agents.writes import take_earlier
from memls.disk.folders import absolute
from memls.model.finding import Finding
from memls.text import paths
from memls.workspace.workspace import Workspace

_MOST_REPORTED = 15


def aftermath(targets: list[str], folder: str, given: Mapping[str, Any], response: object) -> str:
    """Only the errors and warnings that the store did not have before the write."""
    for path in map(absolute, targets):
        workspace = Workspace([path])
        earlier = take_earlier(path, given, response)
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

"""Reporting the faults that an agent's write has caused."""

from memls.discovery.stores import project_of
from memls.engine.hooks.before_write import take_earlier
from memls.engine.hooks.file_writes import FileWrite
from memls.engine.workspace import Workspace
from memls.files.folders import absolute
from memls.model.finding import Finding, new_findings
from memls.text import paths

_MOST_REPORTED = 15


def new_faults(targets: list[str], folder: str, write: FileWrite) -> str:
    """A report of the errors and warnings that the store did not have before the write.

    It is empty if there are none.
    """
    for path in map(absolute, targets):
        # The earlier state comes first, because that is what the cache holds.
        earlier = {path: take_earlier(path, write)}
        workspace = Workspace([path], buffers=earlier, working_folders=[absolute(folder)], with_auto_memory=False)
        known = _faults(workspace, path)
        workspace.set_buffer(path, None)
        if workspace.checker_for(path) or path in workspace.discovery.findings:
            caused = new_findings(known, _faults(workspace, path), lambda finding: finding.identity)
            workspace.save_caches()
            return _report([_line(workspace, finding, folder) for finding in caused])
    return ""


def _faults(workspace: Workspace, path: str) -> list[Finding]:
    checker = None if path in workspace.discovery.findings else workspace.checker_for(path)
    findings = checker.all_findings() if checker else workspace.findings_in(path)
    # A new secret was stopped before the write, and the kept text has the old ones masked.
    return [finding for finding in findings if finding.severity != "info" and finding.rule != "secret"]


def _report(lines: list[str]) -> str:
    if not lines:
        return ""
    if (more := len(lines) - _MOST_REPORTED) > 0:
        lines = [*lines[:_MOST_REPORTED], f"…and {more} more; `memls check` lists them."]
    return "\n".join(["memls: this write left the memory store with new faults. Please fix them:", *lines])


def _line(workspace: Workspace, finding: Finding, folder: str) -> str:
    place = f"{paths.relative(finding.path, absolute(folder))}:{workspace.lines(finding.path).line(finding.start) + 1}"
    # An index can link any file of the user's.
    is_near = workspace.store_for(finding.path) or paths.within(
        finding.path, project_of(workspace.host, absolute(folder))
    )
    message = (
        finding.full_message if is_near else "The index now leads to this file outside the project. Remove the link."
    )
    return f"- {place} {finding.severity} {finding.rule}: {message}"

"""How the hook words a fault, and how it knows one again."""

from memls.discovery.stores import project_of
from memls.engine.workspace.workspace import Workspace
from memls.model.entry import digest
from memls.model.finding import Finding
from memls.system.folders import absolute
from memls.text import paths

_MOST_REPORTED = 15


def fault_key(finding: Finding) -> str:
    """A digest, so that no word of a note is kept with the session."""
    return digest(repr(finding.identity))[:16]


def report(opening: str, lines: list[str], listing: str = "memls check") -> str:
    if not lines:
        return ""
    if (more := len(lines) - _MOST_REPORTED) > 0:
        lines = [*lines[:_MOST_REPORTED], f"…and {more} more; `{listing}` lists them."]
    return "\n".join([opening, *lines])


def fault_line(workspace: Workspace, finding: Finding, folder: str) -> str:
    place = f"{paths.relative(finding.path, absolute(folder))}:{workspace.lines(finding.path).line(finding.start) + 1}"
    # An index can link any file of the user's.
    is_near = workspace.store_for(finding.path) or paths.within(
        finding.path, project_of(workspace.host, absolute(folder))
    )
    message = (
        finding.full_message if is_near else "The index now leads to this file outside the project. Remove the link."
    )
    return f"- {place} {finding.severity} {finding.rule}: {message}"

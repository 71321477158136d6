"""An agent writes a note and its row in two steps, so a missing or dangling row waits for the end of the turn."""

from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.hook.dialects import HookCall
from memls.hook.fault_lines import fault_key, fault_line, report
from memls.hook.sessions import HookSession
from memls.model.finding import Finding
from memls.system.disk import DiskHost
from memls.system.folders import absolute
from memls.trust.view import is_hidden_from_agents

_ROW_RULES = ("index-missing-entry", "index-dangling")


def without_open_rows(findings: list[Finding], call: HookCall) -> list[Finding]:
    """The findings to report at once. The others are kept with the session."""
    rows = [finding for finding in findings if finding.rule in _ROW_RULES]
    if not (rows and _hears_end_of_turn(call)):
        return findings
    session = HookSession(call.session, call.folder)
    kept = {finding for finding in rows if session.leave_open(fault_key(finding), finding.path)}
    return [finding for finding in findings if finding not in kept]


def _hears_end_of_turn(call: HookCall) -> bool:
    """A hook that an earlier release installed does not. The plugin's does, and is in no settings."""
    from memls.setup.settings import HookSettings, hooks_in_file

    host = DiskHost()
    files = HookSettings(call.agent).files(host, absolute(call.folder))
    events = {hook.event for path in files for hook in hooks_in_file(host, path)}
    return call.hooks.end_event in events if events else bool(call.hooks.end_event)


def report_open_rows(left: dict[str, str], folder: str) -> str:
    """Those of the faults that were left open which are still there."""
    files = sorted(set(left.values()))
    workspace = Workspace(files, WorkspaceOptions(working_folders=[absolute(folder)], with_auto_memory=False))
    found = (finding for checker in workspace.checkers.values() for finding in checker.all_findings())
    still_open = (finding for finding in found if finding.rule in _ROW_RULES and fault_key(finding) in left)
    shown = (finding for finding in still_open if not is_hidden_from_agents(workspace, finding.path))
    lines = [fault_line(workspace, finding, folder) for finding in shown]
    workspace.save_caches()
    return report("memls: the index and the notes are still out of step. Please fix that before you finish:", lines)

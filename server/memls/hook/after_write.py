"""Reporting the faults that an agent's write has caused."""

from collections import Counter

from memls.discovery.stores import project_of
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.hook.before_write import take_earlier
from memls.hook.file_writes import FileWrite
from memls.hook.protected_parts import keeps, protected_parts
from memls.hook.sessions import HookSession
from memls.model.entry import TRUST_STATES, digest
from memls.model.finding import Finding, new_findings
from memls.store.store import Store
from memls.system.folders import absolute, signature
from memls.text import paths

QUARANTINED, UNVERIFIED = map(TRUST_STATES.index, ("quarantined", "unverified"))
_MOST_REPORTED = 15


def faults_of_writes(writes: list[tuple[list[str], FileWrite]], folder: str, session_id: str) -> str:
    """A report of the errors and warnings that the writes of one call have caused. It is empty if there are none.

    A fault that two of them cause is named once.
    """
    lines: Counter[str] = Counter()
    for targets, write in writes:
        lines |= Counter(_caused(targets, folder, write, HookSession(session_id, folder)))
    return report("memls: this write left the memory store with new faults. Please fix them:", list(lines.elements()))


def _caused(targets: list[str], folder: str, write: FileWrite, session: HookSession) -> list[str]:
    for path in map(absolute, targets):
        # The earlier state comes first, because that is what the cache holds.
        earlier = {path: take_earlier(path, write)}
        workspace = Workspace(
            [path], WorkspaceOptions(buffers=earlier, working_folders=[absolute(folder)], with_auto_memory=False)
        )
        known = _faults(workspace, path)
        workspace.set_buffer(path, None)
        if workspace.checker_for(path) or path in workspace.discovery.findings:
            present = _faults(workspace, path)
            workspace.save_caches()
            _note_as_seen(session, workspace, path, known, present)
            caused = new_findings(known, present, lambda finding: finding.identity)
            return [fault_line(workspace, finding, folder) for finding in caused]
    return []


def _note_as_seen(
    session: HookSession, workspace: Workspace, path: str, known: list[Finding], present: list[Finding]
) -> None:
    """Keep the report after the next shell command from repeating this one.

    A file with unseen changes to its trust or its protected parts is left for that report.
    """
    look, store = session.last_look(), workspace.store_for(path)
    level = trust_level(store, path) if store else UNVERIFIED
    parts = protected_parts(store, path) if look and store else None
    if look is None or level > look.trust.get(path, UNVERIFIED) or not keeps(look.protected.get(path), parts):
        return
    before, after = (Counter(map(fault_key, findings)) for findings in (known, present))
    faults = Counter(look.faults) - (before - after) + (after - before)
    files, trust = look.files | {path: signature(path)}, look.trust | {path: level}
    protected = look.protected | ({path: parts} if parts else {})
    session.keep(look._replace(files=files, trust=trust, faults=dict(faults), protected=protected))


def trust_level(store: Store, path: str) -> int:
    """A number that rises with the file's trust. The review flag counts as a quarantine."""
    facts = store.facts(path) if paths.is_markdown(path) and path in store.files else None
    if facts is None:
        return UNVERIFIED
    return QUARANTINED if facts.is_flagged else TRUST_STATES.index(facts.trust or "unverified")


def fault_key(finding: Finding) -> str:
    """A digest, so that no word of a note is kept with the session."""
    return digest(repr(finding.identity))[:16]


def _faults(workspace: Workspace, path: str) -> list[Finding]:
    checker = None if path in workspace.discovery.findings else workspace.checker_for(path)
    findings = checker.all_findings() if checker else workspace.findings_in(path)
    # A new secret was stopped before the write, and the kept text has the old ones masked.
    return [finding for finding in findings if finding.severity != "info" and finding.rule != "secret"]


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

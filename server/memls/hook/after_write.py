"""Reporting the faults that an agent's write has caused, and the notes that it repeats or contradicts."""

from collections import Counter
from collections.abc import Iterator

from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.hook.before_write import take_earlier
from memls.hook.dialects import HookCall
from memls.hook.fault_lines import fault_key, fault_line, report
from memls.hook.file_writes import FileWrite
from memls.hook.open_rows import without_open_rows
from memls.hook.protected_parts import keeps, protected_parts
from memls.hook.rival_notes import RIVALS_OPENING, rival_lines
from memls.hook.sessions import HookSession
from memls.model.entry import TRUST_STATES
from memls.model.finding import Finding, new_findings
from memls.store.store import Store
from memls.system.folders import absolute, signature
from memls.text import paths

QUARANTINED, UNVERIFIED = map(TRUST_STATES.index, ("quarantined", "unverified"))


def reports_on_writes(writes: list[tuple[list[str], FileWrite]], call: HookCall) -> Iterator[str]:
    """What the writes of one call have caused. A fault that two of them cause is named once."""
    faults: Counter[str] = Counter()
    rivals: list[str] = []
    for targets, write in writes:
        fault_lines, lines_on_rivals = _caused(targets, write, call)
        faults |= Counter(fault_lines)
        rivals += lines_on_rivals
    yield report("memls: this write left the memory store with new faults. Please fix them:", list(faults.elements()))
    yield report(RIVALS_OPENING, rivals)


def _caused(targets: list[str], write: FileWrite, call: HookCall) -> tuple[list[str], list[str]]:
    folder, session = call.folder, HookSession(call.session, call.folder)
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
            caused = without_open_rows(list(new_findings(known, present, lambda finding: finding.identity)), call)
            faults = [fault_line(workspace, finding, folder) for finding in caused]
            return faults, rival_lines(workspace, path, earlier[path] or "", absolute(folder))
    return [], []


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


def _faults(workspace: Workspace, path: str) -> list[Finding]:
    checker = None if path in workspace.discovery.findings else workspace.checker_for(path)
    findings = checker.all_findings() if checker else workspace.findings_in(path)
    # A new secret was stopped before the write, and the kept text has the old ones masked.
    return [finding for finding in findings if finding.severity != "info" and finding.rule != "secret"]

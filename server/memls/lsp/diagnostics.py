"""Pushing findings. Work is done in short slices, open files first, so that typing never waits for the store."""

import asyncio
import time
from collections.abc import Callable

from lsprotocol import types

from memls.checking.checker import Checker
from memls.checking.crowds import SMALLEST_CROWD, Crowds
from memls.lsp.progress import Progress
from memls.lsp.session import Session
from memls.model.finding import Finding
from memls.text.lines import LineIndex

_SLICE_SECONDS = 0.004
_LONG_WORK = 300
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


def diagnostic(session: Session, lines: LineIndex, finding: Finding) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(session.location(r.path, *session.workspace.related_span(r)), r.message)
        for r in finding.related
    ]
    return types.Diagnostic(
        range=session.range(lines, finding.start, finding.end),
        message=finding.full_message,
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source="memls",
        related_information=related or None,
        tags=[types.DiagnosticTag.Deprecated] if finding.rule == "link-to-retired" else None,
    )


class Publisher:
    def __init__(self, session: Session, on_idle: Callable[[], None]) -> None:
        self.session = session
        self._on_idle = on_idle
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._owed: dict[str, None] = {}
        self._config_paths: set[str] = set()
        self._crowds = Crowds(())
        self._postponed: set[str] = set()
        self._task: asyncio.Task[None] | None = None

    def wake(self, *edited: str) -> None:
        """Changes that arrive while work is under way join it; there is no timer. An edited file is always answered."""
        self._owed.update(dict.fromkeys(edited))
        if self._task is None or self._task.done():
            self._task = self.session.spawn(self._run())

    def gather_crowds(self) -> None:
        """Show each crowd of findings as one. An open file keeps its own."""
        checkers = self.session.workspace.checkers.values()
        before = self._crowds
        self._crowds = Crowds(each for checker in checkers for found in checker.findings.values() for each in found)
        changed = before.paths | self._crowds.paths if before != self._crowds else set()
        waiting, self._postponed = self._postponed | changed, set()
        for path in waiting:
            self._publish(path)

    async def survey(self) -> None:
        """The whole-store rules. They give way as soon as there is anything else to do."""
        for checker in list(self.session.workspace.checkers.values()):
            if not await self._finish_survey(checker):
                return

    async def _finish_survey(self, checker: Checker) -> bool:
        while checker.survey.has_work():
            if self._owed or self.has_work():
                return False
            deadline = time.monotonic() + _SLICE_SECONDS / 2
            while checker.survey.has_work() and time.monotonic() < deadline:
                if path := checker.survey_step():
                    self._publish(path)
            await asyncio.sleep(0.0002)
        return True

    def has_work(self) -> bool:
        workspace = self.session.workspace
        return bool(workspace.unpublished) or any(checker.has_work() for checker in workspace.checkers.values())

    async def settled(self) -> None:
        if self._task:
            await asyncio.shield(self._task)

    async def _run(self) -> None:
        workspace = self.session.workspace

        def left() -> int:
            return sum(len(checker.dirty) + checker.store.unread for checker in workspace.checkers.values())

        total = left()
        with Progress(self.session, "Checking memory", shown=total > _LONG_WORK) as progress:
            while self._slice():
                progress.report(total - left(), total)
                # Long enough for the thread that reads the client's messages to get a turn.
                await asyncio.sleep(0.0002)
        if self._postponed or total > _LONG_WORK:
            self.gather_crowds()
        self._on_idle()

    def _slice(self) -> bool:
        """Returns whether there was anything to do."""
        workspace, opened = self.session.workspace, self.session.versions
        deadline = time.monotonic() + _SLICE_SECONDS
        had_work = bool(self._owed)
        for path in list(self._owed):
            if checker := workspace.checker_for(path):
                checker.glance(path)
            self._publish(path)
        configs = set(workspace.discovery.findings)
        if len(workspace.unpublished) >= SMALLEST_CROWD:
            self.gather_crowds()
        for path in configs | self._config_paths | workspace.take_unpublished():
            self._publish(path)
        self._config_paths = configs
        if had_work:
            return True
        for checker in workspace.checkers.values():
            while checker.has_work():
                if path_checked := checker.step(opened):
                    self._publish(path_checked)
                if time.monotonic() > deadline:
                    return True
        # What came packed from the cache would otherwise be searched on every keystroke.
        return any(
            checker.dependencies.unpack_some() or checker.survey.dependencies.unpack_some()
            for checker in workspace.checkers.values()
        )

    def _publish(self, path: str) -> None:
        session = self.session
        findings = session.workspace.findings_in(path)
        checker = session.workspace.reporter_of(path) if findings and path not in session.versions else None
        if checker and any(finding.cause for finding in findings):
            # Until a store is checked, nobody knows whether these findings belong to a crowd.
            is_early = checker.has_work() and len(checker.dirty) > SMALLEST_CROWD
            findings = [f for f in findings if not f.cause] if is_early else self._crowds.shown(checker.store, findings)
            self._postponed.update([path] * is_early)
        lines = session.workspace.lines(path) if findings else LineIndex("")
        diagnostics = [diagnostic(session, lines, finding) for finding in findings]
        is_owed = self._owed.pop(path, False) is None and session.workspace.checker_for(path) is not None
        if is_owed or diagnostics != self._published.get(path, []):
            parameters = types.PublishDiagnosticsParams(session.uri(path), diagnostics, session.versions.get(path))
            session.server.text_document_publish_diagnostics(parameters)
        if diagnostics:
            self._published[path] = diagnostics
        else:
            self._published.pop(path, None)

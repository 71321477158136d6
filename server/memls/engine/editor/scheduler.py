"""Keeping findings current. Work is done in short slices, open files first, so that typing never waits."""

import asyncio
import gc
import time
from collections.abc import Coroutine, Iterable
from contextlib import AbstractContextManager
from typing import Any, Protocol

from memls.checking.checker import Checker
from memls.checking.crowds import SMALLEST_CROWD, FindingGroups
from memls.engine.check.histories import histories_for, take_notices
from memls.engine.history.losses import take_loss_notice
from memls.engine.history.observing import observer
from memls.engine.workspace.workspace import Workspace
from memls.model.finding import Finding
from memls.rules.catalogue import RULES
from memls.system.watcher import Watcher

_SLICE_SECONDS = 0.004
_PAUSE_SECONDS = 0.0002
"""Long enough for the thread that reads the client's messages to get a turn."""
_IDLE_SECONDS = 0.2
_SAVE_SECONDS = 60
_LONG_WORK = 300


class Reporter(Protocol):
    def report(self, done: int, total: int) -> None: ...


class Listener(Protocol):
    """What the scheduler needs from a front end."""

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]: ...

    def progress(self, title: str, shown: bool) -> AbstractContextManager[Reporter]: ...

    def publish(self, path: str, findings: list[Finding], is_answer: bool) -> None:
        """With `is_answer`, the user has just edited the file, and waits for its findings even if they are the same."""

    def tell(self, message: str) -> None: ...

    def settled(self) -> None:
        """Every file has been checked, and nothing has changed for a moment."""


class Scheduler:
    def __init__(self, workspace: Workspace, listener: Listener) -> None:
        self._workspace = workspace
        self._listener = listener
        self._edited: dict[str, None] = {}
        self._config_paths: set[str] = set()
        self._crowds = FindingGroups(())
        self._postponed: set[str] = set()
        """Files with findings that may turn out to belong to a crowd."""
        self._checking: asyncio.Task[None] | None = None
        self._store_wide: asyncio.Task[None] | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self._watcher: Watcher | None = None
        self._has_replaced_folders = False
        self._has_indexed = False
        self._is_history_stale = False
        self._is_record_stale = False
        self._recorded_roots: set[str] | None = None
        self._saved_at = -float("inf")
        self._told: set[str] = set()
        self.disk_changes = 0
        """A counter that rises whenever something on disk may have changed."""

    def start(self) -> None:
        loop = asyncio.get_running_loop()

        def changed(hints: set[str] | None) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(self.disk_changed, hints)

        self._watcher = Watcher(changed)

    def stop(self) -> None:
        if self._watcher:
            self._watcher.close()
            self._workspace.save_caches()
        self._watcher = None

    def disk_changed(self, hints: Iterable[str] | None) -> None:
        hints = None if hints is None else set(hints)
        in_git = {hint for hint in hints or () if "/.git/" in hint}
        changes = self._workspace.sync(hints and hints - in_git)
        self._is_history_stale = self._is_record_stale = True
        self.disk_changes += 1
        # A folder that was swapped for another of the same name has lost its watch.
        self._has_replaced_folders |= bool(changes.folders)
        if changes.files or changes.folders or in_git:
            self.wake()

    def wake(self, *edited: str) -> None:
        """Changes that arrive while work is under way join it. There is no timer."""
        self._edited.update(dict.fromkeys(edited))
        if self._checking is None or self._checking.done():
            self._checking = self._listener.spawn(self._check())

    def has_work(self) -> bool:
        workspace = self._workspace
        return bool(workspace.unpublished) or any(checker.has_work() for checker in workspace.checkers.values())

    async def finished(self) -> None:
        if self._checking:
            await asyncio.shield(self._checking)

    async def _check(self) -> None:
        workspace = self._workspace

        def left() -> int:
            return sum(len(checker.dirty) + checker.store.unread for checker in workspace.checkers.values())

        total = left()
        with self._listener.progress("Checking memory", total > _LONG_WORK) as progress:
            while self._answer_edits() or self._check_some():
                progress.report(total - left(), total)
                await asyncio.sleep(_PAUSE_SECONDS)
        if self._postponed or total > _LONG_WORK:
            self._gather_crowds()
        if not self._has_indexed and workspace.checkers:
            self._has_indexed = True
            # The first pass is the costly one: keep it, and spare later garbage collections from walking it.
            workspace.save_caches()
            gc.freeze()
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._when_idle)

    def _answer_edits(self) -> bool:
        """Publish the edited files, and whatever changed without a check. Returns whether any file was edited."""
        workspace, edited = self._workspace, list(self._edited)
        for path in edited:
            if checker := workspace.checker_for(path):
                checker.check_now(path)
            self._publish(path)
        if len(workspace.unpublished) >= SMALLEST_CROWD:
            self._gather_crowds()
        configs = set(workspace.discovery.findings)
        for path in configs | self._config_paths | workspace.take_unpublished():
            self._publish(path)
        self._config_paths = configs
        return bool(edited)

    def _check_some(self) -> bool:
        """Work for one slice of time. Returns whether there is more to do."""
        checkers, opened = self._workspace.checkers.values(), self._workspace.buffers.paths()
        deadline = time.monotonic() + _SLICE_SECONDS
        for checker in checkers:
            while checker.has_work():
                if path := checker.step(opened):
                    self._publish(path)
                if time.monotonic() > deadline:
                    return True
        # What came packed from the cache would otherwise be searched on every keystroke.
        return any(
            checker.dependencies.unpack_some() or any(stage.dependencies.unpack_some() for stage in checker.stages())
            for checker in checkers
        )

    def _when_idle(self) -> None:
        """Any edit may link a folder that is not watched yet, but looking at every link is too much per keystroke."""
        self._idle_timer = None
        if self._watcher:
            self._watcher.watch(self._workspace.watched_folders(), renew=self._has_replaced_folders)
            self._has_replaced_folders = False
            self._gather_crowds()
            self._listener.settled()
            self._store_wide = self._listener.spawn(self._run_store_wide_rules(after=self._store_wide))

    async def _run_store_wide_rules(self, after: asyncio.Task[None] | None) -> None:
        """They give way as soon as there is anything else to do."""
        if after:
            await asyncio.wait([after])
        await self._record_changes()
        await self._renew_histories()
        stages = [(checker, stage) for checker in self._workspace.checkers.values() for stage in checker.stages()]
        # Comparing is slow and gives only infos, so the warnings of every store come first.
        for checker, stage in sorted(stages, key=lambda pair: pair[1].compares):
            while stage.has_work() and not (self._edited or self.has_work()):
                deadline = time.monotonic() + _SLICE_SECONDS / 2
                while stage.has_work() and time.monotonic() < deadline:
                    if path := checker.store_wide_step(stage):
                        self._publish(path)
                await asyncio.sleep(_PAUSE_SECONDS)
        if self._postponed and not (self._edited or self.has_work()):
            self._gather_crowds()
        if time.monotonic() - self._saved_at >= _SAVE_SECONDS:
            self._workspace.save_caches()
            self._saved_at = time.monotonic()
        for notice in take_notices(self._workspace.checkers.values()):
            if not notice.is_expected and notice.message not in self._told:
                self._told.add(notice.message)
                self._listener.tell(notice.message)

    async def _record_changes(self) -> None:
        """After a change on disk or for a new store, and never because of typing."""
        roots = {store.root for store in self._workspace.checked_stores}
        if self._recorded_roots == roots and not self._is_record_stale:
            return
        is_start, self._recorded_roots, self._is_record_stale = self._recorded_roots is None, roots, False
        trouble = await asyncio.to_thread(observer(self._workspace))
        if trouble and trouble not in self._told:
            self._told.add(trouble)
            self._listener.tell(trouble)
        if is_start and (notice := take_loss_notice(self._workspace)):
            self._listener.tell(notice.for_user)

    async def _renew_histories(self) -> None:
        """git is asked after a change on disk or for a new store, and never because of typing."""
        workspace, is_stale, self._is_history_stale = self._workspace, self._is_history_stale, False
        waiting = [checker for checker in workspace.checkers.values() if is_stale or checker.store.history is None]
        for checker, history in list(histories_for(waiting, workspace.options.uses_cache)):
            await asyncio.to_thread(history.load)
            checker.set_history(history)

    def _gather_crowds(self) -> None:
        """Show each crowd of findings as one. An open file keeps its own."""
        checkers = self._workspace.checkers.values()
        tables = [checker.findings for checker in checkers]
        tables += (stage.findings for checker in checkers for stage in checker.stages())
        before, self._crowds = (
            self._crowds,
            FindingGroups(finding for table in tables for found in table.values() for finding in found),
        )
        changed = before.paths | self._crowds.paths if before != self._crowds else set()
        waiting, self._postponed = self._postponed | changed, set()
        for path in waiting:
            self._publish(path)

    def _publish(self, path: str) -> None:
        workspace = self._workspace
        findings = workspace.findings_in(path)
        is_closed = workspace.buffers.text(path) is None
        if is_closed and any(finding.cause for finding in findings) and (checker := workspace.reporter_of(path)):
            findings = self._without_crowds(checker, path, findings)
        is_answer = self._edited.pop(path, False) is None and workspace.checker_for(path) is not None
        self._listener.publish(path, findings, is_answer)

    def _without_crowds(self, checker: Checker, path: str, findings: list[Finding]) -> list[Finding]:
        """Until nearly all of a store is checked, nobody knows which findings belong to a crowd."""

        def is_early(finding: Finding) -> bool:
            rule = RULES[finding.rule]
            stage = checker.comparison if rule.compares else checker.store_wide if rule.is_store_wide else checker
            return bool(finding.cause) and len(stage.dirty) > SMALLEST_CROWD

        if any(map(is_early, findings)):
            self._postponed.add(path)
        return self._crowds.shown(
            checker.store, (finding for finding in findings if not is_early(finding)), in_editor=True
        )

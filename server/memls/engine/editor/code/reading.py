"""Keeping the projects' code and the notes' citations current, in the background."""

import asyncio
import time
from contextlib import suppress

from memls.engine.editor.code.citing import CitingNote
from memls.engine.editor.code.project import ProjectCode
from memls.engine.editor.scheduler import Listener, Scheduler
from memls.engine.workspace.workspace import Workspace
from memls.model.host import repository_of
from memls.store.store import Store
from memls.system.folders import home_folder
from memls.text import paths

_SLICE_SECONDS = 0.001
_PAUSE_SECONDS = 0.0002
_TYPING_PAUSE_SECONDS = 0.5


class CodeReader:
    def __init__(self, workspace: Workspace, scheduler: Scheduler, listener: Listener) -> None:
        self._workspace, self._scheduler, self._listener = workspace, scheduler, listener
        self._projects: dict[str, ProjectCode] = {}
        self._reading: dict[str, tuple[int, asyncio.Task[None]]] = {}
        """For each project, its latest reading and the count of changes on disk at which that was asked for."""
        self._notes: dict[Store, tuple[int, dict[str, CitingNote]]] = {}
        self._notes_lock = asyncio.Lock()
        self._slice_ends = self._paused_until = 0.0

    def pause_for_typing(self) -> None:
        """Even short steps slow the thread that reads the next keystroke."""
        self._paused_until = time.monotonic() + _TYPING_PAUSE_SECONDS

    def start(self, with_notes: bool) -> None:
        """Read what has changed, before anyone asks."""
        stores = self._workspace.checked_stores
        roots = {code.root for store in stores if (code := self.code_of(store))}
        self._projects = {root: code for root, code in self._projects.items() if root in roots}
        self._reading = {root: reading for root, reading in self._reading.items() if root in roots}
        self._notes = {store: known for store, known in self._notes.items() if store in stores}
        for code in self._projects.values() if with_notes else ():
            self._listener.spawn(self._read_notes(code))

    def code_of(self, store: Store) -> ProjectCode | None:
        """As far as it is read. None without git, and for the home folder, which some keep in git."""
        root = store.project
        if not root or not repository_of(store.host, root) or paths.within(home_folder(), root):
            return None
        code = self._projects.get(root) or self._projects.setdefault(root, ProjectCode(root))
        changes, task = self._reading.get(root, (-1, None))
        if changes != self._scheduler.disk_changes and (task is None or task.done()):
            self._reading[root] = self._scheduler.disk_changes, self._listener.spawn(self._read(code))
        return code

    async def _read(self, code: ProjectCode) -> None:
        """What a source file shows depends on the others, so a change is announced. That also takes in later ones."""
        changes = self._scheduler.disk_changes
        if await code.catch_up(self._give_way) or changes != self._scheduler.disk_changes:
            asyncio.get_running_loop().call_soon(self._listener.settled)

    def code_around(self, path: str) -> ProjectCode | None:
        stores = (store for store in self._workspace.checked_stores if paths.within(path, store.project or store.root))
        return max(filter(None, map(self.code_of, stores)), key=lambda code: len(code.root), default=None)

    async def wait_for(self, code: ProjectCode, seconds: float | None = None) -> None:
        """Until the reading that is under way has ended."""
        if code.root in self._reading:
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(self._reading[code.root][1]), seconds)

    async def notes_on(self, code: ProjectCode) -> list[CitingNote]:
        await self._read_notes(code)
        known = (notes for store, (_, notes) in self._notes.items() if store.project == code.root)
        return [note for notes in known for note in notes.values()]

    async def _read_notes(self, code: ProjectCode) -> None:
        async with self._notes_lock:
            await self._scheduler.finished()
            for store in (store for store in self._workspace.checked_stores if store.project == code.root):
                revision, old = self._notes.get(store, (-1, {}))
                if revision == store.revision:
                    continue
                revision, new = store.revision, {}
                for path in list(store.files):
                    if (facts := store.known_facts(path)) and facts.role not in ("source", "log", "archived"):
                        entry = store.entry(path)
                        new[path] = old[path] if path in old and old[path].entry is entry else CitingNote(store, entry)
                        await self._give_way()
                self._notes[store] = revision, new

    async def _give_way(self) -> None:
        if time.monotonic() > self._slice_ends:
            await asyncio.sleep(_PAUSE_SECONDS)
            while (left := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(left)
            await self._scheduler.finished()
            self._slice_ends = time.monotonic() + _SLICE_SECONDS

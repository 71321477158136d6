"""Watching the disk, because agents write to it and most editors send no events."""

import logging
import os
import threading
from collections import defaultdict
from collections.abc import Callable

from memls.system.folders import absolute, resolved
from memls.text import paths

logger = logging.getLogger(__name__)

_QUIET_MS = 50
_LONGEST_BATCH_MS = 2000
_POLL_SECONDS = 2.0


class _Spellings:
    """macOS reports a change by its real path, also in a folder that was given through a symlink."""

    def __init__(self, folders: list[str]) -> None:
        self._given = defaultdict[str, list[str]](list)
        for folder in folders:
            for name in {folder, resolved(folder)}:
                self._given[paths.nfc(name)].append(folder)

    def of(self, reported: str) -> list[str]:
        """The path below each watched folder that it lies in, and each watched folder that it is."""
        above = self._given.get(paths.nfc(paths.parent(reported)), ())
        inside = (paths.join(folder, paths.name(reported)) for folder in above)
        return [*inside, *self._given.get(paths.nfc(reported), ())] or [reported]


class Watcher:
    """Watches single folders, not trees, so that `node_modules` and its like cost nothing.

    `changed` is called from another thread with the paths that changed, or with None when anything may have.
    """

    def __init__(self, changed: Callable[[set[str] | None], None]) -> None:
        self._changed = changed
        self._folders: frozenset[str] = frozenset()
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def watch(self, folders: frozenset[str], renew: bool = False) -> None:
        if folders == self._folders and not renew:
            return
        self._stop.set()
        self._folders, self._stop = folders, threading.Event()
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._threads.append(threading.Thread(target=self._run, args=(folders, self._stop), daemon=True))
        self._threads[-1].start()

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join(timeout=2)

    def _run(self, folders: frozenset[str], stop: threading.Event) -> None:
        while not stop.is_set() and (existing := [folder for folder in folders if os.path.isdir(folder)]):
            spellings = _Spellings(existing)
            try:
                from watchfiles import watch

                batches = watch(
                    *existing,
                    watch_filter=None,
                    recursive=False,
                    step=_QUIET_MS,
                    debounce=_LONGEST_BATCH_MS,
                    stop_event=stop,
                    rust_timeout=_QUIET_MS * 4,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                    raise_interrupt=False,
                )
                for number, batch in enumerate(batches):
                    if batch:
                        self._changed({known for _, path in batch for known in spellings.of(absolute(path))})
                    if number == 0:
                        # The watches are in place only now; catch up on what happened before.
                        self._changed(None)
            except (ImportError, OSError, RuntimeError) as error:
                logger.info("cannot watch (%s); looking again in %s s", error, _POLL_SECONDS)
                if not stop.wait(0.1 if isinstance(error, FileNotFoundError) else _POLL_SECONDS):
                    self._changed(None)

"""Progress on long work, for the clients that can show it."""

import asyncio
import uuid
from collections.abc import Callable, Coroutine
from typing import Any, Self

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer


class Progress:
    """The work never waits for the client's consent; reports start once it arrives."""

    def __init__(
        self,
        server: LanguageServer,
        spawn: Callable[[Coroutine[Any, Any, None]], object],
        title: str,
        is_wanted: bool,
        cancellable: bool,
    ) -> None:
        self._server = server
        self._spawn = spawn
        self._title = title
        self._token = str(uuid.uuid4())
        self._is_wanted = is_wanted
        self._task = asyncio.current_task() if cancellable else None
        self._has_begun = False
        self._last: tuple[int, str] | None = None

    def __enter__(self) -> Self:
        if self._is_wanted:
            self._spawn(self._begin())
        return self

    def __exit__(self, *_: object) -> None:
        self._is_wanted = False
        if self._has_begun:
            self._server.work_done_progress.end(self._token, types.WorkDoneProgressEnd())
            self._server.work_done_progress.tokens.pop(self._token, None)

    def report(self, done: int, total: int, message: str = "") -> None:
        percentage = max(0, min(100, 100 * done // max(1, total)))
        if self._has_begun and self._is_wanted and self._last != (percentage, message):
            self._last = (percentage, message)
            report = types.WorkDoneProgressReport(message=message or None, percentage=percentage)
            self._server.work_done_progress.report(self._token, report)

    async def _begin(self) -> None:
        progress = self._server.work_done_progress
        try:
            await progress.create_async(self._token)
        except JsonRpcException:
            return
        progress.begin(
            self._token, types.WorkDoneProgressBegin(self._title, cancellable=self._task is not None, percentage=0)
        )
        self._has_begun = True
        if not self._is_wanted:
            self.__exit__()
        elif task := self._task:
            progress.tokens[self._token].add_done_callback(lambda _: task.cancel())

"""Answering a slow query on another thread, while the editor goes on checking what is typed."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from memls.engine.commands.query import Call, Query
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions


class BackgroundQueries:
    """The thread has a workspace of its own, which reads the saved files. It is kept, since a queue asks again."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._workspace: Workspace | None = None

    async def ask(self, query: Query[Any], folder: str, like: Workspace) -> Any:
        targets = list(like.targets)
        options = WorkspaceOptions(levels=like.options.levels, working_folders=like.options.working_folders)
        # An open file can belong to a store outside every folder.
        targets += [store.root for store in like.stores if store.root not in targets]

        def answer() -> Any:
            own = self._workspace
            if own and (own.targets, own.options) == (targets, options):
                own.sync()
            else:
                own = self._workspace = Workspace(targets, options)
            with own.temporary_stores():
                return query.run(Call(own, folder, "editor"))

        return await asyncio.get_running_loop().run_in_executor(self._thread, answer)

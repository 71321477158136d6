"""One editor's engine: its folders, settings and open files, and the parts that answer its requests."""

import asyncio
import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypedDict

from memls.config.baseline import read_baseline
from memls.discovery.stores import CONFIG_NAMES
from memls.engine.api import Engine
from memls.engine.commands.ingesting import user_name
from memls.engine.commands.query import Call, Query
from memls.engine.commands.requests import signature_of
from memls.engine.commands.table import commands_for
from memls.engine.dialogue import FetchProgress
from memls.engine.editor.code.from_notes import CitedCode
from memls.engine.editor.code.from_sources import CitingNotes
from memls.engine.editor.code.reading import CodeReader
from memls.engine.editor.commits import commit_diff
from memls.engine.editor.corrections import needs_source, with_source
from memls.engine.editor.edits import Edits
from memls.engine.editor.interview import Interview, InterviewStep, OpenFile
from memls.engine.editor.navigation import FileSpan, Navigation
from memls.engine.editor.scheduler import Listener, Scheduler
from memls.engine.editor.typed_texts import TypedTexts
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.model.errors import Refusal
from memls.model.finding import SEVERITIES, Related
from memls.model.settings import Level
from memls.operations.base.command import Command
from memls.operations.base.operation import Operation
from memls.operations.base.prompts import Answers
from memls.operations.review import Review
from memls.queries.annotations import Annotation, hints, lenses
from memls.queries.completion import MOST, Completions, complete
from memls.rules.catalogue import RULES
from memls.system.folders import cache_folder, located
from memls.text import paths
from memls.text.lines import LineIndex

_LONG_INDEX = 250_000
"""In characters. A shorter index is checked between two keystrokes."""


class EditorCommand(TypedDict):
    """A command as an editor's menus and command line know it."""

    name: str
    title: str
    help: str
    writes: bool
    opens_result: bool
    words: list[str]
    arguments: list["EditorArgument"]


class EditorArgument(TypedDict):
    name: str
    type: str
    kind: str
    choices: list[str]
    help: str


class Editor(Engine):
    most_completions = MOST

    def __init__(self, listener: Listener) -> None:
        super().__init__(Workspace([]), "editor")
        self.scheduler = Scheduler(self._workspace, listener)
        self.navigation = Navigation(self._workspace)
        self.code_reader = CodeReader(self._workspace, self.scheduler, listener)
        self.cited_code = CitedCode(self._workspace, self.code_reader)
        self.citing_notes = CitingNotes(self.code_reader)
        self.edits = Edits(self._workspace)
        self.typed = TypedTexts()
        self.reviewer = ""
        self._background = BackgroundQueries()

    # Folders and settings

    def set_folders(self, folders: list[str]) -> None:
        workspace = self._workspace
        for folder in workspace.options.working_folders:
            if folder not in folders:
                workspace.leave(folder)
        workspace.targets += [folder for folder in folders if folder not in workspace.targets]
        workspace.options.working_folders = list(folders)
        workspace.discover()
        self.scheduler.wake()

    def configure(self, levels: Mapping[str, object], baseline: str, folder: str) -> list[str]:
        """Returns what is wrong, which is left out. It takes effect with the next `set_folders`.

        An editor's settings can come from the repository, so like its `.memls.toml` they cannot lower a safety rule.
        """
        workspace, problems = self._workspace, []
        taken: dict[str, Level] = {}
        workspace.options.levels, workspace.options.baseline = taken, None
        for name, written in levels.items():
            is_safety = name in RULES and RULES[name].safety
            allowed: tuple[Level, ...] = ("error",) if is_safety else (*SEVERITIES, "off")
            if name in RULES and (level := next((known for known in allowed if known == written), None)):
                taken[name] = level
            else:
                reason = "only your own config.toml can lower a safety rule" if is_safety else "no such rule or level"
                problems.append(f"memls ignores the setting {name!r}: {written!r}; {reason}.")
        try:
            if baseline:
                workspace.options.baseline = read_baseline(
                    workspace.host, located(folder, baseline), is_users_own=False
                )
        except Refusal as refusal:
            problems.append(str(refusal))
        return problems

    # Files

    def takes(self, path: str) -> bool:
        """Whether the engine wants to know the text of this file."""
        return paths.is_markdown(path) or paths.name(path) in CONFIG_NAMES

    def set_text(self, path: str, text: str | None) -> None:
        """The editor holds `text` for `path`, or (None) has closed it."""
        if text is not None and self.open_text(path) is not None:
            self.code_reader.pause_for_typing()
        self._workspace.set_buffer(path, text)
        self.scheduler.wake(*([] if text is None else [path]))

    def is_slow_to_check(self, path: str, text: str) -> bool:
        store = self._workspace.store_for(path) if len(text) >= _LONG_INDEX else None
        return store is not None and store.layout.role(path) == "index"

    def open_text(self, path: str) -> str | None:
        return self._workspace.buffers.text(path)

    def is_unsaved(self, path: str) -> bool:
        return self._workspace.buffers.is_unsaved(path)

    def lines(self, path: str) -> LineIndex:
        """Of the text that offsets in `path` refer to."""
        return self._workspace.lines(path)

    def note_lines(self, path: str) -> LineIndex | None:
        """None for a file that memls does not check."""
        found = self._workspace.note_at(path)
        return found[1].document.lines if found else None

    def related_place(self, related: Related) -> FileSpan:
        return FileSpan(related.path, *self._workspace.related_span(related))

    # Help while writing

    def complete(self, path: str, offset: int, takes_snippets: bool) -> Completions | None:
        return complete(*self._workspace.note(path), offset, self._workspace.now, takes_snippets)

    def lenses(self, path: str) -> list[Annotation]:
        return list(lenses(list(self._workspace.checkers.values()), *self._workspace.note(path)))

    def hints(self, path: str, start: int, end: int) -> list[Annotation]:
        return list(hints(*self._workspace.note(path), start, end))

    # Commands

    def commands(self) -> list[EditorCommand]:
        return list(map(_for_editors, commands_for("editor").values()))

    def parse(self, name: str, given: Mapping[str, object]) -> Command:
        if (name == Review.name or given.get("harmless")) and not given.get("reviewer"):
            given = {**given, "reviewer": self.reviewer or user_name()}
        return super().parse(name, given)

    async def answer(self, query: Command, folder: str) -> Any:
        await self.scheduler.finished()
        if isinstance(query, Query) and query.is_slow:
            return await self._background.ask(query, folder, self._workspace)
        # Stores beyond the workspace are loaded for the answer only, or their findings would be pushed too.
        with self._workspace.temporary_stores():
            return self.ask(query, folder)

    def prompt(self, name: str, answers: Answers, folder: str, open_file: str, takes_open_file: bool) -> InterviewStep:
        with self._workspace.temporary_stores():
            call = Call(self._workspace, folder, "editor")
            file = OpenFile(open_file, takes_open_file)
            return Interview(call, self._command(name), answers, self.typed, file).next_step()

    def source_reader(self, name: str, answers: Answers, folder: str) -> Callable[[FetchProgress | None], Any] | None:
        """The function that adds a source's text to the answers, if the next questions are about that text."""
        return partial(with_source, answers, folder) if needs_source(name, answers) else None

    def recover(self) -> list[str]:
        self._workspace.sync()
        return super().recover()

    def end_command(self, has_written: bool) -> None:
        self._workspace.forget_expected()
        if has_written or self.scheduler.has_work():
            self.scheduler.wake()

    def commit_diff(self, path: str, offset: int) -> str:
        return commit_diff(self._workspace, path, offset)

    @contextmanager
    def diff_file(self, diff: str, name: str = "preview") -> Iterator[str]:
        """A file that holds `diff` for a while, for a client that can show only files."""
        path = paths.join(cache_folder(), f"{name}-{uuid.uuid4().hex[:8]}.diff")
        os.makedirs(cache_folder(), 0o700, exist_ok=True)
        with open(path, "w", encoding="utf-8", newline="") as file:
            file.write(diff)
        try:
            yield path
        finally:
            with suppress(FileNotFoundError):
                os.remove(path)


def _for_editors(command: type[Command]) -> EditorCommand:
    signature = signature_of(command, "editor")
    positional = [parameter.name for parameter in signature.parameters if parameter.argument.is_positional]
    return {
        "name": command.name,
        "title": signature.title,
        "help": signature.help,
        "writes": signature.writes,
        "opens_result": issubclass(command, Operation) and command.opens_result,
        "words": list(command.words)
        or positional
        or [parameter.name for parameter in signature.parameters if parameter.name == "store"],
        "arguments": [
            {"name": name, "type": type, "kind": argument.kind, "choices": list(argument.choices), "help": help}
            for name, _, type, help, _, _, argument in signature.parameters
        ],
    }


class BackgroundQueries:
    """Answers a slow query on another thread, while the editor goes on checking what is typed.

    The thread has a workspace of its own, which reads the saved files. It is kept, since a queue asks again.
    """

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

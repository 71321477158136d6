"""The memory and instruction files around one agent, and their state at one moment."""

from collections import Counter
from collections.abc import Iterator

from memls.agents import AGENTS
from memls.agents.agent import Files
from memls.discovery.context import AgentContext
from memls.discovery.instructions import read_text
from memls.engine.workspace.agent_workspace import AgentWorkspace
from memls.engine.workspace.selection import reach_everything
from memls.engine.write_guard import unsafe_instructions
from memls.hook.after_write import UNVERIFIED, trust_level
from memls.hook.dialects import HookCall
from memls.hook.fault_lines import fault_key, fault_line
from memls.hook.open_rows import without_open_rows
from memls.hook.own_settings import guards_in, settings_files
from memls.hook.protected_parts import Protected, protected_parts
from memls.hook.sessions import FileSnapshot
from memls.hook.watching import MOST_FOLDERS, folder_state
from memls.layouts.scope import TIERS
from memls.model.entry import digest
from memls.model.finding import Finding
from memls.system.folders import home_folder, resolved, signature
from memls.text import paths
from memls.trust.view import is_hidden_from_agents


class WatchedFiles:
    def __init__(self, start: str, agent: str) -> None:
        self.start = start
        self.workspace = workspace = AgentWorkspace.around(start)
        reach_everything(workspace, start)
        # A file that is not there stands for the folder, so that the folders below are not searched again.
        context = AgentContext(workspace.host, AGENTS[agent], workspace.project, start, paths.join(start, "_"))
        self._agent = context.agent
        at_start = (file for file in context.load() if file.when == "at start" and file.kind != "skill")
        self.loaded = [file.path for file in at_start if not file.is_foreign]
        """The files that the agent loads by itself when it starts."""
        # The signatures are taken before the files are read, so that a change in between is seen next time.
        self._files = {path: signature(path) for path in self._watched_files()}
        self._folders = {folder: folder_state(folder) for folder in self._watched_folders()}
        found = [finding for checker in workspace.checkers.values() for finding in checker.all_findings()]
        found += (finding for findings in workspace.config_findings().values() for finding in findings)
        self._findings = [finding for finding in dict.fromkeys(found) if finding.severity != "info"]
        self._unsafe = list(self._unsafe_outside())
        workspace.save_caches()

    def look(self, earlier: FileSnapshot | None = None) -> FileSnapshot:
        stores = self.workspace.checked_stores
        trust = ((path, trust_level(store, path)) for store in stores for path in store.files)
        settings = ((path, read_text(self.workspace.host, path)) for path in settings_files(self.start))
        return FileSnapshot(
            self.start,
            self._files,
            self._folders,
            dict(Counter([*map(fault_key, self._findings), *(key for key, _, _ in self._unsafe)])),
            {path: level for path, level in trust if level != UNVERIFIED},
            {path: sorted(guards_in(path, text)) for path, text in settings},
            {path: parts for path, parts in self._protected(earlier) if parts},
            earlier.before_change if earlier else {},
        )

    def _protected(self, earlier: FileSnapshot | None) -> Iterator[tuple[str, Protected | None]]:
        for store in self.workspace.checked_stores:
            for path in store.files:
                if earlier and earlier.files.get(path) == self._files[path]:
                    yield path, earlier.protected.get(path)
                else:
                    yield path, protected_parts(store, path)

    def faults_beyond(self, known: dict[str, int], folder: str, call: HookCall) -> Iterator[str]:
        """A line for each fault that an earlier look did not count, with errors first."""
        left = Counter(known)
        for key, path, reason in self._unsafe:
            left[key] -= 1
            if left[key] < 0:
                yield f"- {paths.relative(path, folder)} error: {reason}"
        new = []
        for finding in self._findings:
            left[key := fault_key(finding)] -= 1
            new += [finding] if left[key] < 0 else []
        for finding in sorted(without_open_rows(new, call), key=lambda finding: finding.severity != "error"):
            yield fault_line(self.workspace, self._without_hidden_words(finding), folder)

    def _without_hidden_words(self, finding: Finding) -> Finding:
        if not is_hidden_from_agents(self.workspace, finding.path):
            return finding
        return finding._replace(message="This file is withheld from agents", help="Tell the user")

    def _unsafe_outside(self) -> Iterator[tuple[str, str, str]]:
        """The key, path and reason of each unsafe passage in a loaded file that no store checks, such as the user's."""
        checked = (
            self.workspace.checker_for(path) or self.workspace.checker_for(resolved(path)) for path in self.loaded
        )
        for path in (path for path, checker in zip(self.loaded, checked, strict=True) if not checker):
            for reason in unsafe_instructions(path, read_text(self.workspace.host, path)):
                yield digest(path + reason.partition(": ")[2])[:16], path, reason

    def _watched_files(self) -> Iterator[str]:
        for store in self.workspace.checked_stores:
            yield from store.files
        yield from (*self.workspace.discovery.findings, *self.loaded, *settings_files(self.start))
        # These may not be there yet.
        own = (source.names for source in self._agent.in_home if isinstance(source, Files))
        yield from (paths.join(self._agent.home(), name) for names in own for name in names)
        yield from filter(None, [self._agent.memory])

    def _watched_folders(self) -> set[str]:
        discovery = self.workspace.discovery
        walked = sorted(discovery.walked, key=lambda folder: (folder.count("/"), folder))[:MOST_FOLDERS]
        holding = {paths.parent(path) for store in self.workspace.checked_stores for path in store.files}
        rules = (source.folder for source in self._agent.in_home if not isinstance(source, Files))
        own = (paths.join(home_folder(), TIERS["home"]), *(paths.join(self._agent.home(), folder) for folder in rules))
        return {*walked, *holding, *discovery.auto_memories, *own}

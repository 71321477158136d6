"""What one agent loads when it works at a path, in order."""

import os
from collections.abc import Iterator
from itertools import chain, product
from typing import get_args

from memls.agents import AGENTS
from memls.agents.agent import CodingAgent, Files
from memls.agents.claude_memory import main_checkout
from memls.discovery.instructions import FoundFile, files_in, imported_by, leads_to_file, overrides_fallback
from memls.discovery.loaded import Loaded, Timing, When
from memls.discovery.skills import listed_skills
from memls.model.host import Host, folders_under, repository_of
from memls.model.instructions import Imports, Shadowed
from memls.system.disk import DiskHost
from memls.system.folders import resolved, signature
from memls.text import paths
from memls.text.globs import matches

_STAGES = get_args(When)


class AgentContext:
    def __init__(self, host: Host, agent: CodingAgent, project: str, start: str, target: str) -> None:
        """The agent starts in `start`, and works on the file or folder `target`."""
        self._host, self._project, self._target = host, project, target
        self._is_folder = os.path.isdir(target)
        self._here = target if self._is_folder else paths.parent(target)
        self._start = start if agent.loads_on_access and paths.within(target, start) else self._here
        self.agent = agent.configure(agent, host, self._start)
        self._timing = Timing(host, None if self._is_folder else target)
        self._checkout = main_checkout(host, project) if agent.worktree_shares else project
        self._own = list(files_in(host, self.agent.in_home, agent.home(), is_top=True, is_there=leads_to_file))
        self._hops_left: dict[tuple[str, When], int] = {}
        """For each file that is followed, by its real path. An agent follows it anew at a read."""

    def load(self) -> list[Loaded]:
        deeper = [folder for folder in paths.ancestors(self._here) if not paths.within(self._start, folder)][::-1]
        sources = [
            *self._at_start_and_on_read(deeper),
            *self._in_folders(self._folders_below(), "on demand"),
            *self._subagent_memories(),
            *listed_skills(self._host, self.agent, self._timing, self._start, deeper),
        ]
        hops = self.agent.imports.hops if self.agent.imports else 0
        followed = [loaded for source in _by_stage(sources) for loaded in self._with_imports(source, hops)]
        first: dict[str, Loaded] = {}
        for loaded in _by_stage(followed):
            first.setdefault(resolved(loaded.path), loaded)
        return list(first.values())

    def _at_start_and_on_read(self, deeper: list[str]) -> list[Loaded]:
        agent, host = self.agent, self._host
        managed = [
            Loaded(path, "instructions", "set by your administrator", "at start")
            for path in agent.managed
            if leads_to_file(host, path)
        ]
        has_memory = agent.memory and leads_to_file(host, agent.memory)
        memory = [Loaded(agent.memory, "memory", "the index of its memory", "at start")] if has_memory else []
        own = [loaded for found in self._own for loaded in self._loaded(found, self._start, "your own", "at start")]
        above = self._in_folders(self._folders_down_to_start(), "at start")
        if agent.sorts_by_path:
            above.sort(key=lambda loaded: loaded.path)
        at_start = [loaded for loaded in above if loaded.when == "at start"]
        on_read = [
            *self._in_folders(deeper, "when it reads this"),
            *(loaded for loaded in above if loaded.when != "at start"),
        ]
        on_read.sort(key=lambda loaded: loaded.loads_last)
        return [*managed, *own, *(memory + at_start if agent.loads_memory_first else at_start + memory), *on_read]

    def _subagent_memories(self) -> list[Loaded]:
        folders = self.agent.subagent_memories(self.agent, self._host, self._project) if self._is_folder else []
        indexes = (path for folder in folders if leads_to_file(self._host, path := f"{folder}/MEMORY.md"))
        return [Loaded(path, "memory", "the index of a subagent's memory", "on demand") for path in indexes]

    def _folders_down_to_start(self) -> list[str]:
        above = paths.ancestors(self._start)
        wanted = [f for f in above if self.agent.reads_above_repository or paths.within(f, self._project)]
        return wanted[::-1]

    def _folders_below(self) -> list[str]:
        is_wanted = self._is_folder and self.agent.loads_on_access
        return list(folders_under(self._host, self._target))[1:] if is_wanted else []

    def _in_folders(self, folders: list[str], when: When) -> list[Loaded]:
        loaded = []
        for folder in folders:
            owner = "the project's" if folder == self._project else "a folder's"
            here = [
                file._replace(is_budgeted=True)
                for found in self._chosen_in(folder)
                for file in self._loaded(found, folder, owner, when)
            ]
            if when != "at start":
                loaded += _order_on_read(here)
            elif f"/.{self.agent.name}/" in folder:
                loaded = self._order_at_start(loaded + here)
            else:
                loaded += self._order_at_start(here)
        return loaded

    def _chosen_in(self, folder: str) -> list[FoundFile]:
        """Without the fallbacks that a file here, or on the way down to the start, makes needless."""
        here = self._found_in(folder)
        fallbacks = tuple(found.path for found in here if found.is_fallback)
        if not fallbacks:
            return here
        above = (found for top in self._folders_down_to_start() for found in self._found_in(top))
        winner = next((found for found in chain(here, above) if overrides_fallback(self._host, found)), None)
        if winner is None:
            return here
        kept = (found for found in here if not found.is_fallback)
        return [found._replace(shadows=found.shadows + fallbacks) if found is winner else found for found in kept]

    def _order_at_start(self, files: list[Loaded]) -> list[Loaded]:
        """The files that load last stand before the first rule that the agent takes for a deeper folder's.

        That is one that a symlink brings from there, and any in a worktree inside the agent's own folder.
        """
        if not any(file.loads_last for file in files):
            return files
        own = f"/.{self.agent.name}/"
        rules = (place for place, file in enumerate(files) if file.kind == "rule" and self._sends_at_start(file))
        place = next((place for place in rules if resolved(files[place].path).count(own) != 1), len(files))
        return files[:place] + sorted(files[place:], key=lambda file: not file.loads_last)

    def _sends_at_start(self, rule: Loaded) -> bool:
        """Whether it or an import of it loads then. This trial comes before any file is followed in earnest."""
        is_sent = any(file.when == "at start" for file in self._with_imports(rule, 1))
        self._hops_left.clear()
        return is_sent

    def _found_in(self, folder: str) -> list[FoundFile]:
        found = files_in(self._host, self.agent.in_project, folder, folder == self._project, leads_to_file)
        is_around_worktree = paths.within(resolved(folder), self._checkout) and not paths.within(folder, self._project)
        shared = self.agent.worktree_shares
        # The home folder may lie above the project.
        own = {file.path for file in self._own}
        others = (file for file in found if file.path not in own)
        return [file for file in others if not is_around_worktree or paths.name(file.path) in shared]

    def _loaded(self, found: FoundFile, base: str, owner: str, when: When) -> list[Loaded]:
        if isinstance(found.source, Files):
            loaded = Loaded(found.path, "instructions", f"{owner} instructions", when, shadows=found.shadows)
            return [loaded._replace(loads_last=found.source.loads_last)]
        always = Loaded(found.path, "rule", f"{owner} rule", when)
        if (waiting := self._timing.of_rule(found.path, found.source, base)) is None:
            return [always]
        # The globs hold back the rule, and not what it imports.
        return [always._replace(is_only_imports=True), waiting]

    def _with_imports(self, loaded: Loaded, hops: int) -> Iterator[Loaded]:
        agent, real = self.agent, resolved(loaded.path)
        earlier = self._hops_left.get((real, loaded.when))
        if earlier is not None and not (agent.repeats_imports and hops > earlier):
            return
        if loaded.kind not in ("memory", "skill") and self._is_excluded(loaded.path):
            return
        if named := self._only_named(loaded, real):
            is_listed = not loaded.is_only_imports and (agent.asks_beyond_start or not loaded.imported_by)
            yield from [named] if is_listed else []
            return
        if (known := signature(loaded.path)) and known[2] > agent.file_bytes:
            return
        if not loaded.is_only_imports:
            self._hops_left[real, loaded.when] = hops
            yield loaded
        can_import = agent.memory_imports if loaded.kind == "memory" else loaded.kind != "skill"
        if agent.imports and hops and can_import and not loaded.has_globs:
            yield from self._imports_of(loaded, agent.imports, hops)

    def _only_named(self, loaded: Loaded, real: str) -> Loaded | None:
        """The file as it is listed, if it needs approval or the repository leads to it outside itself."""
        needs_approval = self.agent.asks_beyond_start and self._leads_beyond_start(loaded, real)
        named = loaded._replace(when="after approval") if needs_approval else None
        is_from_repository = paths.within(loaded.imported_by or loaded.path, self._project)
        if is_from_repository and not paths.within(real, resolved(self._project)):
            return (named or loaded)._replace(reason=f"{loaded.reason}, from outside the project", is_foreign=True)
        return named

    def _is_excluded(self, path: str) -> bool:
        """The globs are for the whole path, so a bare name matches nothing."""
        return any(matches(f"/{glob}", path.lstrip("/")) for glob in self.agent.excluded)

    def _imports_of(self, loaded: Loaded, imports: Imports, hops: int) -> Iterator[Loaded]:
        source = loaded.source or loaded.path
        top = repository_of(self._host, paths.parent(source)) or paths.parent(source)
        for path in imported_by(self._host, loaded.path, imports):
            if self.agent.asks_beyond_start or paths.within(resolved(path), resolved(top)):
                imported = Loaded(path, "import", "imported", loaded.when, loaded.path, source=source)
                yield from self._with_imports(imported, hops - 1)

    def _leads_beyond_start(self, loaded: Loaded, real: str) -> bool:
        """Whether an import or a symlink leads from a project's file to one outside the folder of the start."""
        if paths.within(loaded.source or loaded.path, self.agent.home()) or paths.within(real, resolved(self._start)):
            return False
        return bool(loaded.imported_by) or (loaded.kind == "rule" and self._is_linked(loaded.path, real))

    def _is_linked(self, path: str, real: str) -> bool:
        top = next(above for above in paths.ancestors(path) if paths.within(self._start, above))
        return real != paths.join(resolved(top), paths.relative(path, top))


def _order_on_read(files: list[Loaded]) -> list[Loaded]:
    return sorted(files, key=lambda file: (file.kind == "rule", file.has_globs))


def _by_stage(files: list[Loaded]) -> list[Loaded]:
    return sorted((file for file in files if file.when != "never"), key=lambda file: _STAGES.index(file.when))


def shadowed_by(project: str, new: str) -> Iterator[Shadowed]:
    """The files that an agent loads today, and would not once `new` exists. One may be given more than once."""
    hosts = (DiskHost(), DiskHost({new: "Any text.\n"}))
    starts = (project, paths.parent(new) if paths.within(new, project) else project)
    for agent, start in product(AGENTS.values(), dict.fromkeys(starts)):
        before, after = (AgentContext(host, agent, project, start, start).load() for host in hosts)
        kept = {loaded.path for loaded in after}
        beside = next((loaded.when for loaded in after if loaded.path == new), None)
        for loaded in before:
            if loaded.path not in kept and not loaded.imported_by:
                is_deeper = loaded.when != beside
                yield Shadowed(loaded.path, agent.title, agent.imports is not None, is_deeper)

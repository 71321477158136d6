"""What one agent loads when it works at a path, in order."""

import os
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple, get_args

from memls.agents import AGENTS
from memls.agents.agent import CodingAgent, Files
from memls.discovery.instructions import FoundFile, files_in, imported_by, is_file, read_text
from memls.model.host import Host, folders_under
from memls.model.instructions import Shadowed
from memls.safety.secrets import mask_secrets
from memls.syntax.rule_files import globs_of, has_value, rule_field, rule_mode
from memls.system.disk import DiskHost
from memls.system.folders import home_folder, resolved, signature
from memls.text import paths
from memls.text.globs import matches
from memls.text.prose import list_first_few

When = Literal["at start", "when it reads this", "on demand", "after approval", "never"]


class Loaded(NamedTuple):
    path: str
    kind: Literal["instructions", "rule", "import", "memory", "skill"]
    reason: str
    when: When
    imported_by: str = ""
    shadows: tuple[str, ...] = ()
    is_budgeted: bool = False
    """It counts against the agent's limit for a project's files."""
    is_foreign: bool = False
    """The repository leads here from inside, so it is named and never read."""


class AgentContext:
    def __init__(self, host: Host, agent: CodingAgent, project: str, start: str, target: str) -> None:
        """The agent starts in `start`, and works on the file or folder `target`."""
        self._host, self._project, self._target = host, project, target
        self._is_folder = os.path.isdir(target)
        self._here = target if self._is_folder else paths.parent(target)
        self._start = start if agent.loads_on_access and paths.within(target, start) else self._here
        self.agent = agent.configure(agent, host, self._start)
        self._seen: set[str] = set()

    def load(self) -> list[Loaded]:
        agent, host = self.agent, self._host
        first = [Loaded(path, "instructions", "set by your administrator", "at start") for path in agent.managed]
        first = [loaded for loaded in first if is_file(host, loaded.path)]
        first += [
            self._loaded(found, self._start, "your own", "at start")
            for found in files_in(host, agent.in_home, agent.home(), is_top=True)
        ]
        first += self._in_folders(self._folders_down_to_start(), "at start")
        if agent.memory and is_file(host, agent.memory):
            first.append(Loaded(agent.memory, "memory", "the index of its memory", "at start"))
        deeper = [folder for folder in paths.ancestors(self._here) if not paths.within(self._start, folder)]
        later = self._in_folders(deeper[::-1], "when it reads this") + self._in_folders(
            self._folders_below(), "on demand"
        )
        wanted = [loaded for loaded in (*first, *self._skills(), *later) if loaded.when != "never"]
        in_order = sorted(wanted, key=lambda loaded: get_args(When).index(loaded.when))
        hops = agent.imports.hops if agent.imports else 0
        return [loaded for source in in_order for loaded in self._with_imports(source, hops)]

    def _folders_down_to_start(self) -> list[str]:
        above = paths.ancestors(self._start)
        return [folder for folder in above if self.agent.reads_above_repository or paths.within(folder, self._project)][
            ::-1
        ]

    def _folders_below(self) -> list[str]:
        is_wanted = self._is_folder and self.agent.loads_on_access
        return list(folders_under(self._host, self._target))[1:] if is_wanted else []

    def _in_folders(self, folders: list[str], when: When) -> list[Loaded]:
        loaded = []
        for folder in folders:
            here = self._found_in(folder)
            if not here:
                continue
            path = self._folders_down_to_start()
            if when != "at start":
                path.append(folder)
            is_overridden = any(found.overrides_fallback for above in path for found in self._found_in(above))
            fallbacks = tuple(found.path for found in here if found.is_fallback) if is_overridden else ()
            winner = next((found for found in here if found.overrides_fallback), None)
            owner = "the project's" if folder == self._project else "a folder's"
            for found in (found for found in here if found.path not in fallbacks):
                found = found._replace(shadows=found.shadows + fallbacks) if found is winner else found
                loaded.append(self._loaded(found, folder, owner, when)._replace(is_budgeted=True))
        return loaded

    def _found_in(self, folder: str) -> list[FoundFile]:
        return list(files_in(self._host, self.agent.in_project, folder, folder == self._project))

    def _loaded(self, found: FoundFile, base: str, owner: str, when: When) -> Loaded:
        if isinstance(found.source, Files):
            return Loaded(found.path, "instructions", f"{owner} instructions", when, shadows=found.shadows)
        rules, text = found.source, read_text(self._host, found.path)
        globs = globs_of(rule_field(text, rules.globs_key))
        mode = rule_mode(text, rules.mode_key)
        globs = globs if mode in ("", "filematch") else []
        is_always = mode == "always" or has_value(text, rules.always_key) or not (globs or rules.always_key or mode)
        if is_always or "**" in globs:
            return Loaded(found.path, "rule", f"{owner} rule", when)
        if not globs:
            return Loaded(found.path, "rule", "a rule that is asked for by name or description", "on demand")
        reason = f"a rule for {mask_secrets(list_first_few(globs))}"
        if self._is_folder:
            return Loaded(found.path, "rule", reason, "on demand")
        is_matched = any(matches(glob, paths.relative(self._target, base)) for glob in globs)
        return Loaded(found.path, "rule", reason, "when it reads this" if is_matched else "never")

    def _skills(self) -> Iterator[Loaded]:
        tops = [
            home_folder(),
            *(folder for folder in self._folders_down_to_start() if paths.within(folder, self._project)),
        ]
        for top, below in product(tops, self.agent.skills):
            is_own = top == tops[0] and below.startswith(f".{self.agent.name}/")
            folder = paths.join(self.agent.home(), paths.name(below)) if is_own else paths.join(top, below)
            for path in (paths.join(folder, name, "SKILL.md") for name in self._host.listing(folder)):
                if is_file(self._host, path) and not has_value(read_text(self._host, path), "disable-model-invocation"):
                    yield Loaded(path, "skill", "a skill's name and description", "at start")

    def _with_imports(self, loaded: Loaded, hops: int) -> Iterator[Loaded]:
        """Each file loads once. What the repository points to outside itself is named, and not followed."""
        agent, real = self.agent, resolved(loaded.path)
        if real in self._seen or any(matches(glob, loaded.path.lstrip("/")) for glob in agent.excluded):
            return
        is_from_repository = paths.within(loaded.imported_by or loaded.path, self._project)
        if is_from_repository and not paths.within(real, resolved(self._project)):
            if agent.asks_beyond_start or not loaded.imported_by:
                when = "after approval" if loaded.imported_by else loaded.when
                yield loaded._replace(reason=f"{loaded.reason}, from outside the project", when=when, is_foreign=True)
            return
        if (
            loaded.imported_by
            and is_from_repository
            and agent.asks_beyond_start
            and not paths.within(loaded.path, self._start)
        ):
            loaded = loaded._replace(when="after approval")
        if (known := signature(loaded.path)) and known[2] > agent.file_bytes:
            return
        self._seen.add(real)
        yield loaded
        if agent.imports and hops and loaded.kind not in ("memory", "skill"):
            for path in imported_by(self._host, loaded.path, agent.imports):
                yield from self._with_imports(Loaded(path, "import", "imported", loaded.when, loaded.path), hops - 1)


def shadowed_by(project: str, new: str) -> Iterator[Shadowed]:
    """The files that an agent loads today, and would not once `new` exists. One may be given more than once."""
    hosts = (DiskHost(), DiskHost({new: "\n"}))
    starts = (project, paths.parent(new) if paths.within(new, project) else project)
    for agent, start in product(AGENTS.values(), dict.fromkeys(starts)):
        before, after = (AgentContext(host, agent, project, start, start).load() for host in hosts)
        kept = {loaded.path for loaded in after}
        beside = next((loaded.when for loaded in after if loaded.path == new), None)
        for loaded in before:
            if loaded.path not in kept and not loaded.imported_by:
                is_deeper = loaded.when != beside
                yield Shadowed(loaded.path, agent.title, agent.imports is not None, is_deeper)

"""Finding a project's instruction files, and the files that they import."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from memls.agents import AGENTS
from memls.agents.agent import CodingAgent, Files
from memls.discovery.vendoring import is_in_vendor_folder, is_published, locked_skills
from memls.model.host import NEVER_ENTERED, FileKind, Host, Unreadable
from memls.model.instructions import ByteLimit, Imports, InstructionFile, Rules
from memls.syntax.imports import FINDERS, ImportSyntax
from memls.syntax.markdown import parse
from memls.system.folders import absolute, ignores_case, resolved
from memls.text import paths
from memls.text.globs import matches
from memls.text.patterns import regex

_MAX_BYTES = 4 * 1024 * 1024
_BINARY = regex(r"\.(?:pdf|png|jpe?g|gif|webp|ico|zip|gz|docx|xlsx)$", re.IGNORECASE)
_PROMPTS = [prompts for agent in AGENTS.values() for prompts in agent.prompts]
_SKILLS = list(dict.fromkeys(folder for agent in AGENTS.values() for folder in agent.skills))


class FoundFile(NamedTuple):
    """An instruction file, with the declaration by which an agent finds it."""

    path: str
    source: Files | Rules
    shadows: tuple[str, ...] = ()
    """The files that the agent passes over because this one exists."""

    @property
    def is_fallback(self) -> bool:
        return isinstance(self.source, Files) and self.source.is_fallback


def overrides_fallback(host: Host, found: FoundFile) -> bool:
    """A file that is blank, or too large to load, does not."""
    is_preferred = isinstance(found.source, Files) and not found.is_fallback
    return is_preferred and bool(host.link_out(found.path) or read_text(host, found.path).strip())


def is_file(host: Host, path: str) -> bool:
    return host.listing(paths.parent(path)).get(paths.name(path)) == "file"


def leads_to_file(host: Host, path: str) -> bool:
    """To an agent, a symlink to nothing is not there."""
    return is_file(host, path) and (os.path.exists(path) or not os.path.islink(path))


def read_text(host: Host, path: str, limit: int = _MAX_BYTES) -> str:
    try:
        return host.read(path, limit)
    except Unreadable:
        return ""


def files_in(
    host: Host,
    sources: Iterable[Files | Rules],
    folder: str,
    is_top: bool,
    is_there: Callable[[Host, str], bool] = is_file,
) -> Iterator[FoundFile]:
    """What `sources` find in one folder, in load order. Fallbacks are among them."""
    names = set(map(str.lower, host.listing(folder)))
    for source in (source for source in sources if is_top or not source.is_top_only):
        if isinstance(source, Rules):
            below = files_below(host, _opened_by(host, folder, source.folder)) if _top(source.folder) in names else ()
            yield from (
                FoundFile(path, source) for path in below if path.endswith(source.suffix) and is_there(host, path)
            )
            continue
        named = (_opened_by(host, folder, name) for name in source.names if _top(name) in names)
        # A project's settings can add names, and one with `..` must not lead out of it.
        present = [path for path in named if paths.within(path, folder) and is_there(host, path)]
        if source.takes_first and present:
            yield FoundFile(present[0], source, tuple(present[1:]))
        else:
            yield from (FoundFile(path, source) for path in present)


def _top(relative: str) -> str:
    return relative.partition("/")[0].lower()


def _opened_by(host: Host, folder: str, relative: str) -> str:
    """What an agent gets when it opens this name. A disk that ignores case gives it `claude.md` for `CLAUDE.md`."""
    for name in relative.split("/"):
        listing = host.listing(folder)
        alike = (other for other in (() if name in listing else listing) if other.lower() == name.lower())
        folder = next(filter(ignores_case, (paths.join(folder, other) for other in alike)), paths.join(folder, name))
    return folder


def files_below(host: Host, folder: str, depth: int = 8) -> Iterator[str]:
    """Rule folders are often symlinks, so those are followed, but only to a depth."""
    for name, kind in _in_disk_order(host, folder):
        if kind == "file":
            yield paths.join(folder, name)
        elif depth and (kind == "folder" or not paths.within(resolved(folder), resolved(paths.join(folder, name)))):
            yield from files_below(host, paths.join(folder, name), depth - 1 if kind == "folder" else min(depth - 1, 1))


def _in_disk_order(host: Host, folder: str) -> list[tuple[str, FileKind]]:
    """Agents do not sort a folder of rules."""
    listing, names = host.listing(folder), list[str]()
    with suppress(OSError):
        names = os.listdir(folder) if len(listing) > 1 else []
    return [(name, listing[name]) for name in dict.fromkeys((*names, *listing)) if name in listing]


def is_instruction_name(path: str) -> bool:
    """Whether an agent would load a file at `path`, going by its name alone."""
    sources = (source for agent in AGENTS.values() for source in agent.in_project)
    return any(
        _is_named(path, f"/{source.folder}/", source.suffix)
        if isinstance(source, Rules)
        else any(_is_named(path, "", f"/{name}") for name in source.names)
        for source in sources
    )


def _is_named(path: str, middle: str, end: str) -> bool:
    if middle in path and path.endswith(end):
        return True
    return middle.lower() in path.lower() and path.lower().endswith(end.lower()) and ignores_case(path)


def is_on_demand_name(path: str) -> bool:
    """Whether a file at `path` would be a subagent, a command or a part of a skill, going by its name alone."""
    places = (*_PROMPTS, *((folder, ".md") for folder in _SKILLS))
    return any(_is_named(path, f"/{folder}/", suffix) for folder, suffix in places)


def imported_by(host: Host, path: str, imports: Imports) -> Iterator[str]:
    """The existing files that `path` imports."""
    text = read_text(host, path)
    if "@" not in text:
        return
    for target in _import_targets(text, imports.syntax):
        target = os.path.expanduser(target) if imports.syntax == "markdown" else target
        found = absolute(os.path.join(paths.parent(path), target)) if "\0" not in target else ""
        if found and leads_to_file(host, found) and not found.lower().endswith(imports.skipped_suffixes):
            yield found


@lru_cache(maxsize=256)
def _import_targets(text: str, syntax: ImportSyntax) -> list[str]:
    return [link.target for link in FINDERS[syntax](parse(text))]


def _own_names(agent: CodingAgent) -> set[str]:
    preferred = (source for source in agent.in_project if isinstance(source, Files) and not source.is_fallback)
    return {name for source in preferred for name in source.names}


class ProjectInstructions:
    """The instruction files of one project, as far as some of its folders have been searched."""

    def __init__(self, host: Host, project: str, folders: Iterable[str]) -> None:
        self._host = host
        self._project = project
        self._agents = [agent.configure(agent, host, project) for agent in AGENTS.values()]
        self.files: dict[str, InstructionFile] = {}
        """By the real path, so that a symlink and its target are one file."""
        self._entered: set[tuple[str, str]] = set()
        folders = sorted(folders)
        for agent in self._agents:
            self._add_agent(agent, folders)
        self._add_misplaced(folders)
        self._add_on_demand(folders)
        for path in (path for path in self.files if is_in_vendor_folder(path, project)):
            self.files[path] = self.files[path]._replace(is_vendored=True)

    def _add_on_demand(self, folders: list[str]) -> None:
        for folder in folders:
            for below, suffix in _PROMPTS:
                for path in self._files_inside(folder, below, suffix):
                    self.files.setdefault(path, InstructionFile(is_on_demand=True))
            for below in _SKILLS:
                self._add_skills(folder, list(self._files_inside(folder, below, ".md")))

    def _add_skills(self, folder: str, files: list[str]) -> None:
        """A skill may send the agent to any file in its folder."""
        skills = {paths.parent(path) for path in files if paths.name(path) == "SKILL.md"}
        locked = locked_skills(self._host, folder) if skills else set()
        installed = {skill for skill in skills if paths.name(skill) in locked or is_published(self._host, skill)}
        for path in files:
            if skill := next((above for above in paths.ancestors(path) if above in skills), None):
                known = self.files.get(path, InstructionFile(is_on_demand=True))
                self.files[path] = known._replace(skill=skill, is_vendored=known.is_vendored or skill in installed)

    def _files_inside(self, folder: str, below: str, suffix: str) -> Iterator[str]:
        """By their real paths. Users often link their own skills in from elsewhere, and those are not the project's."""
        waiting = [paths.join(folder, below)] if _top(below) in self._host.listing(folder) else []
        while waiting:
            top = self._real(waiting.pop())
            if top is None or (top, suffix) in self._entered or paths.within(folder, top):
                continue
            self._entered.add((top, suffix))
            for name, kind in self._host.listing(top).items():
                if kind != "file" and name not in NEVER_ENTERED and name[0] != ".":
                    waiting.append(paths.join(top, name))
                elif kind == "file" and name.endswith(suffix) and (path := self._real(paths.join(top, name))):
                    yield path

    def _add_agent(self, agent: CodingAgent, folders: list[str]) -> None:
        # Its own folder holds its settings, and is no place where it works.
        folders = [folder for folder in folders if paths.name(folder) != f".{agent.name}" or folder == self._project]
        by_folder = {
            folder: list(files_in(self._host, agent.in_project, folder, folder == self._project)) for folder in folders
        }
        is_likely = bool(agent.project_bytes) and self._may_use(agent)
        passed_over = []
        for folder, here in by_folder.items():
            above = [found for top in paths.ancestors(folder) for found in by_folder.get(top, ())] if here else []
            is_overridden = any(found.is_fallback for found in here) and any(
                overrides_fallback(self._host, found) for found in above
            )
            for found in here:
                path = self._note(found.path)
                # The agent that a folder of rules belongs to comes before those that read it too.
                if isinstance(found.source, Rules) and not self.files[path].rules:
                    self.files[path] = self.files[path]._replace(rules=found.source, base=folder)
                if agent.project_bytes:
                    earlier = tuple(other.path for other in above if other.path != found.path)
                    self.files[path] = self.files[path]._replace(
                        limit=ByteLimit(agent.title, agent.project_bytes, earlier, is_likely)
                    )
                if agent.imports and not (found.is_fallback and is_overridden):
                    self._follow(path, agent.title, agent.imports)
                elif found.is_fallback and self._is_plain_subfolder(folder):
                    passed_over.append((path, paths.relative(found.path, folder)))
                for shadowed in found.shadows:
                    self._note(shadowed)
        self._add_passed_over(agent, passed_over, [found for here in by_folder.values() for found in here])

    def _is_plain_subfolder(self, folder: str) -> bool:
        """A hidden folder holds a tool's settings, and an agent seldom works there."""
        return folder != self._project and "/." not in f"/{paths.relative(folder, self._project)}"

    def _add_passed_over(self, agent: CodingAgent, files: list[tuple[str, str]], found: list[FoundFile]) -> None:
        """A folder's fallback that nothing imports, where the agent has no file of its own beside it."""
        preferred = [file for file in found if isinstance(file.source, Files) and not file.is_fallback]
        served = {paths.parent(file.path) for file in preferred}
        for path, name in files:
            is_imported = agent.title in dict(self.files[path].importers)
            if preferred and "/" not in name and not is_imported and paths.parent(path) not in served:
                own_name = paths.name(preferred[0].path).replace(".local", "")
                self.files[path] = self.files[path]._replace(passed_over=(agent.title, own_name))

    def _may_use(self, agent: CodingAgent) -> bool:
        """Whether the user or the project has this agent, or no other agent explains why its files are there."""
        used = [other for other in self._agents if any(self._exists(sign) for sign in other.signs)]
        if agent in used or os.path.isdir(agent.home()):
            return True
        return not any(_own_names(other) & _own_names(agent) for other in used)

    def _exists(self, relative: str) -> bool:
        path = paths.join(self._project, relative)
        return paths.name(path) in self._host.listing(paths.parent(path))

    def _real(self, path: str) -> str | None:
        """The path without symlinks, or None if it leads out of the project."""
        real, top = resolved(path), resolved(self._project)
        return paths.join(self._project, paths.relative(real, top)) if paths.within(real, top) else None

    def _note(self, path: str) -> str:
        path = self._real(path) or path
        self.files.setdefault(path, InstructionFile())
        return path

    def _follow(self, path: str, agent: str, imports: Imports) -> None:
        """A file that is reached again is followed again only with more hops left, so that cycles end."""
        importers = dict(self.files[path].importers)
        if agent in importers and importers[agent].hops >= imports.hops:
            return
        self.files[path] = self.files[path]._replace(importers=tuple((importers | {agent: imports}).items()))
        if not imports.hops:
            return
        for target in imported_by(self._host, path, imports):
            if self._real(target) and not _BINARY.search(target):
                self._follow(self._note(target), agent, imports._replace(hops=imports.hops - 1))

    def _add_misplaced(self, folders: list[str]) -> None:
        """A file that a loaded one names is read on request, and a README explains its folder."""
        said: str | None = None
        known = (misplaced for agent in self._agents for misplaced in agent.misplaced)
        for folder, (glob, message, help) in product(folders, known):
            if _top(glob) not in self._host.listing(folder):
                continue
            top = paths.join(folder, paths.parent(glob.partition("*")[0] + "_"))
            for path in files_below(self._host, top):
                if matches(glob, paths.relative(path, folder)) and (self._real(path) or path) not in self.files:
                    said = said or "\n".join(read_text(self._host, loaded) for loaded in self.files)
                    is_named = paths.name(path) in said or paths.stem(path).lower() == "readme"
                    self.files[self._note(path)] = InstructionFile(misplaced=None if is_named else (message, help))

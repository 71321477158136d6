"""Finding stores, and the configuration that applies to each."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from memls.agents import AGENTS
from memls.agents.claude_memory import auto_memory, claude_folder, is_in_claude_projects, project_of_memory
from memls.config import toml_file as toml
from memls.config.baseline import read_baseline
from memls.config.mem_yaml import read_mem_yaml
from memls.config.schemas import resolve_base
from memls.config.toml_file import Config, DeclaredStore, invalid, read_config
from memls.discovery.instructions import ProjectInstructions
from memls.discovery.own_memories import OwnMemory
from memls.layouts import LAYOUTS
from memls.layouts.agent import Agent
from memls.layouts.base import Base
from memls.layouts.detection import named_for_memory
from memls.layouts.instructions import Instructions
from memls.layouts.other_agent import OtherAgent
from memls.layouts.plain import Plain
from memls.model.bases import BaseSpec
from memls.model.errors import Refusal
from memls.model.finding import Finding
from memls.model.host import ALLOW_HELP, LEADS_OUT, Host, Unreadable, repository_of, subfolders
from memls.model.instructions import InstructionFile
from memls.model.layout import Layout
from memls.model.settings import Baseline, Level, Limits, Settings
from memls.rules.catalogue import RULES
from memls.system.boundary import allowed_file
from memls.system.disk import DiskHost
from memls.system.folders import config_folder, home_folder, resolved
from memls.text import paths

BASES_NAME = ".mem.yaml"
CONFIG_NAMES = (toml.NAME, BASES_NAME)


class StoreSpec(NamedTuple):
    """All that decides how a store is read. While it stays equal, the loaded store stays valid."""

    layout: Layout
    settings: Settings
    nested: tuple[str, ...] = ()
    name: str = ""


def project_of(host: Host, folder: str) -> str:
    """The root of the repository around `folder`, or else `folder`.

    A home folder that is kept in git, for its dotfiles, does not count.
    """
    repository = repository_of(host, folder)
    return repository if repository and repository != home_folder() else folder


class Discovery:
    """One search for stores. It reads through the host's cached listings, so repeating it is cheap."""

    def __init__(self, host: DiskHost, working_folders: Iterable[str] = ()) -> None:
        self.host = host
        self._working_folders = working_folders = list(working_folders)
        host.boundary.refused.clear()
        for folder in working_folders:
            host.boundary.enter(folder)
        self.auto_memories = {
            found.folder: found for found in (auto_memory(host, folder) for folder in working_folders)
        }
        """Claude Code's memory for each working folder, by the memory's folder."""
        self.findings: dict[str, list[Finding]] = {}
        """The findings of each configuration file that was read, and of each symlink that was not followed."""
        self.walked: set[str] = set()
        self.bases: dict[str, BaseSpec] = {}
        """The declared bases, by root."""
        self.baselines: dict[str, Baseline | None] = {}
        """The baselines by file, with None for one that cannot be read."""
        self._configs: dict[str, Config] = {}
        self._declared: dict[str, DeclaredStore] = {}
        self._layouts: dict[Layout, None] = {}
        self._own_memories: dict[str, OwnMemory] = {}
        self._projects: dict[str, set[str]] = {}
        """The folders that were searched, by their project. Those are where instruction files are looked for."""
        self.user = self._read_toml(paths.join(config_folder(), "config.toml"), is_users_own=True)
        self._read_bases(paths.join(home_folder(), BASES_NAME))

    def search(self, target: str, plain_if_empty: bool = False, descend: bool = True) -> None:
        """Find the store around `target` and, for a folder, the stores in it."""
        is_folder = self.host.kind(target) not in ("file", None)
        folder = target if is_folder else paths.parent(target)
        for above in reversed(list(self._searched_ancestors(folder))):
            self._read_configs(above)
        for above in reversed(list(self._searched_ancestors(folder))):
            if not self._is_claimed(above) and (layout := self._identify(above)) and _overlaps(layout, target):
                self._layouts[layout] = None
        self._look_beside(target)
        project = self._project_around(folder)
        self._projects.setdefault(project, set()).update(
            above for above in paths.ancestors(folder) if paths.within(above, project)
        )
        if is_folder and descend:
            self._walk(target)
        is_empty = not any(_overlaps(known, target) and known.folders for known in self._layouts)
        if is_folder and plain_if_empty and is_empty:
            self._layouts = {known: None for known in self._layouts if not _overlaps(known, target)}
            self._layouts[Plain.at(self.host, target)] = None

    def add(self, layout: Layout) -> None:
        """Add a store that is about to be created."""
        for above in self._searched_ancestors(layout.root):
            self._read_configs(above)
        self._layouts[layout] = None

    def add_own_memories(self, memories: Iterable[OwnMemory]) -> None:
        """Add memory that agents keep of any project. One that is a symlink to a known store is left out."""
        known = {resolved(layout.root) for layout in self._layouts}
        for memory in memories:
            self._own_memories[memory.folder] = memory
            if (real := resolved(memory.folder)) not in known:
                known.add(real)
                project = memory.project if os.path.isdir(memory.project) else ""
                self.add(replace(self._layout_of(memory), project=project))

    def _layout_of(self, memory: OwnMemory) -> Layout:
        if memory.generated:
            return Instructions(memory.folder, memory.folder, (), (memory.generated,))
        return (OtherAgent if memory.is_free_form else Agent).at(self.host, memory.folder)

    def configured_folders(self) -> list[str]:
        """The folders that configuration names, wherever they are."""
        return [*self._declared, *self.bases]

    def brings_notes(self, folder: str) -> bool:
        """Whether the hook may bring notes to an agent that works in `folder`. Any configuration can say no."""
        own = (self._configs[above] for above in self._searched_ancestors(folder) if above in self._configs)
        return all(config.brings_notes for config in (self.user, *own))

    def specs(self) -> list[StoreSpec]:
        layouts = sorted(self._layouts, key=lambda layout: (layout.root, layout.pages))
        specs = [self._spec_for(layout, layouts) for layout in layouts]
        for project, folders in self._projects.items():
            if not paths.within(project, claude_folder()):
                specs = self._with_instructions(specs, project, ProjectInstructions(self.host, project, folders).files)
        self._report_links_out(specs)
        return specs

    def _report_links_out(self, specs: list[StoreSpec]) -> None:
        """A store reports its own files and folders. Any other link would be passed over in silence."""
        for path in list(self.host.boundary.refused):
            # An editor watches the folders of these files, and so learns when the user allows a place.
            self.findings.setdefault(allowed_file(), [])
            is_a_stores = any(
                path in spec.layout.folders or (paths.is_markdown(path) and _owns(spec, path)) for spec in specs
            )
            if self.host.link_out(path) == path and not is_a_stores:
                self.findings[path] = [
                    Finding(path, 0, 0, "unreadable-file", "error", f"Not checked: {LEADS_OUT}", ALLOW_HELP)
                ]

    def _with_instructions(
        self, specs: list[StoreSpec], project: str, files: dict[str, InstructionFile]
    ) -> list[StoreSpec]:
        """A store checks the instruction files that lie in it. The others are checked together."""
        left, updated = dict(files), []
        for spec in specs:
            own = {path: left.pop(path) for path in list(left) if _owns(spec, path)}
            updated.append(
                spec._replace(settings=spec.settings._replace(instructions={**spec.settings.instructions, **own}))
                if own
                else spec
            )
        if left:
            layout = Instructions(project, project, (), tuple(left))
            updated.append(StoreSpec(layout, self._settings_for(layout, None, None)._replace(instructions=left)))
        return updated

    def _project_around(self, folder: str) -> str:
        """Outside git, a project is a working folder, or else the first folder that was searched."""
        if (project := project_of(self.host, folder)) != folder or ".git" in self.host.listing(folder):
            return project
        return next((top for top in (*self._working_folders, *self._projects) if paths.within(folder, top)), folder)

    def _spec_for(self, layout: Layout, all_layouts: list[Layout]) -> StoreSpec:
        declared = self._declaration_of(layout)
        base = self.bases.get(layout.root) if isinstance(layout, Base) else None
        others = (folder for other in all_layouts if other is not layout for folder in other.folders)
        nested = tuple(folder for folder in others if folder not in layout.folders and layout.owns(folder))
        name = (declared and declared.name) or (base and base.name) or paths.name(layout.root)
        settings = self._settings_for(layout, declared, base)
        if memory := self._own_memories.get(layout.root):
            name = memory.name
            if AGENTS[memory.agent].memory_bytes:  # The layout's budget is that of another agent.
                settings = settings._replace(levels={"index-over-budget": "off", **settings.levels})
            if memory.generated:
                unwanted: dict[str, Level] = {rule: "off" for rule in RULES if not RULES[rule].safety}
                settings = settings._replace(levels={**settings.levels, **unwanted})
        return StoreSpec(layout, settings, nested, name)

    def _declaration_of(self, layout: Layout) -> DeclaredStore | None:
        """The `[[store]]` table that names the store's pages, its root or the folder of its index."""
        folders = (layout.pages, layout.root, *([paths.parent(layout.index)] if layout.index else []))
        return next(filter(None, map(self._declared.get, folders)), None)

    def _settings_for(self, layout: Layout, declared: DeclaredStore | None, base: BaseSpec | None) -> Settings:
        """Merge the nearest `.memls.toml` over the user's configuration. The user's levels win for safety rules."""
        above = self._searched_ancestors(layout.pages)
        home = next((folder for folder in above if folder in self._configs), layout.root)
        config = self._configs.get(home, Config())
        project = layout.root if layout.project else project_of(self.host, layout.root)
        return Settings(
            levels=self.user.levels | config.levels | {r: v for r, v in self.user.levels.items() if RULES[r].safety},
            limits=Limits(**(self.user.limits | config.limits)),
            accepted=frozenset(self.user.accepted | config.accepted),
            link_prefixes=declared.link_prefixes if declared else (),
            require_trust=bool(declared and declared.require_trust),
            base=base,
            excluded=(*((home, glob) for glob in config.excluded), *((project, glob) for glob in self.user.excluded)),
            baseline=self.baselines.get(config.baseline) or self.baselines.get(self.user.baseline),
        )

    def _searched_ancestors(self, folder: str) -> Iterator[str]:
        """`folder` and those above it, up to its repository's root or the home folder."""
        home = home_folder()
        for above in paths.ancestors(folder):
            yield above
            if above == home or (".git" in self.host.listing(above) and not self._is_inner_repository(above)):
                return

    def _is_inner_repository(self, folder: str) -> bool:
        """Whether the repository at `folder` may be a base that a `.mem.yaml` in the folder above declares."""
        return BASES_NAME in self.host.listing(paths.parent(folder))

    def _look_beside(self, target: str) -> None:
        """Find the wiki whose raw folder or log holds `target`, since those may lie beside the folder of its index."""
        for above in self._searched_ancestors(target):
            if paths.name(above).lower() in ("raw", "log.md"):
                for sibling in subfolders(self.host, paths.parent(above)):
                    if (
                        not self._is_claimed(sibling)
                        and (layout := self._identify(sibling))
                        and _overlaps(layout, target)
                    ):
                        self._layouts[layout] = None

    def _walk(self, top: str) -> None:
        waiting = [(top, self._project_around(top))]
        while waiting:
            folder, project = waiting.pop()
            if folder in self.walked:
                continue
            project = folder if ".git" in self.host.listing(folder) else project
            self._projects.setdefault(project, set()).add(folder)
            self.walked.add(folder)
            self._read_configs(folder)
            is_named = folder in self._declared or folder in self.bases
            if (is_named or not self._is_claimed(folder)) and (layout := self._identify(folder)):
                self._layouts[layout] = None
            below = (*subfolders(self.host, folder), *self._linked_stores(folder, top))
            waiting += ((child, project) for child in reversed(below))

    def _linked_stores(self, folder: str, top: str) -> Iterator[str]:
        """The memory folders in `folder` that are symlinks to somewhere outside the search, where memls may go."""
        for name, kind in self.host.listing(folder).items():
            if kind == "linked folder" and (
                named_for_memory(name) or paths.join(folder, name) in self.configured_folders()
            ):
                real, real_top = resolved(path := paths.join(folder, name)), resolved(top)
                is_elsewhere = not paths.within(real, real_top) and not paths.within(real_top, real)
                if is_elsewhere and self._identify(path):
                    yield path

    def _is_claimed(self, folder: str) -> bool:
        """Whether `folder` belongs to a store that is already found.

        The outermost index wins, but a store without an index leaves room for stores inside it.
        """
        if folder in self._declared or folder in self.bases or self._is_kept_elsewhere(folder):
            return False
        return any(
            folder in layout.folders or (layout.index and layout.owns(folder) and not layout.flat)
            for layout in self._layouts
        )

    def _is_kept_elsewhere(self, folder: str) -> bool:
        """Whether `folder` is a project's auto-memory, outside that project."""
        memory = self.auto_memories.get(folder)
        is_default = memory is not None and paths.within(folder, claude_folder())
        return memory is not None and (is_default or not paths.within(folder, memory.project))

    def auto_memory_layout(self, folder: str) -> Layout:
        project = self.auto_memories[folder].project if self._is_kept_elsewhere(folder) else project_of_memory(folder)
        return replace(Agent.at(self.host, folder), project=project or "")

    def search_auto_memories(self) -> list[str]:
        """Search the auto-memories, and return their folders. One that is a symlink to a known store is left out."""
        known = {resolved(layout.root) for layout in self._layouts if not layout.project}
        folders = [memory.folder for memory in self.auto_memories.values() if memory.is_enabled]
        folders = [folder for folder in folders if resolved(folder) not in known]
        for folder in filter(os.path.isdir, folders):
            self.search(folder)
        return folders

    def _identify(self, folder: str) -> Layout | None:
        if self.host.link_out(folder):
            return None
        declared = self._declared.get(folder)
        if declared and declared.layout:
            return LAYOUTS[declared.layout].at(self.host, folder)
        if folder in self.bases:
            return Base.at(self.host, folder)
        is_memory = folder in self.auto_memories or is_in_claude_projects(folder)
        has_notes = is_memory and any(map(paths.is_markdown, self.host.listing(folder)))
        if self._is_kept_elsewhere(folder) or is_in_claude_projects(folder):
            return self.auto_memory_layout(folder) if has_notes else None
        found = next(filter(None, (layout.detect(self.host, folder) for layout in LAYOUTS.values())), None)
        if has_notes and (found is None or found.links_only):
            return Agent.at(self.host, folder)
        if found and any(path != folder and path in found.folders for path in self._declared):
            return None
        return found or (Plain.at(self.host, folder) if declared else None)

    def _read_configs(self, folder: str) -> None:
        listing = self.host.listing(folder)
        if toml.NAME in listing and folder not in self._configs:
            self._configs[folder] = self._read_toml(paths.join(folder, toml.NAME))
        if BASES_NAME in listing:
            self._read_bases(paths.join(folder, BASES_NAME))

    def _read_toml(self, path: str, is_users_own: bool = False) -> Config:
        text = self._text(path)
        may_name = partial(self.host.may_name, paths.parent(path))
        config = Config() if text is None else read_config(path, text, is_users_own, may_name)
        if text is not None:
            self.findings[path] = config.findings
        if config.baseline:
            try:
                self.baselines[config.baseline] = read_baseline(self.host, config.baseline, is_users_own)
            except Refusal as refusal:
                self.baselines[config.baseline] = None
                self.findings[path].append(invalid(path, (0, 0), str(refusal).rpartition(". ")[0], "Write it again"))
        self._declared.update((store.path, store) for store in config.stores)
        return config

    def _read_bases(self, path: str) -> None:
        if path in self.findings or (text := self._text(path)) is None:
            return
        config = read_mem_yaml(path, text, partial(self.host.may_name, paths.parent(path)))
        self.findings[path] = [*config.findings, *config.outside]
        tomls = [
            self._configs[above] for above in self._searched_ancestors(paths.parent(path)) if above in self._configs
        ]
        folders = [folder for settings in (*tomls, self.user) for folder in settings.schema_folders]
        problem = f"{BASES_NAME} is not valid: {config.findings[0].message}" if config.findings else ""
        for declared in config.bases:
            base, unresolved = resolve_base(self.host, replace(declared, problem=problem), folders)
            self.findings[path] += unresolved
            # Files are read from the outside in, so the nearest wins by name.
            farther = (b for b in self.bases.values() if b.name == base.name and _overrides(path, b.config))
            self.bases.pop(next((b.root for b in farther), ""), None)
            self.bases[base.root] = base

    def _text(self, path: str) -> str | None:
        if self.host.kind(path) != "file":
            return None
        try:
            return self.host.read(path, toml.MAX_BYTES)
        except Unreadable as reason:
            self.findings[path] = [invalid(path, (0, 0), f"Not read: {reason}", "Save it as UTF-8")]
            return None


def specs_at(host: DiskHost, target: str, working_folders: Iterable[str] = ()) -> list[StoreSpec]:
    """The specs of the stores around or in `target`, without loading any store."""
    discovery = Discovery(host, working_folders)
    discovery.search(target)
    return [spec for spec in discovery.specs() if _overlaps(spec.layout, target)]


def _owns(spec: StoreSpec, path: str) -> bool:
    return spec.layout.owns(path) and not any(paths.within(path, folder) for folder in spec.nested)


def _overrides(config: str, other: str) -> bool:
    return paths.parent(other) == home_folder() and config != other


def _overlaps(layout: Layout, target: str) -> bool:
    """Whether `target` lies in the store, or holds a part of it."""
    return layout.owns(target) or any(
        paths.within(path, target) for path in (*layout.folders, layout.pages, *layout.loose_files)
    )


def overlaps_any(layout: Layout, targets: Iterable[str]) -> bool:
    return any(_overlaps(layout, target) for target in targets)

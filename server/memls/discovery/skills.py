"""The skills and commands whose names and descriptions an agent shows to its model."""

import os
from collections.abc import Iterator
from itertools import takewhile

from memls.agents.agent import CodingAgent
from memls.agents.claude_memory import main_checkout
from memls.discovery.instructions import files_below, leads_to_file, read_text
from memls.discovery.loaded import Loaded, Timing, When
from memls.model.host import Host, repository_of
from memls.model.instructions import Rules
from memls.syntax.rule_files import has_value
from memls.system.folders import home_folder
from memls.text import paths

_REASON = "a skill's name and description"


def listed_skills(host: Host, agent: CodingAgent, timing: Timing, start: str, deeper: list[str]) -> list[Loaded]:
    """`deeper` has the folders from below the start down to the file that is read."""
    listing = agent.skill_listing
    found = [
        (name, Loaded(path, "skill", _REASON, _when(timing, path, listing.globs_key, start)))
        for below in (agent.skills, tuple(filter(None, [listing.commands])))
        for top in _tops(host, agent, start, below)
        for name, path in _named_in(host, agent, top, below)
    ]
    # One that waits for a file loses its name to any that does not.
    found.sort(key=lambda named: named[1].when != "at start")
    winners = dict(found if listing.same_name == "last" else reversed(found))
    skills = [skill for name, skill in found if listing.same_name == "all" or winners[name] is skill]
    if listing.looks_deeper:
        later = (path for top in deeper for _, path in _named_in(host, agent, top, agent.skills))
        skills += (Loaded(path, "skill", _REASON, "when it reads this") for path in later)
    return [skill for skill in skills if not has_value(read_text(host, skill.path), listing.hiding_key)]


def _tops(host: Host, agent: CodingAgent, start: str, below: tuple[str, ...]) -> list[str]:
    """The user's home, and then the folders from the start upward."""
    home, repository = home_folder(), repository_of(host, start)
    if agent.skill_listing.is_start_only or not (repository or agent.reads_above_repository):
        return [home, start]
    above = takewhile(lambda folder: folder != home, paths.ancestors(start))
    tops = [home, *(folder for folder in above if not repository or paths.within(folder, repository))]
    if repository and agent.skill_listing.borrows_in_worktree:
        if not any(os.path.isdir(paths.join(repository, folder)) for folder in below):
            tops.append(main_checkout(host, repository))
    return tops


def _when(timing: Timing, path: str, globs_key: str, start: str) -> When:
    waiting = timing.of_rule(path, Rules("", "", globs_key, is_like_gitignore=True), start) if globs_key else None
    return waiting.when if waiting else "at start"


def _named_in(host: Host, agent: CodingAgent, top: str, folders: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The name and the file of each skill or command in these folders of `top`."""
    for below in folders:
        folder = _folder(agent, top, below)
        if below == agent.skill_listing.commands:
            files = (path for path in files_below(host, folder) if path.endswith(".md"))
            named = [(paths.relative(path, folder).removesuffix(".md"), path) for path in files]
        else:
            named = [(name, paths.join(folder, name, "SKILL.md")) for name in host.listing(folder)]
        yield from ((name, path) for name, path in named if leads_to_file(host, path))


def _folder(agent: CodingAgent, top: str, below: str) -> str:
    """A variable may have moved the user's own folder for the agent."""
    is_own = top == home_folder() and below.startswith(f".{agent.name}/")
    return paths.join(agent.home(), paths.name(below)) if is_own else paths.join(top, below)

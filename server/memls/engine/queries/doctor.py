"""The query about memls's own set-up."""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec

from memls import __version__
from memls.agents import HOOKS
from memls.discovery.moved_projects import problems_of_moving
from memls.discovery.stores import project_of
from memls.engine.commands.query import Call, Query
from memls.engine.queries.stores import Stores
from memls.model.answers import Checkup, Problem
from memls.safety.secrets import mask_secrets
from memls.search import semantic
from memls.setup.survey import INSTALL_STEP, Survey
from memls.system.disk import DiskHost
from memls.system.git.program import git_program, path_outside_project
from memls.system.trial import failure_to_start


@dataclass(frozen=True, kw_only=True)
class Doctor(Query[Checkup]):
    """Show what is installed, which stores and agents were found, and what to do about anything missing."""

    name = "doctor"
    title_in_menus = "Doctor"
    callers = ("terminal",)

    def run(self, call: Call) -> Checkup:
        host = call.workspace.host
        checkup: Checkup = {
            "version": __version__,
            "python": sys.executable,
            "program": shutil.which("memls"),
            "git": git_program(call.folder),
            "extras": {"semantic": semantic.is_enabled(), "pdf": find_spec("pypdf") is not None},
            "stores": Stores().run(call),
            "agents": [Survey(DiskHost(), agent, call.folder).setup() for agent in HOOKS],
            "problems": [],
        }
        checkup["problems"] = [
            *_broken_programs(checkup, call.folder),
            *problems_of_moving(host, project_of(host, call.folder)),
            *_problems(checkup),
        ]
        return checkup


def _broken_programs(checkup: Checkup, folder: str) -> Iterator[Problem]:
    """A program that lies in the project is not run."""
    outside = set(map(os.path.normpath, path_outside_project(folder)))
    for program, remedy in ((checkup["program"], INSTALL_STEP), (checkup["git"], "Install git again.")):
        if program and os.path.normpath(os.path.dirname(program)) in outside and (reason := failure_to_start(program)):
            yield {"problem": f"{program} does not start. {mask_secrets(reason)}.", "remedy": remedy}


def _problems(checkup: Checkup) -> Iterator[Problem]:
    if not checkup["git"]:
        yield {"problem": "git is not on PATH, so notes are not compared with history.", "remedy": "Install git."}
    if not checkup["stores"]:
        yield {"problem": "No memory store is in reach.", "remedy": "Run `memls init`, or let an agent keep a note."}
    for store in checkup["stores"]:
        if store["errors"]:
            yield {
                "problem": f"The store {store['name']} has errors.",
                "remedy": f"Run `memls check` on {store['root']}.",
            }

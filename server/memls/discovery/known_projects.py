"""Which repository lay at each project's path, so that memls knows it again under another."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from memls.model.entry import digest
from memls.system.folders import state_folder
from memls.system.git.commits import first_commit
from memls.system.git.failures import GitFailure

_VERSION = 1


class Identity(NamedTuple):
    commit: str
    """The first one. It is empty if there is none, or no repository."""
    is_shallow: bool
    """If so, another clone of the repository may begin with another commit."""
    inode: int
    """Of `.git`. Another one may mean that another repository has taken the path."""


def known_projects() -> dict[str, Identity]:
    try:
        with open(_file(), encoding="utf-8") as file:
            document = json.load(file)
        projects = document["projects"] if document["version"] == _VERSION else {}
        return {path: Identity(**fields) for path, fields in projects.items()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def note_project(project: str, known: dict[str, Identity]) -> Identity:
    """Git is asked once. Of two processes that note at the same moment, one has to do it again next time."""
    try:
        inode, noted = os.stat(f"{project}/.git").st_ino, known.get(project)
        if noted and noted.inode == inode:
            return noted
        identity = Identity(*first_commit(project), inode)
    except (OSError, GitFailure):
        return Identity("", is_shallow=False, inode=0)
    if identity.commit:
        with suppress(OSError):
            _save({**known_projects(), project: identity})
    return identity


def dismissal_file(project: str, memory: str) -> str:
    """It exists if the user wants to hear no more of that earlier memory in this project."""
    return f"{state_folder()}/projects/dismissed/{digest(f'{project} {memory}')[:16]}.txt"


def _file() -> str:
    return f"{state_folder()}/projects/known.json"


def _save(projects: dict[str, Identity]) -> None:
    for folder in (state_folder(), os.path.dirname(_file())):
        os.makedirs(folder, 0o700, exist_ok=True)
    temporary = f"{_file()}.{os.getpid()}.tmp"
    try:
        with open(temporary, "w", encoding="utf-8") as file:
            json.dump({"version": _VERSION, "projects": {path: own._asdict() for path, own in projects.items()}}, file)
        os.replace(temporary, _file())
    finally:
        with suppress(FileNotFoundError):
            os.remove(temporary)

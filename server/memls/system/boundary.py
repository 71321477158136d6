"""Where a project may lead memls: to its own files, and to the places outside it that the user has allowed."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from memls.model.errors import Refusal
from memls.system.folders import absolute, config_folder, home_folder, is_link, resolved
from memls.text import paths

_VERSION = 1


class Exit(NamedTuple):
    """A project's way out of itself. Both paths are real ones."""

    project: str
    place: str


def allowed_file() -> str:
    return paths.join(config_folder(), "allowed.json")


def read_allowed() -> dict[str, list[str]]:
    """The places that each project may lead to."""
    try:
        with open(allowed_file(), encoding="utf-8-sig") as file:
            document = json.load(file)
        if document["version"] != _VERSION:
            raise ValueError("it comes from another release of memls")
        return {
            project: [place for place in places if os.path.isabs(place)]
            for project, places in document["projects"].items()
        }
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise Refusal("unreadable", f"{allowed_file()} cannot be read ({error}). Correct or delete it.") from None


def allowed_text(allowed: Mapping[str, list[str]], more: Iterable[Exit]) -> str:
    projects = dict(allowed)
    for project, place in more:
        projects[project] = sorted({*projects.get(project, ()), place})
    return json.dumps({"version": _VERSION, "projects": projects}, indent=2) + "\n"


class Boundary:
    """It judges the paths that a project names, and the symlinks that lie in one. Any other is the user's own."""

    def __init__(self) -> None:
        self.refused: dict[str, Exit] = {}
        """Each symlink and named path that was not followed."""
        self.followed: set[str] = set()
        """Those that lead outside too, with the user's leave."""
        self._folders = {resolved(".")} if os.path.isdir(".") else set()
        self._named: set[str] = set()
        self._link_above: dict[str, str] = {}

    def enter(self, folder: str) -> None:
        """Take `folder` for a project, unless it lies in a repository."""
        if (real := resolved(folder)) not in self._folders:
            self._folders.add(real)
            self.forget()

    def permit(self, path: str) -> None:
        """Follow the linked folder on the way to `path`, which the user has named, for this run."""
        if os.path.isdir(link := self.link_out(path)):
            self._named.add(resolved(link))
            self.forget()

    def forget(self) -> None:
        self._link_above.clear()

    def link_out(self, path: str) -> str:
        """The symlink by which `path` leaves a project without leave, or an empty string."""
        folder = paths.parent(path)
        if folder == path:
            return ""
        if (link := self._link_above.get(folder)) is None:
            link = self._link_above[folder] = self.link_out(folder)
        return link or (path if is_link(path) and not self.may_name(folder, path) else "")

    def may_name(self, folder: str, path: str) -> bool:
        """Whether a file in `folder` may send memls to `path`."""
        project = self._project_of(resolved(folder))
        if project is None or "\0" in path:
            return True
        place = resolved(path)
        # Git's own folder can hold tokens, and no clone brings it along.
        if paths.within(place, project) and not paths.within(place, paths.join(project, ".git")):
            return True
        if any(paths.within(place, allowed) for allowed in (*self._named, *read_allowed().get(project, ()))):
            self.refused.pop(path, None)
            self.followed.add(path)
            return True
        self.refused[path] = Exit(project, place)
        return False

    def _project_of(self, folder: str) -> str | None:
        """The repository around a real folder, or else the nearest folder that was entered."""
        above = list(paths.ancestors(folder))
        repositories = (top for top in above if os.path.lexists(paths.join(top, ".git")))
        candidates = (*repositories, *(top for top in above if top in self._folders))
        return next((top for top in candidates if not _is_users_own(top)), None)


def _is_users_own(folder: str) -> bool:
    """Whether it is the home folder or one for settings, such as `~/.claude`. People keep those in git too."""
    home = resolved(home_folder())
    is_for_settings = paths.parent(folder) == home and paths.name(folder).startswith(".")
    moved = (os.environ.get(name) for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"))
    is_moved_there = folder in map(resolved, map(absolute, filter(None, moved)))
    return is_for_settings or is_moved_there or paths.within(home, folder)

"""Finding git, and the environment in which it runs. Nothing that a project holds may stand in for it."""

import os
from functools import lru_cache

from memls.text import paths

# Git's other variables choose a repository, as they do inside a hook, or change what a command prints.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_EXEC_PATH", "GIT_TEST_")
_FIXED_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}


def git_program(folder: str) -> str | None:
    """The absolute path of the git that may run in `folder`."""
    name = "git.exe" if os.name == "nt" else "git"
    candidates = (os.path.join(place, name) for place in path_outside_project(folder))
    return next((path for path in candidates if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def environment_for(folder: str, settings: dict[str, str]) -> dict[str, str]:
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    # Settings go through the environment, because `-c` cannot spell a key that holds `=`.
    given = environment.get("GIT_CONFIG_COUNT", "")
    first = int(given) if given.isdecimal() else 0
    for number, (key, value) in enumerate(settings.items(), first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    environment["GIT_CONFIG_COUNT"] = str(first + len(settings))
    # Git starts the user's own filters, such as git-lfs, from inside the project.
    environment["PATH"] = os.pathsep.join(path_outside_project(folder))
    if work_trees := _work_trees(folder):
        # This wins over `core.worktree`, and keeps git from going on to a repository further up.
        environment |= {"GIT_WORK_TREE": work_trees[0], "GIT_CEILING_DIRECTORIES": os.path.dirname(work_trees[0])}
    return environment | _FIXED_VARIABLES


def path_outside_project(folder: str) -> list[str]:
    """The folders of PATH, without relative ones and those of the project. A home under git is no project."""
    return _search_path(os.environ.get("PATH", os.defpath), folder)


@lru_cache
def _search_path(written: str, folder: str) -> list[str]:
    home = _real(os.path.expanduser("~"))
    projects = [top for top in map(_real, (folder, *_work_trees(folder))) if not paths.within(home, top)]
    absolute = filter(os.path.isabs, written.split(os.pathsep))
    return [place for place in absolute if not any(_lies_in(place, top) for top in projects)]


def _lies_in(place: str, top: str) -> bool:
    """Whether a path passes through `top`, even if a link there leads out again."""
    return any(paths.within(_real(step), top) for step in paths.ancestors(place.replace(os.sep, "/")))


def _work_trees(folder: str) -> list[str]:
    """The top of each repository around `folder`, the nearest first."""
    steps = paths.ancestors(os.path.abspath(folder).replace(os.sep, "/"))
    return [step for step in steps if os.path.exists(f"{step}/.git")]


def _real(path: str) -> str:
    return os.path.normcase(os.path.realpath(path)).replace(os.sep, "/")

"""Whether a shell command may have changed memory, at the cost of a stat for each file and folder."""

import os
from collections.abc import Callable, Iterator

from memls.hook.sessions import FileSnapshot, HookSession
from memls.model.host import NEVER_ENTERED
from memls.system.folders import FileSignature, is_link, signature

MOST_FOLDERS = 5000
"""Beyond this many, a project's deepest folders are watched only if they hold memory or instructions."""


def may_have_changed(session: HookSession, look: FileSnapshot, may_matter: Callable[[str], bool]) -> bool:
    return any(changed_files(session, look, may_matter))


def changed_files(session: HookSession, look: FileSnapshot, may_matter: Callable[[str], bool]) -> Iterator[str]:
    """Each known file that has changed, and each new one that `may_matter`.

    Other new files and folders, such as those of a build, are noted so that they are not looked at again.
    """
    changed = [path for path, known in look.files.items() if signature(path) != known]
    yield from changed
    waiting = [folder for folder, (known, _) in look.folders.items() if signature(folder) != known]
    folders, is_outdated = dict(look.folders), bool(waiting)
    while waiting:
        folder = waiting.pop()
        known_names = set(folders[folder][1].split("/")) if folder in folders else set()
        state = folder_state(folder)
        names = set(filter(None, state[1].split("/")))
        if folder not in folders and _is_foreign(folder, names):
            continue
        folders[folder] = state
        for path in (f"{folder.rstrip('/')}/{name}" for name in names - known_names - NEVER_ENTERED):
            if not os.path.isdir(path):
                if path not in look.files and may_matter(path):
                    changed.append(path)
                    yield path
            elif not is_link(path) and len(folders) < 2 * MOST_FOLDERS:
                waiting.append(path)
    if is_outdated and not changed:
        session.keep(look._replace(folders=folders))


def folder_state(folder: str) -> tuple[FileSignature | None, str]:
    known = signature(folder)
    try:
        return known, "/".join(os.listdir(folder))
    except (OSError, ValueError):
        return known, ""


def _is_foreign(folder: str, names: set[str]) -> bool:
    """Whether it is a virtual environment or a git worktree, which no search for stores enters."""
    return bool(names & {"pyvenv.cfg", "conda-meta"}) or os.path.isfile(f"{folder}/.git")

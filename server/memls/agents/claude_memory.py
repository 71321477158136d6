"""Where Claude Code keeps its memory of a project. By default that is outside the project, in the user's home."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from memls.agents import claude
from memls.agents.agent import nested, read_settings
from memls.model.host import Host, repository_of
from memls.system.folders import absolute, as_on_disk, resolved
from memls.text import paths

_LONGEST_SLUG = 200
_MOST_TRANSCRIPTS = 5
_SWITCH = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


class AutoMemory(NamedTuple):
    folder: str
    """The memory's folder, which may not exist."""
    project: str
    is_enabled: bool
    refused: str = ""
    """A settings file of the repository that names a folder outside it, and so was not followed."""


def claude_folder() -> str:
    return claude.AGENT.home()


def settings_by_file(host: Host, folder: str, is_start: bool) -> dict[str, dict[str, Any]]:
    """An earlier file wins over a later one. The first is the administrator's, and the last the user's own.

    Without `is_start`, Claude Code may also have started at the top of the repository.
    """
    project = repository_of(host, folder) or folder
    own = paths.join(claude_folder(), "settings.json")
    starts = [folder] if is_start else [folder, project]
    checkout = main_checkout(host, project)
    checkout = project if checkout == resolved(project) else checkout
    of_project = (
        *(paths.join(top, ".claude/settings.local.json") for top in (checkout, *starts)),
        *(paths.join(top, ".claude/settings.json") for top in starts),
    )
    files = (paths.join(claude.MANAGED_FOLDER, "managed-settings.json"), *(f for f in of_project if f != own), own)
    return {path: read_settings(host, paths.parent(path), paths.name(path)) for path in files}


def auto_memory(host: Host, folder: str, is_start: bool = False) -> AutoMemory:
    """The memory that Claude Code uses when it works in `folder`."""
    project = repository_of(host, folder) or folder
    settings = settings_by_file(host, folder, is_start)
    files = list(settings)
    is_enabled = _is_enabled(list(settings.values()))
    refused = ""
    for path, said in settings.items():
        written = said.get(claude.AGENT.memory_setting)
        if not isinstance(written, str) or "\0" in written or not os.path.isabs(written := os.path.expanduser(written)):
            continue
        checkout = project if paths.within(path, project) else paths.parent(paths.parent(path))
        is_users_own = path in (files[0], files[-1]) or _is_kept_out_of_git(host, checkout, path)
        if is_users_own or paths.within(resolved(written), resolved(project)):
            return AutoMemory(as_on_disk(absolute(written)), project, is_enabled, refused)
        refused = refused or path
    name = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    name = name or project_slug(main_checkout(host, project))
    # The slug has the letter case in which the project was first opened, such as `c--work` from VS Code.
    memory = as_on_disk(paths.join(claude_folder(), "projects", name, "memory"), below=claude_folder())
    return AutoMemory(memory, project, is_enabled, refused)


def _is_enabled(settings: list[dict[str, Any]]) -> bool:
    """The variable decides either way, and the `env` table of a settings file wins over the environment."""
    values = (*(nested(said, "env", _SWITCH) for said in settings), os.environ.get(_SWITCH))
    value = next((str(value).strip().lower() for value in values if value is not None), "")
    if value in _YES or value in _NO:
        return value in _NO
    switches = (said["autoMemoryEnabled"] for said in settings if "autoMemoryEnabled" in said)
    return next(switches, True) is not False


def project_of_memory(folder: str) -> str | None:
    """The project whose auto-memory `folder` is, by the slug in its path. None if there is no such project here."""
    if not is_in_claude_projects(folder):
        return None
    slug = paths.name(paths.parent(folder))
    top = f"{slug[0].upper()}:/" if slug[1:3] == "--" and os.sep != "/" else "/"
    return next(_folders_with_slug(top, os.path.normcase(slug)), None)


def project_now_or_once(folder: str, known: Iterable[str]) -> str:
    """Like `project_of_memory`, but a project that is gone may be among the `known` ones, or in a transcript."""
    from memls.agents.claude_transcript import ClaudeTranscript

    slug, gone = paths.name(paths.parent(folder)), ""
    transcripts = glob.iglob(os.path.join(glob.escape(paths.parent(folder)), "*.jsonl"))
    starts = filter(None, (ClaudeTranscript(file).folder for file in islice(transcripts, _MOST_TRANSCRIPTS)))
    places = (above for start in starts if os.path.isabs(start) for above in paths.ancestors(absolute(start)))
    alike = (path for path in known if len(path) == len(slug) or len(slug) > _LONGEST_SLUG or not path.isascii())
    for project in chain(alike, places):
        if os.path.normcase(project_slug(project)) == os.path.normcase(slug):
            if os.path.isdir(project):
                return as_on_disk(project)
            gone = project
    return project_of_memory(folder) or gone


def is_in_claude_projects(folder: str) -> bool:
    """Whether `folder` is where Claude Code keeps the memory of some project by default."""
    return paths.name(folder) == "memory" and paths.parent(paths.parent(folder)) == f"{claude_folder()}/projects"


def _folders_with_slug(folder: str, slug: str) -> Iterator[str]:
    """A slug cannot be read backwards, since a dash stands for any mark. So the disk is searched along it."""
    own = os.path.normcase(project_slug(folder))
    if own == slug:
        yield folder
    elif slug[:_LONGEST_SLUG].startswith(own[:_LONGEST_SLUG]):
        with suppress(OSError), os.scandir(folder) as children:
            below = sorted(child.name for child in children if child.is_dir(follow_symlinks=False))
            for name in below:
                yield from _folders_with_slug(paths.join(folder, name), slug)


def _is_kept_out_of_git(host: Host, project: str, path: str) -> bool:
    """Whether `path` is a `settings.local.json` that cannot have come with a clone, and so is the user's own."""
    if paths.name(path) != "settings.local.json" or ".git" not in host.listing(project):
        return False
    is_plain_file = resolved(path) == paths.join(resolved(project), paths.relative(path, project))
    in_own_repository = repository_of(host, paths.parent(path)) == project
    is_local = is_plain_file and in_own_repository and not host.is_tracked(project, path)
    return is_local and bool(host.ignored(project, [path]))


def main_checkout(host: Host, project: str) -> str:
    """The repository's first checkout, whose memory all of its worktrees share."""
    link = re.fullmatch(r"gitdir: (.*?)\s*", host.head(paths.join(project, ".git")))
    own = resolved(os.path.join(project, link[1])) if link and "\0" not in link[1] else ""
    # An unpacked archive can hold any `.git` file, so the repository must name this worktree too.
    named = host.head(paths.join(own, "gitdir")).strip() if own else ""
    if not named or resolved(os.path.join(own, named)) != resolved(paths.join(project, ".git")):
        return resolved(project)
    common = paths.parent(paths.parent(own))
    return paths.parent(common) if paths.name(common) == ".git" else common


def is_slug(name: str) -> bool:
    return name.startswith("-") or name[1:3] == "--"


def project_slug(project: str) -> str:
    """Claude Code's name for a project. It works on UTF-16 units, as JavaScript does."""
    encoded = paths.nfc(project).replace("/", os.sep).encode("utf-16-le", "surrogatepass")
    units = memoryview(encoded).cast("H")
    slug = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(slug) <= _LONGEST_SLUG:
        return slug
    number = 0
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:_LONGEST_SLUG]}-{digits or 0}"

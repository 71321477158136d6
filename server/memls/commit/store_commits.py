"""A store and git: commits around an operation in its own repository, and warnings about its history."""

import os
from contextlib import suppress

from memls.model.entry import digest
from memls.model.host import files_under
from memls.model.plan import Plan
from memls.safety.secrets import find_secrets, mask_secrets
from memls.store.repository import is_ignored
from memls.store.store import Store
from memls.system.folders import state_folder
from memls.system.git.commands import commit_obstacle, git, output, status, tracks
from memls.system.git.failures import GitFailure
from memls.text import paths
from memls.text.prose import list_first_few

_ATTACHMENTS = ("license", "txt", "png", "jpg", "jpeg", "gif", "svg", "webp", "pdf", "csv", "canvas")


def is_own_repository(store: Store) -> bool:
    """Whether the store's root is that of its repository, and the repository holds little else."""
    if store.repository != store.root:
        return False
    root, layout = store.root, store.layout
    top = {paths.join(root, name): kind for name, kind in store.host.listing(root).items() if name[0] != "."}
    folders = [path for path, kind in top.items() if kind != "file"]
    if not all(map(store.owns, folders)):
        return False
    # A flat store does not read its folders, which may be full of code.
    below = (path for folder in folders for path in files_under(store.host, folder, store.nested))
    files = {*top, *below} - {*folders, layout.log}
    return all(_is_content(path) or (layout.sources and paths.within(path, layout.sources)) for path in files)


def _is_content(path: str) -> bool:
    return paths.is_markdown(path) or paths.name(path).rpartition(".")[2].lower() in _ATTACHMENTS


def commit_store(store: Store, message: str, touched: list[str]) -> list[str]:
    """Commit the changed files among `touched`. Returns notes on what was left out, and why."""
    root = store.root
    if obstacle := commit_obstacle(root):
        return [f"The files are written, but nothing was committed, because {obstacle}."]
    try:
        states = _changed_files(store, set(touched))
    except GitFailure as failure:
        return [f"The files are written, but nothing was committed, because {failure}"]
    # Committing a file would replace the version of it that the user has staged.
    staged = [name for name, state in states.items() if state not in " ?"]
    withheld = [name for name in states if _holds_secret(paths.join(root, name))]
    notes = [f"Not committed, because of a secret: {list_first_few(withheld)}."] if withheld else []
    notes += [f"Not committed, because you have staged changes there: {list_first_few(staged)}."] if staged else []
    names = [name for name in states if name not in (*withheld, *staged)]
    return notes + (_commit_files(root, names, message) if names else [])


def _changed_files(store: Store, touched: set[str]) -> dict[str, str]:
    """The changed files among `touched`, relative to the store's root, each with git's letter for its staged state."""
    root = store.root
    return {
        line[3:]: line[0]
        for line in status(root, "--untracked-files=all", "--no-renames")
        if store.owns(paths.join(root, line[3:]).removesuffix("/.gitkeep")) and paths.join(root, line[3:]) in touched
    }


def _commit_files(root: str, names: list[str], message: str) -> list[str]:
    """Commit exactly these files. Returns a note if git fails."""
    is_known = bool(output(root, "var", "GIT_COMMITTER_IDENT"))
    identity = () if is_known else ("-c", "user.name=memls", "-c", "user.email=memls@localhost")
    listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
    if present := [name for name in names if os.path.lexists(paths.join(root, name))]:
        git(root, "add", *listed, given="\0".join(present))
    command = ("commit", "--quiet", "--only", "-m", f"memls: {mask_secrets(message)}")
    done = git(root, *identity, *command, *listed, given="\0".join(names))
    if done and not done.returncode:
        return []
    reason = done.stderr.strip().rpartition("\n")[2] if done else "git did not answer"
    return [f"The files are written, but git did not commit them ({reason})."]


def _holds_secret(path: str) -> bool:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return bool(find_secrets(file.read()))
    except OSError:
        return False


def history_warning(store: Store, plan: Plan) -> list[str]:
    """A warning if git keeps a copy of the text that the Plan erases."""
    if store.repository is None:
        return []
    for path in plan.paths:
        is_held = output(store.repository, "rev-list", "--all", "-1", "--", path) or tracks(store.repository, path)
        if store.layout.role(path) != "log" and is_held:
            return ["git history keeps a copy of the erased text. Rewrite it (git filter-repo) if that matters."]
    return []


def commit_sample(folder: str, message: str) -> bool:
    """Commit all of `folder` to a repository of its own, whatever the user's git settings. Returns whether it could."""
    identity = ("-c", "user.name=memls demo", "-c", "user.email=demo@example.invalid")
    # Unless it is told the place, git would take the folder for a part of any repository around it.
    start = ("--git-dir=.git", "--work-tree=.", "init", "--quiet")
    steps = (start, ("add", "--all", "--force"), (*identity, "commit", "--no-gpg-sign", "-m", message))
    return all((answer := git(folder, *step)) and not answer.returncode for step in steps)


def first_warning(store: Store) -> list[str]:
    """The warning, given once, that a store has no history but the journal."""
    if store.repository and not is_ignored(store, store.front_page):
        return []
    marker = paths.join(state_folder(), "warned", digest(store.root)[:16])
    if os.path.exists(marker):
        return []
    with suppress(OSError):
        os.makedirs(paths.parent(marker), exist_ok=True)
        open(marker, "w").close()
    return ["This store is not under version control, so only memls can bring back its earlier text. See `git init`."]

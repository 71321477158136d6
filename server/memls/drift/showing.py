"""The change that left a claim behind, for a person to read."""

from collections.abc import Iterator
from typing import NamedTuple

from memls.model.history import History, Loss
from memls.system.git.commands import output
from memls.system.git.commits import listed_commits, uncommitted
from memls.text import paths

_MOST_FILES = 20


class ChangedFile(NamedTuple):
    old_path: str
    path: str
    before: str
    after: str


def commit_message(history: History, commit: str) -> str:
    return output(history.repository, "cat-file", "commit", commit).partition("\n\n")[2].strip()


def changed_files(history: History, loss: Loss) -> Iterator[ChangedFile]:
    """The file that held what was lost or the first of a folder's files, and the file to which it went."""
    if loss.commit:
        (commit,) = listed_commits(history.repository, "--max-count=1", loss.commit)
        parent, changed = commit.parent, [change.path for change in commit.changes]
    else:
        parent, changed = history.head, [file.path for file in uncommitted(history.repository, finds_renames=False)]
    home, shown = loss.place.rpartition(":")[0], set()
    for path in [*[path for path in changed if paths.within(path, loss.old_path)][:_MOST_FILES], home]:
        if path in changed and path not in shown:
            moved = history.lost_path(path)
            is_moved = moved and moved.old_path == path and moved.commit == loss.commit and moved.new in changed
            shown.add(new := moved.new if moved and is_moved else path)
            yield ChangedFile(path, new, history.text(path, parent) if parent else "", history.text(new, loss.commit))

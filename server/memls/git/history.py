"""Reading how a repository's files changed, commit by commit and since the last one.

Only first parents are followed, so that a merged branch counts as one change, made on the day of the merge.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memls.git.commands import git, output, output_bytes

_ORDINARY_FILE = "100"
_BYTES_PER_READ = 32 * 1024 * 1024


class Change(NamedTuple):
    """One file's blob before and after. An empty id means that there was no file."""

    path: str
    old: str
    new: str


class Commit(NamedTuple):
    id: str
    day: str
    changes: list[Change]


class Difference(NamedTuple):
    """A file of the work tree that is not as a commit has it."""

    path: str
    is_in_commit: bool
    renamed_to: str = ""


def head_of(repository: str, revision: str = "HEAD") -> tuple[str, bool]:
    """The id of a commit, which is empty if there is none, and whether the clone is shallow."""
    command = ("rev-parse", "--is-shallow-repository", "--verify", "--quiet", "--end-of-options")
    answer = output(repository, *command, revision + "^{commit}")
    shallow, _, commit = answer.strip().partition("\n")
    return commit, shallow == "true"


def first_parents(repository: str, head: str, most: int) -> list[str]:
    """The ids of `head` and the commits before it, the newest first."""
    return output(repository, "rev-list", "--first-parent", f"--max-count={most}", head, "--").split()


def files_at(repository: str, commit: str) -> list[Change]:
    """Every file of a commit, as if that commit had added it."""
    rows = (row.partition("\t") for row in output(repository, "ls-tree", "-r", "-z", commit).split("\0") if row)
    return [Change(path, "", about.split()[2]) for about, _, path in rows if about.startswith(_ORDINARY_FILE)]


def commits_between(repository: str, older: str, newer: str) -> list[Commit] | None:
    """The commits after `older`, up to `newer`, the oldest first. None if git cannot list them."""
    log = ("log", "--first-parent", "-m", "--reverse", "--raw", "--no-abbrev", "--no-renames", "-z", "--format=%H %cs")
    answer = git(repository, *log, f"{older}..{newer}", "--")
    if answer is None or answer.returncode:
        return None
    commits: list[Commit] = []
    fields = iter(answer.stdout.split("\0"))
    for field in (field.strip() for field in fields):
        if field.startswith(":"):
            old_mode, new_mode, old, new, _ = field[1:].split()
            old, new = (old * old_mode.startswith(_ORDINARY_FILE), new * new_mode.startswith(_ORDINARY_FILE))
            commits[-1].changes.append(Change(next(fields), old, new))
        elif field:
            commit, _, day = field.partition(" ")
            commits.append(Commit(commit, day, []))
    return commits


def renames_in(repository: str, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The new path of each file that git sees as renamed, by commit and old path. `pairs` are commits and parents."""
    renames: dict[tuple[str, str], str] = {}
    command = ("diff-tree", "--stdin", "--always", "-r", "-z", "-M", "-l0", "--diff-filter=R", "--name-status")
    while pairs:
        answer = git(repository, *command, given="".join(f"{commit} {parent}\n" for commit, parent in pairs))
        fields, done = iter(answer.stdout.split("\0")[:-1] if answer else ()), 0
        for field in fields:
            if field.startswith("R"):
                old = next(fields, "")
                renames[pairs[done - 1][0], old] = next(fields, "")
            else:
                done += 1
        # git stops at a commit whose blobs a partial clone lacks, so the rest are asked for again.
        pairs = pairs[done + 1 :] if answer else ()
    return renames


def uncommitted(repository: str) -> list[Difference]:
    """The files that differ from the last commit, and the new files that git does not ignore."""
    found: list[Difference] = []
    rows = iter(output(repository, "status", "--porcelain", "-z", "--untracked-files=all", "--renames").split("\0"))
    for row in filter(None, rows):
        status, path = row[:2], row[3:]
        if "R" in status:
            found.append(Difference(next(rows), True, path))
        found.append(Difference(path, status == "AA" or not set(status) & set("?AR")))
    return found


def read_blobs(repository: str, names: Iterable[str], most_bytes: int) -> Iterator[tuple[str, bytes]]:
    """Each of these blobs that is at hand and no larger than `most_bytes`, in order. A name may be `REVISION:PATH`."""
    batch, total = list[tuple[str, int]](), 0
    for name, size in blob_sizes(repository, names):
        if size <= most_bytes:
            batch.append((name, size))
            total += size
        if total >= _BYTES_PER_READ:
            yield from _read_batch(repository, batch)
            batch, total = [], 0
    yield from _read_batch(repository, batch)


def changed_since(repository: str, commit: str) -> list[Difference]:
    """Each file that differs between a commit and the work tree."""
    listed = output(repository, "diff", "--name-status", "-z", "-M", "--no-ext-diff", commit, "--")
    found, fields = list[Difference](), iter(listed.split("\0")[:-1])
    for status in fields:
        path = next(fields)
        if status.startswith("R"):
            found += [Difference(path, True, renamed := next(fields)), Difference(renamed, False)]
        else:
            found.append(Difference(path, status != "A"))
    untracked = output(repository, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
    return [*(Difference(path, False) for path in untracked), *found]


def words_in_use(repository: str, words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each file of the work tree that holds one of these words, with that word."""
    command = ("grep", "--untracked", "-I", "-z", "-o", "-w", "-F", "--no-line-number", "--no-column")
    found = output(repository, *command, "--no-color", "-f", "-", given="\n".join(words))
    return ((path, word) for path, _, word in (line.partition("\0") for line in found.split("\n")))


def blob_sizes(repository: str, wanted: Iterable[str]) -> Iterator[tuple[str, int]]:
    """The size of each of these blobs that is at hand."""
    names = [name for name in wanted if "\n" not in name]
    while names:
        answer = git(repository, "cat-file", "--batch-check=%(objecttype) %(objectsize)", given="\n".join(names) + "\n")
        lines = answer.stdout.split("\n")[:-1] if answer else []
        for name, line in zip(names, lines, strict=False):
            if line.startswith("blob ") and line[5:].isdigit():
                yield name, int(line[5:])
        # Some versions of git stop at a blob that a partial clone lacks.
        names = names[len(lines) + 1 :] if answer else []


def _read_batch(repository: str, batch: list[tuple[str, int]]) -> Iterator[tuple[str, bytes]]:
    given = "".join(name + "\n" for name, _ in batch)
    data, start = output_bytes(repository, "cat-file", "--batch=", given=given) if batch else b"", 1
    for name, size in batch if data else ():
        yield name, data[start : start + size]
        start += size + 2

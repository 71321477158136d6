"""Reading how a repository's files changed, commit by commit and since the last one.

Only first parents are followed, so that a merged branch counts as one change, made on the day of the merge.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from memls.system.git.blob_reader import read_few
from memls.system.git.commands import output, required, required_bytes, status
from memls.system.git.failures import FETCH_ALL, GitFailure

_ORDINARY_FILE = "100"
_BYTES_PER_READ = 32 * 1024 * 1024
_MOST_PATHS = 100
_FEW_BLOBS = 32


class Change(NamedTuple):
    """One file's blob before and after. An empty id means that there was no file."""

    path: str
    old: str
    new: str


class Commit(NamedTuple):
    id: str
    day: str
    changes: list[Change]
    parent: str = ""


class Difference(NamedTuple):
    """A file of the work tree that is not as a commit has it."""

    path: str
    is_in_commit: bool
    renamed_to: str = ""
    is_tracked: bool = True


def head_of(repository: str, revision: str = "HEAD") -> tuple[str, bool]:
    """The id of a commit, which is empty if there is none, and whether the clone is shallow."""
    command = ("rev-parse", "--is-shallow-repository", "--verify", "--quiet", "--end-of-options")
    # A HEAD whose commit is damaged must not look like one that has none.
    answer = required(repository, *command, revision if revision == "HEAD" else revision + "^{commit}")
    shallow, _, commit = answer.strip().partition("\n")
    return commit, shallow == "true"


def first_commit(repository: str) -> tuple[str, bool]:
    """Like `head_of`, for the commit with which its history begins."""
    head, is_shallow = head_of(repository)
    roots = required(repository, "rev-list", "--first-parent", "--max-parents=0", head, "--") if head else ""
    return roots.strip(), is_shallow


def holdings(repository: str) -> str:
    """A string that changes whenever the repository gets more objects."""
    return required(repository, "count-objects", "-v")


def missing_objects(repository: str, head: str, most: int) -> set[str]:
    """What the repository lacks of `head` and the commits before it, as a partial clone does."""
    command = ("rev-list", "--objects", "--quiet", "--missing=print", "--first-parent", f"--max-count={most}")
    return {row[1:] for row in required(repository, *command, head, "--").split("\n") if row.startswith("?")}


def first_parents(repository: str, head: str, most: int) -> dict[str, str]:
    """The ids of `head` and the commits before it, the newest first, each with its top tree."""
    listed = required(repository, "rev-list", "--first-parent", f"--max-count={most}", "--format=%T", head, "--")
    return dict(zip(listed.split()[1::3], listed.split()[2::3], strict=True))


def files_at(repository: str, commit: str) -> list[Change]:
    """Every file of a commit, as if that commit had added it."""
    rows = (row.partition("\t") for row in required(repository, "ls-tree", "-r", "-z", commit).split("\0") if row)
    return [Change(path, "", about.split()[2]) for about, _, path in rows if about.startswith(_ORDINARY_FILE)]


def listed_commits(repository: str, *wanted: str) -> list[Commit]:
    """The commits that `rev-list` gives for `wanted`, along first parents."""
    flags = ("--parents", "--format=%cs", "--first-parent")
    rows = required(repository, "rev-list", *flags, *wanted, "--").split("\n")
    families = [row.split()[1:3] for row in rows[:-1:2]]
    commits = {
        family[0]: Commit(family[0], day, [], *family[1:2]) for family, day in zip(families, rows[1::2], strict=True)
    }
    given = "".join(" ".join(family) + "\n" for family in families)
    fields = iter(required(repository, "diff-tree", "--stdin", "--root", "-r", "-z", given=given).split("\0")[:-1])
    changes: list[Change] = []
    for field in fields:
        if field.startswith(":"):
            old_mode, new_mode, old, new, _ = field[1:].split()
            changes.append(Change(next(fields), _blob(old_mode, old), _blob(new_mode, new)))
        else:
            changes = commits[field].changes
    return list(commits.values())


def days_of_last_changes(repository: str, folder: str) -> dict[str, date]:
    """The day of the last commit to each file in `folder`, but for those that have changed since."""
    rows = required(
        repository, "rev-list", "--ignore-missing", "--max-count=5000", "--format=%cs", "HEAD", "--", folder
    )
    commits = dict(zip(rows.split()[1::3], rows.split()[2::3], strict=True))
    given, days, day = "".join(f"{commit}\n" for commit in commits), dict[str, date](), ""
    command = ("diff-tree", "--stdin", "--root", "-r", "-z", "--name-only", "--", folder)
    for field in required(repository, *command, given=given).split("\0")[:-1]:
        if field in commits:
            day = commits[field]
        else:
            with suppress(ValueError):
                days.setdefault(field, date.fromisoformat(day))
    changed = {file.path for file in uncommitted(repository, finds_renames=False)}
    return {path: day for path, day in days.items() if path not in changed}


def _blob(mode: str, name: str) -> str:
    return name if mode.startswith(_ORDINARY_FILE) else ""


def renames_in(repository: str, parent: str, commit: str, least_percent: int) -> dict[str, str]:
    """The new path of each file that git sees as renamed in a commit, by its old path."""
    command = ("diff-tree", "-r", "-z", f"-M{least_percent}%", "-l0", "--diff-filter=R", "--name-status")
    fields = required(repository, *command, parent, commit, "--").split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def uncommitted(repository: str, *, finds_renames: bool) -> list[Difference]:
    """The files that differ from the last commit, and the new files that git does not ignore."""
    found: list[Difference] = []
    rows = iter(status(repository, "--untracked-files=all", "--renames" if finds_renames else "--no-renames"))
    for row in rows:
        letters, path = row[:2], row[3:]
        if letters == "??":
            found.append(Difference(path, is_in_commit=False, is_tracked=False))
            continue
        if "R" in letters:
            found.append(Difference(next(rows), is_in_commit=True, renamed_to=path))
        found.append(Difference(path, letters == "AA" or not set(letters) & set("AR")))
    return found


def read_blobs(
    repository: str, names: Iterable[str], most_bytes: int, may_lack: bool = False
) -> Iterator[tuple[str, bytes]]:
    """Each of these blobs that is no larger than `most_bytes`, in order. A name may be `REVISION:PATH`."""
    names = [name for name in names if "\n" not in name]
    few = read_few(repository, names, most_bytes) if 0 < len(names) <= _FEW_BLOBS else None
    if few is not None and (may_lack or all(content is not None for _, content in few)):
        yield from ((name, content) for name, content in few if content is not None)
        return
    batch, total = list[tuple[str, int]](), 0
    for name, size in _blob_sizes(repository, names, may_lack):
        if size <= most_bytes:
            batch.append((name, size))
            total += size
        if total >= _BYTES_PER_READ:
            yield from _read_batch(repository, batch)
            batch, total = [], 0
    yield from _read_batch(repository, batch)


def changed_since(repository: str, commit: str) -> list[Difference]:
    """Each file that differs between a commit and the work tree."""
    flags = ("--name-status", "-z", "-M", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules=all")
    listed = required(repository, "diff", *flags, commit, "--")
    found, fields = list[Difference](), iter(listed.split("\0")[:-1])
    for letter in fields:
        path = next(fields)
        if letter.startswith("R"):
            renamed = next(fields)
            found += [Difference(path, is_in_commit=True, renamed_to=renamed), Difference(renamed, is_in_commit=False)]
        else:
            found.append(Difference(path, letter != "A"))
    untracked = required(repository, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
    return [*(Difference(path, is_in_commit=False) for path in untracked), *found]


def words_in_use(repository: str, words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each file of the work tree that holds one of these words, with that word."""
    command = ("grep", "--untracked", "-I", "-z", "-o", "-w", "-F", "--no-line-number", "--no-column")
    found = output(repository, *command, "--no-color", "-f", "-", given="\n".join(words))
    return ((path, word) for path, _, word in (line.partition("\0") for line in found.split("\n")))


def files_holding(repository: str, words: str, commit: str = "") -> list[str]:
    """The files of a commit, or of the work tree, that hold these whole words. A wiki's many pages are not searched."""
    command = ("grep", "-I", "-z", "-l", "-w", "-F", "--no-color", "-f", "-", commit or "--untracked", "--")
    found = output(repository, "--no-literal-pathspecs", *command, ":(exclude)*.md", given=words).split("\0")[:-1]
    return [path.removeprefix(f"{commit}:") for path in found] if commit else found


def has_any(repository: str, commit: str, wanted: Sequence[str]) -> bool:
    """Whether a commit has one of these files or folders."""
    return bool(wanted and output(repository, "ls-tree", commit, "--", *wanted[:_MOST_PATHS]))


def _blob_sizes(repository: str, names: list[str], may_lack: bool) -> Iterator[tuple[str, int]]:
    given = "".join(name + "\n" for name in names)
    ask = output if may_lack else required
    command = ("cat-file", "--buffer", "--batch-check=%(objecttype) %(objectsize)")
    rows = ask(repository, *command, given=given) if names else ""
    for name, row in zip(names, rows.split("\n"), strict=False):
        if row.endswith(" missing") and not may_lack:
            raise GitFailure(repository, f"it lacks the object {name!r}", FETCH_ALL)
        if row.startswith("blob "):
            yield name, int(row[5:])


def _read_batch(repository: str, batch: list[tuple[str, int]]) -> Iterator[tuple[str, bytes]]:
    given = "".join(name + "\n" for name, _ in batch)
    if not batch or not (data := required_bytes(repository, "cat-file", "--buffer", "--batch=", given=given)):
        return
    start = 1
    for name, size in batch:
        yield name, data[start : start + size]
        start += size + 2

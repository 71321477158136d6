"""A repository's History. The ledger of its commits is cached, so that each commit is read once."""

import os
from datetime import date
from functools import cached_property

from memls.cache.location import code_version, store_cache
from memls.cache.sealed import read_sealed, write_sealed
from memls.files.host import is_recent, signature
from memls.git.commands import ignored
from memls.git.history import (
    Change,
    Commit,
    Difference,
    blob_sizes,
    commits_between,
    files_at,
    first_parents,
    head_of,
    renames_in,
    uncommitted,
)
from memls.git.ledger import Ledger, word_key
from memls.model.entry import digest
from memls.model.history import CitedKind, Loss
from memls.syntax.code import MAX_CODE_BYTES, is_code
from memls.text import paths

MOST_COMMITS = 5000
_MOST_UNCOMMITTED = 5000
"""With more changed files than this, only the commits count."""


class GitHistory:
    """The history as it is when it is first asked. With a `revision`, it ends there and has no uncommitted changes."""

    def __init__(self, repository: str, uses_cache: bool = True, revision: str = "") -> None:
        self.repository = repository
        self._uses_cache = uses_cache
        self._revision = revision

    @cached_property
    def state(self) -> str:
        # An edit to a note changes no answer.
        counted = (each for each in self._uncommitted if is_code(each.path) or each.path.endswith(".gitignore"))
        signatures = [signature(paths.join(self.repository, each.path)) for each in counted]
        if any(known and is_recent(known) for known in signatures):
            return ""
        comings = [each for each in self._uncommitted if each.is_in_commit != self._is_on_disk(each.path)]
        return digest(repr((self._head, signatures, comings)))

    @property
    def gap(self) -> str:
        commit, is_shallow = self._head
        return "is a shallow clone" if is_shallow else "" if commit else "has no commits"

    def load(self) -> None:
        _ = self.state, self._lost_by_name, self._present_by_name

    def loss_of(self, kind: CitedKind, cited: str) -> Loss | None:
        if kind == "file":
            return self._loss_of_file(cited)
        number = self._ledger.lost_words.get(word_key(cited.encode(errors="replace")))
        return None if number is None else self._loss(number)

    def has_file(self, cited: str) -> bool:
        return any(_ends_with(path, cited) for path in self._present_by_name.get(paths.name(cited), ()))

    def _loss_of_file(self, cited: str) -> Loss | None:
        lost = self._ledger.lost_files
        meant = [path for path in self._lost_by_name.get(paths.name(cited), ()) if _ends_with(path, cited)]
        if not meant or self.has_file(cited):
            return None
        old = cited if cited in meant else max(meant, key=lambda path: (lost[path][0], path))
        new = self._present_path(old)
        is_certain = old == cited or all(self._present_path(path) == new for path in meant)
        return self._loss(lost[old][0])._replace(old_path=old, new_path=new * is_certain)

    def _present_path(self, path: str) -> str:
        """Where a row of renames has taken a file. Empty if it ended in a deletion."""
        lost, last = self._ledger.lost_files, -1
        while path in lost and lost[path][0] > last:
            last, path = lost[path]
        return path if path in self._ledger.files else ""

    def _loss(self, number: int) -> Loss:
        commit, day = self._ledger.commits[number]
        return Loss(commit[:7], day)

    @cached_property
    def _present_by_name(self) -> dict[str, list[str]]:
        """A file that git now ignores counts as present, since it may be there on the author's machine."""
        lost = [paths.join(self.repository, path) for path in self._ledger.lost_files]
        unknown = (paths.relative(path, self.repository) for path in ignored(self.repository, lost)) if lost else ()
        return _by_name([*self._ledger.files, *unknown])

    @cached_property
    def _lost_by_name(self) -> dict[str, list[str]]:
        return _by_name(list(self._ledger.lost_files))

    @cached_property
    def _head(self) -> tuple[str, bool]:
        return head_of(self.repository, self._revision or "HEAD")

    @cached_property
    def _uncommitted(self) -> list[Difference]:
        found = [] if self._revision else uncommitted(self.repository)
        if len(found) > _MOST_UNCOMMITTED:
            return []
        # A file that a partial clone could not check out was not deleted.
        absent = {f"HEAD:{each.path}" for each in found if each.is_in_commit and not self._is_on_disk(each.path)}
        absent -= {name for name, _ in blob_sizes(self.repository, list(absent))}
        return [each for each in found if f"HEAD:{each.path}" not in absent]

    def _is_on_disk(self, path: str) -> bool:
        return signature(paths.join(self.repository, path)) is not None

    @cached_property
    def _ledger(self) -> Ledger:
        ledger = self._committed_ledger()
        changes, contents = [], {}
        for path in dict.fromkeys(each.path for each in self._uncommitted):
            on_disk = f"disk:{path}" * self._is_on_disk(path)
            changes.append(Change(path, f"{self._head[0]}:{path}" * (path in ledger.files), on_disk))
            if on_disk and is_code(path) and self._head[0]:
                contents[on_disk] = _read_code(paths.join(self.repository, path))
        renames = {("", each.path): each.renamed_to for each in self._uncommitted}
        ledger.record(self.repository, [Commit("", date.today().isoformat(), changes)], renames, contents)
        return ledger

    def _committed_ledger(self) -> Ledger:
        head, is_shallow = self._head
        if not head:
            return Ledger()
        if not is_shallow and (cached := self._cached(head, "")):
            return cached
        line = first_parents(self.repository, head, MOST_COMMITS)
        # A shallow clone can be deepened, which changes what the same commit has before it.
        root = line[-1] * is_shallow if line else ""
        ledger = next(filter(None, (self._cached(commit, root) for commit in line)), None) or Ledger()
        start = ledger.commits[-1][0] if ledger.commits else line[-1] if line else head
        commits = commits_between(self.repository, start, head)
        if commits is None:
            return Ledger()
        parents = [start, *(commit.id for commit in commits)]
        pairs = [(each.id, parent) for each, parent in zip(commits, parents, strict=False) if _may_rename(each)]
        first = [] if ledger.commits else [Commit(start, "", files_at(self.repository, start))]
        ledger.record(self.repository, [*first, *commits], renames_in(self.repository, pairs))
        if self._uses_cache and (first or commits):
            write_sealed(self._file(head, root), ledger.dump())
        return ledger

    def _cached(self, commit: str, root: str) -> Ledger | None:
        data = read_sealed(self._file(commit, root)) if self._uses_cache else None
        return Ledger.load(data) if data else None

    def _file(self, commit: str, root: str) -> str:
        return f"{self._cache_folder}/ledger-{commit[:16]}-{digest(root + code_version())[:8]}"

    @cached_property
    def _cache_folder(self) -> str:
        return store_cache(self.repository)


def _may_rename(commit: Commit) -> bool:
    return any(not change.old for change in commit.changes) and any(not change.new for change in commit.changes)


def _read_code(path: str) -> bytes | None:
    try:
        if os.path.isfile(path) and not os.path.islink(path) and os.path.getsize(path) <= MAX_CODE_BYTES:
            with open(path, "rb") as file:
                return file.read()
    except OSError:
        pass
    return None


def _ends_with(path: str, cited: str) -> bool:
    return path == cited or path.endswith("/" + cited)


def _by_name(files: list[str]) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for path in files:
        table.setdefault(path.rpartition("/")[2], []).append(path)
    return table

"""Reading a repository into its Ledger. The part for its commits is cached, so that each commit is read once."""

import os
from contextlib import suppress
from datetime import date
from functools import cached_property

from memls.drift.code_names import MAX_CODE_BYTES, text_of
from memls.drift.ledger import ON_DISK, Ledger
from memls.model.entry import digest
from memls.record.ages import dates_mark
from memls.system.cache_files import read_checksummed, write_checksummed
from memls.system.cache_location import code_version, store_cache
from memls.system.folders import is_recent, resolved, signature
from memls.system.git.commits import (
    Change,
    Commit,
    Difference,
    files_at,
    first_parents,
    head_of,
    holdings,
    listed_commits,
    missing_objects,
    uncommitted,
)
from memls.system.git.failures import GitFailure, has_failed
from memls.text import paths

MOST_COMMITS = 5000


class RecordedRepository:
    """A repository as it is when it is first asked. With a `revision`, it ends there and has no uncommitted changes."""

    def __init__(self, repository: str, uses_cache: bool = True, revision: str = "") -> None:
        self.repository = repository
        self._uses_cache = uses_cache
        self._revision = revision
        self._is_unread = False

    @property
    def head(self) -> str:
        return self._head[0]

    @property
    def state(self) -> str:
        state = self.state_in_git
        return "" if has_failed(self.repository) or not state else f"{state} {self._dates_mark}"

    @cached_property
    def _dates_mark(self) -> int:
        return dates_mark()

    @cached_property
    def state_in_git(self) -> str:
        # An edit to a note changes no answer.
        counted = (file for file in self._uncommitted if not paths.is_markdown(file.path))
        signatures = [signature(paths.join(self.repository, file.path)) for file in counted]
        if any(known and is_recent(known) for known in signatures):
            return ""
        # Git has just seen each untracked file, and there can be many thousands.
        added_or_deleted = [
            (file.path, file.is_in_commit, file.renamed_to)
            for file in self._uncommitted
            if not file.is_tracked or file.is_in_commit != self._is_on_disk(file.path)
        ]
        return digest(repr((self._head, self._holdings, signatures, added_or_deleted)))

    @property
    def gap(self) -> str:
        commit, is_shallow = self._head
        return "is a shallow clone" if is_shallow else "" if commit or self._is_unread else "has no commits"

    @property
    def lacks_blobs(self) -> bool:
        if self._uses_cache and "_ledger" not in vars(self):
            # A warm check needs no ledger, and the name of its file tells as much.
            return os.path.exists(self._file(self._head[0], self._holdings)) if self._holdings else False
        return bool(self._ledger.incomplete_commits)

    @cached_property
    def _head(self) -> tuple[str, bool]:
        try:
            return head_of(self.repository, self._revision or "HEAD")
        except GitFailure:
            self._is_unread = True
            return "", False

    @cached_property
    def _holdings(self) -> str:
        with suppress(GitFailure):
            return holdings(self.repository) if self._head[0] else ""
        return ""

    @cached_property
    def _uncommitted(self) -> list[Difference]:
        if self._revision or (not self._head[0] and self._is_unread):
            return []
        try:
            return self._changes_at_hand()
        except GitFailure:
            self._is_unread = True
            return []

    def _changes_at_hand(self) -> list[Difference]:
        """A file that a partial clone could not check out was not deleted."""
        head, changes = self._head[0], uncommitted(self.repository, finds_renames=False)
        if not head or all(self._is_on_disk(change.path) for change in changes if change.is_tracked):
            return changes
        if not (missing := missing_objects(self.repository, head, 1)):
            return uncommitted(self.repository, finds_renames=True)
        absent = {file.path for file in files_at(self.repository, head) if file.new in missing}
        return [change for change in changes if change.path not in absent]

    def _is_on_disk(self, path: str) -> bool:
        return os.path.lexists(paths.join(self.repository, path))

    @cached_property
    def _ledger(self) -> Ledger:
        """It is empty if git fails, since half a history would show losses that are none."""
        try:
            ledger = self._committed_ledger()
            self._record_uncommitted(ledger)
        except GitFailure:
            self._is_unread = True
        return Ledger() if self._is_unread else ledger

    def _record_uncommitted(self, ledger: Ledger) -> None:
        changes = []
        for path in dict.fromkeys(file.path for file in self._uncommitted):
            on_disk = ON_DISK + path if self._is_on_disk(path) else ""
            changes.append(Change(path, f"{self.head}:{path}" if path in ledger.files else "", on_disk))
        ledger.record([Commit("", date.today().isoformat(), changes)])

    def _committed_ledger(self) -> Ledger:
        head, is_shallow = self._head
        if not head:
            return Ledger()
        if not is_shallow and (cached := self._cached(head, "")):
            return cached
        line = list(trees := first_parents(self.repository, head, MOST_COMMITS))
        # A shallow clone can be deepened, which changes what the same commit has before it.
        root = line[-1] if is_shallow else ""
        ledger = next(filter(None, (self._cached(commit, root) for commit in line)), None) or Ledger()
        if ledger.commits and ledger.commits[-1][0] == head:
            return ledger
        unread = line.index(ledger.commits[-1][0]) + 1 if ledger.commits else MOST_COMMITS
        missing = missing_objects(self.repository, head, unread)
        # Without the old trees, only the last commit can be read.
        oldest = line[-1] if missing.isdisjoint(trees.values()) else head
        start = ledger.commits[-1][0] if ledger.commits else oldest
        commits = listed_commits(self.repository, "--reverse", f"{start}..{head}")
        first = [] if ledger.commits else [Commit(start, "", files_at(self.repository, start))]
        ledger.record([*first, *commits], missing)
        if oldest != line[-1]:
            ledger.incomplete_commits.add(head)
        if self._uses_cache:
            write_checksummed(
                self._file(head, root + (self._holdings if ledger.incomplete_commits else "")), ledger.dump()
            )
        return ledger

    def _cached(self, commit: str, root: str) -> Ledger | None:
        files = (
            self._file(commit, limits) for limits in dict.fromkeys((root, root + self._holdings)) if self._uses_cache
        )
        data = next(filter(None, map(read_checksummed, files)), None)
        return Ledger.load(data) if data else None

    def _file(self, commit: str, limits: str) -> str:
        """`limits` stands for what a shallow or a partial clone lacked, so that only such a clone finds the file."""
        return f"{self._cache_folder}/ledger-{commit[:16]}-{digest(limits + code_version())[:8]}"

    @cached_property
    def _cache_folder(self) -> str:
        return store_cache(self.repository)


def is_outside(relative: str) -> bool:
    return relative.startswith("../") or os.path.isabs(relative)


def code_text(repository: str, path: str) -> str:
    """What a file of the work tree says. It is empty if `read_code` gives nothing."""
    return text_of(read_code(repository, path) or b"").decode(errors="replace")


def read_code(repository: str, name: str) -> bytes | None:
    path = paths.join(resolved(repository), name)
    with suppress(OSError):
        if (
            not is_outside(name)
            and resolved(path) == path
            and os.path.isfile(path)
            and os.path.getsize(path) <= MAX_CODE_BYTES
        ):
            with open(path, "rb") as file:
                return file.read()
    return None

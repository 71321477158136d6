"""A repository's History. The ledger of its commits is cached, so that each commit is read once."""

import os
from bisect import bisect_left
from contextlib import suppress
from datetime import date
from functools import cache, cached_property, lru_cache, partial

from memls.drift.code_names import MAX_CODE_BYTES, is_code
from memls.drift.ledger import Ledger, word_key
from memls.drift.renames import is_sure_rename
from memls.model.entry import digest
from memls.model.history import CitedKind, FileChanges, Loss
from memls.system.cache_files import read_checksummed, write_checksummed
from memls.system.cache_location import code_version, store_cache
from memls.system.folders import is_recent, resolved, signature
from memls.system.git.commands import ignored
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
    renames_in,
    uncommitted,
)
from memls.system.git.failures import GitFailure, has_failed
from memls.system.git.line_ages import is_before, line_ages
from memls.text import paths

MOST_COMMITS = 5000


class GitHistory:
    """The history as it is when it is first asked. With a `revision`, it ends there and has no uncommitted changes."""

    def __init__(self, repository: str, uses_cache: bool = True, revision: str = "") -> None:
        self.repository = repository
        self._uses_cache = uses_cache
        self._revision = revision
        self._is_unread = False
        self._is_sure_rename = cache(partial(is_sure_rename, repository))
        self._is_before = cache(partial(is_before, repository))
        self._line_ages = lru_cache(maxsize=8)(partial(line_ages, repository))

    @property
    def state(self) -> str:
        state = self._state
        return "" if has_failed(self.repository) else state

    @cached_property
    def _state(self) -> str:
        # An edit to a note changes no answer.
        counted = (file for file in self._uncommitted if is_code(file.path) or file.path.endswith(".gitignore"))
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

    def load(self) -> None:
        _ = self.state, self._lost_by_name, self._present_by_name

    def loss_of(self, kind: CitedKind, cited: str) -> Loss | None:
        if kind == "file":
            return self._loss_of_file(cited)
        number = self._ledger.lost_words.get(word_key(cited.encode(errors="replace")))
        return None if number is None else self._loss(number)

    def has_file(self, cited: str) -> bool:
        return any(_ends_with(path, cited) for path in self._present_by_name.get(paths.name(cited), ()))

    def may_have_lost(self, path: str) -> bool:
        return path in self._ledger.lost_files or self._is_unread

    def renamed_since(self, old: str, note: str, text: str, offset: int) -> list[str]:
        renames, path = self._renames(old), paths.relative(resolved(note), resolved(self.repository))
        with suppress(GitFailure):
            if renames and all(commit for commit, _, _ in renames) and not self._is_doubtful(old):
                age_at = None if _is_outside(path) else self._line_ages(path, text)
                if age_at is None or self._is_before(age_at(offset), renames[0][0]):
                    return [new for _, _, new in renames]
        return []

    def changes_of(self, cited: str, note: str, written: date | None) -> FileChanges | None:
        commits_of, name = self._commits_of, paths.relative(note, self.repository)
        fitting = [path for path in self._changed_by_name.get(paths.name(cited), ()) if _ends_with(path, cited)]
        if cited not in fitting and len(fitting) != 1:
            return None
        if name not in commits_of:
            since = sum(commit.day > written.isoformat() for commit in self._all_commits) if written else 0
        else:
            since = 0 if any(change.path == name for change in self._uncommitted) else commits_of[name][0]
        path = cited if cited in fitting else fitting[0]
        return FileChanges(path, bisect_left(commits_of[path], since), len(commits_of[path]))

    @cached_property
    def _all_commits(self) -> list[Commit]:
        """The latest first. Unlike the ledger it follows all parents, since a merged branch is many changes."""
        with suppress(GitFailure):
            wanted = (f"--max-count={MOST_COMMITS}", "--date-order", "--ignore-missing", self._revision or "HEAD")
            return listed_commits(self.repository, *wanted, first_parents_only=False)
        return []

    @cached_property
    def _commits_of(self) -> dict[str, list[int]]:
        """For each file, the positions in `_all_commits` of those that changed it."""
        positions: dict[str, list[int]] = {}
        for position, commit in enumerate(self._all_commits):
            for change in commit.changes:
                positions.setdefault(change.path, []).append(position)
        return positions

    @cached_property
    def _changed_by_name(self) -> dict[str, list[str]]:
        return _by_name(list(self._commits_of))

    def _loss_of_file(self, cited: str) -> Loss | None:
        lost = self._ledger.lost_files
        meant = [path for path in self._lost_by_name.get(paths.name(cited), ()) if _ends_with(path, cited)]
        if not meant or self.has_file(cited):
            return None
        old = cited if cited in meant else max(meant, key=lambda path: (lost[path][0], path))
        loss, new = self._loss(lost[old][0])._replace(old_path=old), self._present_path(old)
        is_certain = old == cited or all(self._present_path(path) == new for path in meant)
        return loss._replace(new_path=new, is_doubtful=self._is_doubtful(old)) if new and is_certain else loss

    def _renames(self, path: str) -> list[tuple[str, str, str]]:
        """The commit and both paths of each rename that a file went through. Empty if they ended in a deletion."""
        ledger, last, renames = self._ledger, -1, []
        while path in ledger.lost_files and ledger.lost_files[path][0] > last:
            last, new = ledger.lost_files[path]
            renames.append((ledger.commits[last][0], path, new))
            path = new
        return renames if path in ledger.files else []

    def _present_path(self, path: str) -> str:
        return renames[-1][2] if (renames := self._renames(path)) else ""

    def _is_doubtful(self, path: str) -> bool:
        """Whether one of a file's renames may be none, or one of its paths has since belonged to another file."""
        ledger, renames = self._ledger, self._renames(path)
        is_taken_over = any(ledger.returned_files.get(new, -1) > ledger.lost_files[old][0] for _, old, new in renames)
        with suppress(GitFailure):
            are_sure = (
                self._is_sure_rename(commit, old, new, commit in ledger.incomplete_commits)
                for commit, old, new in renames
                if commit
            )
            return path in ledger.returned_files or is_taken_over or not all(are_sure)
        return True

    def _loss(self, number: int) -> Loss:
        commit, day = self._ledger.commits[number]
        return Loss(commit[:7], day)

    @cached_property
    def _present_by_name(self) -> dict[str, list[str]]:
        """A file that git now ignores counts as present, since it may be there on the author's machine."""
        lost = [paths.join(self.repository, path) for path in self._ledger.lost_files]
        unknown = ignored(self.repository, lost, by_user_too=False) if lost else ()
        return _by_name([*self._ledger.files, *(paths.relative(path, self.repository) for path in unknown)])

    @cached_property
    def _lost_by_name(self) -> dict[str, list[str]]:
        return _by_name(list(self._ledger.lost_files))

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
        head, changes, contents = self._head[0], [], {}
        for path in dict.fromkeys(file.path for file in self._uncommitted):
            on_disk = f"disk:{path}" if self._is_on_disk(path) else ""
            changes.append(Change(path, f"{head}:{path}" if path in ledger.files else "", on_disk))
            if on_disk:
                contents[on_disk] = partial(_read_code, self.repository, path) if head else _no_content
        renames = {("", file.path): file.renamed_to for file in self._uncommitted if file.renamed_to}
        ledger.record(self.repository, [Commit("", date.today().isoformat(), changes)], renames, contents)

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
        incomplete = {commit.id for commit in (*first, *commits) if _lacks_any(commit, missing)}
        ledger.incomplete_commits |= incomplete | ({head} if oldest != line[-1] else set())
        # Without a file's text, git can only see that it has moved unchanged.
        renames = renames_in(self.repository, (commit for commit in commits if commit.id not in incomplete))
        renames |= renames_in(self.repository, (commit for commit in commits if commit.id in incomplete), 100)
        ledger.record(self.repository, [*first, *commits], renames, dict.fromkeys(missing, _no_content))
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


def _lacks_any(commit: Commit, missing: set[str]) -> bool:
    return any(change.old in missing or change.new in missing for change in commit.changes)


def _is_outside(relative: str) -> bool:
    return relative.startswith("../") or os.path.isabs(relative)


def _no_content() -> bytes | None:
    return None


def _read_code(repository: str, name: str) -> bytes | None:
    path = paths.join(resolved(repository), name)
    with suppress(OSError):
        if (
            not _is_outside(name)
            and resolved(path) == path
            and os.path.isfile(path)
            and os.path.getsize(path) <= MAX_CODE_BYTES
        ):
            with open(path, "rb") as file:
                return file.read()
    return None


def _ends_with(path: str, cited: str) -> bool:
    return path == cited or path.endswith("/" + cited)


def _by_name(files: list[str]) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for path in files:
        table.setdefault(path.rpartition("/")[2], []).append(path)
    return table

"""A record of the names and files that a repository has, and of those that it has lost."""

import marshal
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple, Self, cast

from memls.drift.code_names import (
    MAX_CODE_BYTES,
    bare_code,
    is_code,
    own_names_in,
    text_of,
    word_parts,
    words_in,
)
from memls.system.git.commits import Change, Commit, read_blobs

_LENGTHS = range(3, 100)
_LONGEST_LINE = 200
"""A definition is looked for in this much of a line."""

Contents = Mapping[str, Callable[[], bytes | None]]
_Removal = tuple[int, str]
"""A commit and a file."""
_NEVER: _Removal = (-1, "")


def word_key(word: bytes) -> int:
    """The ledger is cached, and code can hold secrets, so it keeps a digest in place of each word."""
    return int.from_bytes(blake2b(word, digest_size=7).digest())


class _Version(NamedTuple):
    is_read: bool
    """False if there is no file, or if it is too large or not at hand."""
    text: bytes


class Ledger:
    def __init__(self) -> None:
        self.commits: list[tuple[str, str]] = []
        """The id and the day of each commit that was recorded. The other tables refer to a commit by its place here."""
        self.files: set[str] = set()
        self.lost_files: dict[str, tuple[int, str]] = {}
        """For each path that is gone, the commit that took it and the path to which it was renamed, if any."""
        self.returned_files: dict[str, int] = {}
        """For each path that was lost and then used again, the last commit that brought it back."""
        self.incomplete_commits: set[str] = set()
        """The commits for which the repository had no content for some change, as in a partial clone."""
        self.changes: dict[str, list[int]] = {}
        """For each path, the commits that added, changed or deleted it."""
        self.redefined: set[int] = set()
        """The names whose definitions were changed or removed. Any other may be a library's, and lives on unused."""
        self.lost_words: dict[int, tuple[int, str]] = {}
        """For each word that only comments hold now, the commit that took its last use, and from which file."""
        self._packed_counts = marshal.dumps({})
        """How often each word occurs. Few checks need that, and it is slow to unpack."""

    def counts(self) -> dict[int, int]:
        return cast(dict[int, int], marshal.loads(self._packed_counts))

    def dump(self) -> bytes:
        return marshal.dumps(vars(self))

    @classmethod
    def load(cls, dumped: bytes) -> Self:
        ledger = cls()
        vars(ledger).update(marshal.loads(dumped))
        return ledger

    def record(
        self,
        repository: str,
        commits: Sequence[Commit],
        renames: Mapping[tuple[str, str], str],
        contents: Contents,
    ) -> None:
        """Add the next commits. `contents` reads the blobs that git does not hold, by the names in their changes."""
        changes = [
            (number, change) for number, commit in enumerate(commits, len(self.commits)) for change in commit.changes
        ]
        self.commits += [(commit.id, commit.day) for commit in commits]
        for number, (path, old, new) in changes:
            self.changes.setdefault(path, []).append(number)
            if new:
                self.files.add(path)
                if self.lost_files.pop(path, None):
                    self.returned_files[path] = number
            elif old:
                self.files.discard(path)
                self.lost_files[path] = number, renames.get((self.commits[number][0], path), "")
        if in_code := [(number, change) for number, change in changes if is_code(change.path)]:
            self._record_words(in_code, _versions(repository, [change for _, change in in_code], contents))

    def _record_words(self, changes: list[tuple[int, Change]], versions: Iterator[tuple[_Version, _Version]]) -> None:
        tally = _Tally()
        for (number, change), (before, after) in zip(changes, versions, strict=True):
            removed, added = map(bare_code, changed_lines(before.text, after.text))
            tally.add(added)
            # A version that cannot be read may well have kept its words.
            if after.is_read or not change.new:
                tally.remove(removed, (number, change.path))
        counts = self.counts()
        self.redefined.update(map(word_key, tally.defined()))
        for word, (growth, last_removal) in tally.totals().items():
            key = word_key(word)
            if (count := counts.pop(key, 0) + growth) > 0:
                counts[key] = count
                self.lost_words.pop(key, None)
            elif last_removal != _NEVER:
                self.lost_words[key] = last_removal
        self._packed_counts = marshal.dumps(counts)


class _Tally:
    """The words on the lines that some changes added and removed."""

    def __init__(self) -> None:
        self._added = Counter[bytes]()
        self._removed = Counter[bytes]()
        self._last_removal: dict[bytes, _Removal] = {}
        self._removed_lines: set[bytes] = set()

    def add(self, lines: bytes) -> None:
        self._added.update(words_in(lines))

    def remove(self, lines: bytes, removal: _Removal) -> None:
        words = words_in(lines)
        self._removed.update(words)
        self._last_removal.update(dict.fromkeys(words, removal))
        self._removed_lines.update(line[:_LONGEST_LINE] for line in lines.split(b"\n"))

    def defined(self) -> set[bytes]:
        names = own_names_in(b"\n".join(self._removed_lines).decode(errors="replace"))
        return {name.encode() for name in names}

    def totals(self) -> dict[bytes, tuple[int, _Removal]]:
        """For each word, how much its count grew, and its last removal from a line."""
        totals: dict[bytes, tuple[int, _Removal]] = {}
        for whole in self._added.keys() | self._removed.keys():
            growth, last_removal = self._added[whole] - self._removed[whole], self._last_removal.get(whole, _NEVER)
            for word in word_parts(whole):
                if len(word) in _LENGTHS and not word[:1].isdigit():
                    so_far = totals.get(word, (0, _NEVER))
                    totals[word] = so_far[0] + growth, max(so_far[1], last_removal)
        return totals


def _versions(repository: str, changes: list[Change], contents: Contents) -> Iterator[tuple[_Version, _Version]]:
    """Each change's file before and after it. A version is read once, and kept until the file's next change."""
    wanted, seen = list[str](), set[str]()
    for path, old, new in changes:
        wanted += [blob for blob in ("" if path in seen else old, new) if blob and blob not in contents]
        seen.add(path)
    blobs = read_blobs(repository, wanted, MAX_CODE_BYTES)
    upcoming = next(blobs, None)

    def version(blob: str) -> _Version:
        nonlocal upcoming
        content = contents[blob]() if blob in contents else None
        if upcoming and upcoming[0] == blob:
            content, upcoming = upcoming[1], next(blobs, None)
        return _Version(content is not None, text_of(content or b""))

    changes_left = Counter(change.path for change in changes)
    latest: dict[str, _Version] = {}
    for path, old, new in changes:
        before = latest.pop(path) if path in latest else version(old)
        after = version(new)
        changes_left[path] -= 1
        if changes_left[path]:
            latest[path] = after
        yield before, after


def changed_lines(before: bytes, after: bytes) -> tuple[bytes, bytes]:
    """The lines that only `before` has, and those that only `after` has. It is far quicker than a diff.

    A repeated line counts each time.
    """
    if not before or not after:
        return before, after
    # Most commits change one place in a file, so the lines before and after it are passed over unread.
    view, size = memoryview(before), min(len(before), len(after))
    same_start = bisect_left(range(1, size + 1), x=True, key=lambda length: not after.startswith(view[:length]))
    start = before.rfind(b"\n", 0, same_start) + 1
    same_end = bisect_left(range(1, size - start + 1), x=True, key=lambda length: not after.endswith(view[-length:]))
    tail = len(before) - before.find(b"\n", len(before) - same_end) if b"\n" in before[len(before) - same_end :] else 0
    old, new = (Counter(text[start : len(text) - tail].split(b"\n")) for text in (before, after))
    return _surplus(old, new), _surplus(new, old)


def _surplus(lines: Counter[bytes], others: Counter[bytes]) -> bytes:
    return b"".join((line + b"\n") * (count - others[line]) for line, count in lines.items() - others.items())

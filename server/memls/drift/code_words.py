"""Which files hold a word today, and which changes took it from a line.

Today's files are read at the first question. Their history is read only when a word turns out to be missing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from memls.drift.code_names import MAX_CODE_BYTES, is_data, is_foreign, own_names_in, text_of
from memls.drift.ledger import MISSING, ON_DISK, Ledger
from memls.drift.word_index import WordIndex, removed_code
from memls.system.cache_files import read_checksummed, write_checksummed
from memls.system.git.commits import read_blobs

_MOST_DATA_BYTES = 100_000
"""The history of a larger data file is not read. A program writes such a file, and often daily."""
_LONGEST_LINE = 200
"""A definition is looked for in this much of a line."""
_NAME_LENGTH = 16
_BATCHES = (1, 4, 16, 32, 48, 64, 200)
"""A name's definition is looked for in more and more of its removals, the latest first."""


class Step(NamedTuple):
    """A file from one blob to the next. The blob is empty where there is no file."""

    commit: int
    path: str
    old: str
    new: str = ""

    @property
    def is_committed(self) -> bool:
        return not (self.old.startswith(ON_DISK) or self.new.startswith(ON_DISK))

    @property
    def name(self) -> str:
        return f"{self.old[:_NAME_LENGTH]} {self.new[:_NAME_LENGTH]}" if self.is_committed else f"{self.old} {self.new}"


_Places = list[tuple[WordIndex, dict[int, list[Step]]]]
"""Each index, with the steps that its numbers stand for here."""


class CodeWords:
    """Any question raises GitFailure if git fails."""

    def __init__(self, repository: str, ledger: Ledger, file: str | None, read: Callable[[str], bytes | None]) -> None:
        """`file` caches what was read of commits, and `read` gives a file that is on disk."""
        self._repository = repository
        self._ledger = ledger
        self._file = file
        self._read = read
        self._uncommitted = WordIndex()

    def load(self) -> None:
        _ = self._today, self._past

    def holders(self, word: bytes) -> set[str]:
        """The files that have the word today, outside comments."""
        return {step.path for step in _steps_with(word, self._today)}

    def is_in_use(self, word: bytes) -> bool:
        return any(_steps_with(word, self._today))

    def removals(self, word: bytes) -> list[Step]:
        """The changes that took the word from a line, the latest first."""
        return sorted(set(_steps_with(word, self._past)), reverse=True)

    def may_be_kept(self, word: bytes) -> bool:
        """Whether a file had the word, and then became one that cannot be read."""
        found = ((index, steps, number) for index, steps in self._past for number in index.steps_with(word))
        return any(number in index.unproven and number in steps for index, steps, number in found)

    def had_definition(self, name: str, removals: Sequence[Step]) -> bool:
        """Whether one of the lines that these changes removed defined the name."""
        word = name.encode(errors="replace")
        for first, past in pairwise((0, *_BATCHES)):
            for _, before, after in self._texts(removals[first:past], MAX_CODE_BYTES):
                lines = removed_code(before or b"", after or b"").split(b"\n") if after is not None else []
                code = b"\n".join(line[:_LONGEST_LINE] for line in lines if word in line)
                if name in own_names_in(code.decode(errors="replace")):
                    return True
        return False

    @cached_property
    def _committed(self) -> WordIndex:
        data = read_checksummed(self._file) if self._file else None
        index = WordIndex.load(data) if data else WordIndex()
        # A change makes two steps at most. The rest is of branches and commits that are gone.
        is_overgrown = len(index.numbers) > 3 * sum(map(len, self._ledger.blobs.values())) + 1000
        return WordIndex() if is_overgrown else index

    @cached_property
    def _today(self) -> _Places:
        last = ((path, blobs[-1]) for path, blobs in self._ledger.blobs.items())
        return self._indexed([Step(0, path, blob) for path, blob in last if blob not in ("", MISSING)])

    @cached_property
    def _past(self) -> _Places:
        # Git keeps a file's older versions as differences from its newer ones, so this order is the quickest to read.
        steps = [
            Step(commit, path, old, new)
            for path, blobs in self._ledger.blobs.items()
            if len(blobs) > 1 and not is_foreign(path)
            for commit, (new, old) in zip(reversed(self._ledger.changes[path]), pairwise(blobs[::-1]), strict=False)
            if old not in ("", MISSING, new)
        ]
        return self._indexed(steps, is_past=True)

    def _indexed(self, steps: list[Step], is_past: bool = False) -> _Places:
        places: _Places = []
        for index in (self._committed, self._uncommitted):
            own = [(step.name, step) for step in steps if step.is_committed == (index is self._committed)]
            if unread := [step for name, step in own if name not in index.numbers]:
                index.add(self._past_texts(unread) if is_past else self._texts(unread, MAX_CODE_BYTES))
                if self._file and index is self._committed:
                    write_checksummed(self._file, index.dump())
            by_number: dict[int, list[Step]] = {}
            for name, step in own:
                by_number.setdefault(index.numbers[name], []).append(step)
            places.append((index, by_number))
        return places

    def _past_texts(self, steps: list[Step]) -> Iterator[tuple[str, bytes | None, bytes | None]]:
        # A deletion is also a whole file of today's, so it is read in the same way wherever it is met.
        data = {path for path in {step.path for step in steps} if is_data(path)}
        yield from self._texts([step for step in steps if not (step.new and step.path in data)], MAX_CODE_BYTES)
        for name, before, after in self._texts([s for s in steps if s.new and s.path in data], _MOST_DATA_BYTES):
            yield (name, b"", b"") if after is None else (name, before, after)

    def _texts(self, steps: Sequence[Step], most_bytes: int) -> Iterator[tuple[str, bytes | None, bytes | None]]:
        """Each step's name and both of its texts. A blob that two steps in a row share is read once."""
        blobs = [blob for step in steps for blob in (step.new, step.old)]
        fresh = [blob for earlier, blob in pairwise(("", *blobs)) if blob != earlier]
        texts = self._contents(fresh, most_bytes)
        last_blob = ""
        last_text: bytes | None = b""
        for step in steps:
            after = last_text if step.new == last_blob else next(texts)
            last_blob, last_text = step.old, next(texts)
            yield step.name, last_text, after

    def _contents(self, blobs: list[str], most_bytes: int) -> Iterator[bytes | None]:
        in_git = (blob for blob in blobs if blob not in ("", MISSING) and not blob.startswith(ON_DISK))
        stored = read_blobs(self._repository, in_git, most_bytes)
        upcoming = next(stored, None)
        for blob in blobs:
            content = self._read(blob.removeprefix(ON_DISK)) if blob.startswith(ON_DISK) else None if blob else b""
            if upcoming and upcoming[0] == blob:
                content, upcoming = upcoming[1], next(stored, None)
            yield None if content is None or len(content) > most_bytes else text_of(content)


def _steps_with(word: bytes, places: _Places) -> Iterable[Step]:
    return (step for index, steps in places for number in index.steps_with(word) for step in steps.get(number, ()))

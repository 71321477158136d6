"""An index from each word of code to the steps that took it away.

A step leads from one blob to another, so what is known of it holds on any branch, and in any clone however deep. A
whole file is the step from its blob to none.
"""

import marshal
from array import array
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from typing import Self

from memls.drift.code_names import bare_code, word_parts, words_in

LENGTHS = range(3, 100)
_SMALLEST_HALF = 256
"""The search for where two texts part goes no closer than this many bytes."""


def word_key(word: bytes) -> int:
    """The index is cached, and code can hold secrets, so it keeps a digest in place of each word."""
    return int.from_bytes(blake2b(word, digest_size=7).digest())


def is_indexed(word: bytes) -> bool:
    return len(word) in LENGTHS and not word[:1].isdigit()


class WordIndex:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        """The number of each step that was read, by its name."""
        self.unproven: set[int] = set()
        """The steps to a blob that could not be read, which may well have kept its words."""
        self._steps: dict[int, bytes] = {}
        """For each word's key, the packed numbers of its steps."""

    def dump(self) -> bytes:
        return marshal.dumps(vars(self))

    @classmethod
    def load(cls, dumped: bytes) -> Self:
        index = cls()
        vars(index).update(marshal.loads(dumped))
        return index

    def steps_with(self, word: bytes) -> Iterable[int]:
        return array("I", self._steps.get(word_key(word), b""))

    def add(self, steps: Iterable[tuple[str, bytes | None, bytes | None]]) -> None:
        """Each step is its name and both texts, with None for one that cannot be read. A failure adds nothing."""
        found: defaultdict[bytes, list[int]] = defaultdict(list)
        numbers, unproven = dict[str, int](), set[int]()
        for name, before, after in steps:
            if name in numbers:
                continue
            numbers[name] = number = len(self.numbers) + len(numbers)
            if after is None:
                unproven.add(number)
            for word in set(words_in(removed_code(before or b"", after or b""))):
                found[word].append(number)
        for whole, holders in found.items():
            packed = array("I", holders).tobytes()
            for key in map(word_key, filter(is_indexed, word_parts(whole))):
                self._steps[key] = self._steps.get(key, b"") + packed
        self.numbers |= numbers
        self.unproven |= unproven


def removed_code(before: bytes, after: bytes) -> bytes:
    """The lines that `before` has and `after` lacks, and perhaps a few that only moved. Comments are left out."""
    if not before or not after:
        return bare_code(before)
    # Most commits change one place in a file, so the lines before and after it are passed over unread.
    start = before.rfind(b"\n", 0, _same_start(before, after)) + 1
    same_end = _same_end(before, after, min(len(before), len(after)) - start)
    end = before.find(b"\n", len(before) - same_end)
    tail = len(before) - end if end >= 0 else 0
    old, new = before[start : len(before) - tail], after[start : len(after) - tail]
    # Comparing paragraphs is far quicker than comparing lines, and leaves few of them.
    old_paragraphs, new_paragraphs = set(old.split(b"\n\n")), set(new.split(b"\n\n"))
    lines = set(b"\n".join(old_paragraphs - new_paragraphs).split(b"\n"))
    lines.difference_update(b"\n".join(new_paragraphs - old_paragraphs).split(b"\n"))
    return bare_code(b"\n".join(lines))


def _same_start(before: bytes, after: bytes) -> int:
    view, low, high = memoryview(before), 0, min(len(before), len(after))
    while high - low > _SMALLEST_HALF:
        middle = (low + high) // 2
        low, high = (middle, high) if after.startswith(view[low:middle], low) else (low, middle)
    return low


def _same_end(before: bytes, after: bytes, most: int) -> int:
    view, low, high = memoryview(before), 0, most
    while high - low > _SMALLEST_HALF:
        middle = (low + high) // 2
        is_same = after.endswith(view[len(before) - middle : len(before) - low], 0, len(after) - low)
        low, high = (middle, high) if is_same else (low, middle)
    return low

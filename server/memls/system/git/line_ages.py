"""When a sentence of a note was written."""

import re
import sys
from bisect import bisect_left, bisect_right
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache, partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from memls.language.sentences import spans_of_sentences
from memls.model.history import LineAge
from memls.system.git.commands import output, required
from memls.system.git.commits import read_blobs
from memls.system.git.failures import GitFailure
from memls.text.patterns import regex

_BLAME = ("-c", "core.quotePath=false", "blame", "--line-porcelain", "--no-textconv", "--no-ignore-revs-file", "-w")
_BLAMED_LINE = regex(r"^([0-9a-f]{40,64}) .*\n((?:[^\t\n].*\n)*)\t", re.MULTILINE)
_BLOCK_START = regex(r"\n[ \t>]*+(?:[\r\n|#│├└]|[-*+] |\d+[.)] |```)")
_WORD = regex(r"[^\W_]+")
_NUMBERING = regex(r"[\s>]*\d+[.)] ")
MOST_STEPS = 20


class _Version(NamedTuple):
    commit: str
    path: str
    text: str


class LineAges:
    """The ages of the sentences of the file that a commit has at `path`.

    A sentence is as old as its words, so rewrapping it, moving it or editing the one beside it does not renew it. Git
    is asked only about commits, so typing in the note runs no git.
    """

    def __init__(self, repository: str, commit: str, path: str, is_shallow: bool = False) -> None:
        self._is_shallow = is_shallow
        self._blame = cache(partial(blamed_lines, repository))
        self._version = cache(partial(_version, repository))
        self._last = self._version(f"{commit} {path}")

    def at(self, text: str, offset: int) -> LineAge:
        """`text` is what the file says now."""
        version, age = self._last, LineAge(is_uncommitted=True)
        for _ in range(MOST_STEPS):
            if (same := same_word(text, offset, version.text)) is None:
                break
            if not (lines := self._blame(version.commit, version.path)):
                return LineAge()
            commit, about = lines[min(version.text.count("\n", 0, same), len(lines) - 1)]
            # A shallow clone gives all older lines to its first commit.
            age = LineAge(commit, None if self._is_shallow and "boundary" in about else _day(about))
            text, offset, version = version.text, same, self._version(about.get("previous", ""))
        return age


def is_before(repository: str, age: LineAge, commit: str) -> bool:
    """Whether the line was there before `commit`, by ancestry and not by any clock."""
    return age.commit not in ("", commit) and not required(repository, "rev-list", "-1", age.commit, f"^{commit}", "--")


def blamed_lines(repository: str, commit: str, path: str) -> list[tuple[str, dict[str, str]]]:
    """Each line's commit, and what git says of it. A partial clone may lack the files to find a copy in, or all."""
    answers = (output(repository, *_BLAME, "--no-root", *copies, commit, "--", path) for copies in (["-C"], []))
    return [
        (commit, {row.partition(" ")[0]: row.partition(" ")[2] for row in rows.split("\n")})
        for commit, rows in _BLAMED_LINE.findall(next(filter(None, answers), ""))
    ]


def _version(repository: str, named: str) -> _Version:
    """The version that blame names as `COMMIT PATH`. Its text is empty if there is none."""
    commit, _, path = named.partition(" ")
    blobs = read_blobs(repository, [f"{commit}:{path}"] if named else [], sys.maxsize, may_lack=True)
    content = b""
    with suppress(GitFailure):
        _, content = next(blobs, ("", b""))
    return _Version(commit, path, content.decode(errors="surrogateescape"))


class _Words(NamedTuple):
    starts: list[int]
    sentence_starts: list[int]
    """By the position of their first word."""
    joined: str
    """The words, each between spaces."""
    joined_starts: list[int]


def same_word(text: str, offset: int, earlier: str) -> int | None:
    """Where `earlier` has the word at `offset`, if it has that word's sentence too, and at least as often."""
    if text == earlier:
        return offset
    now, then = _words(text), _words(earlier)
    position = bisect_left(now.starts, offset)
    if position == len(now.starts) or (position and _WORD.match(text, offset) and now.starts[position] > offset):
        position -= 1
    if position < 0:
        return None
    number = bisect_right(now.sentence_starts, position)
    first, last = now.joined_starts[now.sentence_starts[number - 1]], now.joined_starts[now.sentence_starts[number]]
    sentence = now.joined[first:last]
    here, there = _places(sentence, now.joined), _places(sentence, then.joined)
    if len(there) < len(here):
        return None
    return then.starts[bisect_left(then.joined_starts, there[here.index(first)] + now.joined_starts[position] - first)]


def _places(words: str, joined: str) -> list[int]:
    places = [joined.find(words)]
    while places[-1] >= 0:
        places.append(joined.find(words, places[-1] + 1))
    return places[:-1]


@lru_cache(maxsize=8)
def _words(text: str) -> _Words:
    words, sentence_starts = list[re.Match[str]](), list[int]()
    edges = [0, *(found.start() for found in _BLOCK_START.finditer(text)), len(text)]
    for start, end in pairwise(edges):
        # An item's number changes with the items above it.
        start = numbering.end() if (numbering := _NUMBERING.match(text, start, end)) else start
        for first, last in spans_of_sentences(text[start:end]):
            sentence_starts.append(len(words))
            words += _WORD.finditer(text, start + first, start + last)
    spaced = [f" {word[0]} " for word in words]
    starts = [word.start() for word in words]
    return _Words(starts, [*sentence_starts, len(words)], "".join(spaced), [0, *accumulate(map(len, spaced))])


def _day(about: dict[str, str]) -> date | None:
    """The day in the author's own zone."""
    try:
        hours, minutes = divmod(abs(zone := int(about["author-tz"])), 100)
        shift = timedelta(hours=hours, minutes=minutes)
        return (datetime.fromtimestamp(int(about["author-time"]), UTC) + (shift if zone > 0 else -shift)).date()
    except (KeyError, ValueError, OverflowError, OSError):
        return None

"""When a line of a note was written."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache, partial
from typing import NamedTuple

from memls.model.history import LineAge
from memls.system.git.commands import output, required, tracks
from memls.system.git.commits import head_of
from memls.text.lines import BOM
from memls.text.patterns import regex

_BLAME = (
    "-c",
    "core.quotePath=false",
    "blame",
    "--line-porcelain",
    "--no-textconv",
    "--no-ignore-revs-file",
    "--no-root",
    "-w",
)
_BLAMED_LINE = regex(r"^([0-9a-f]{40,64}) .*\n((?:[^\t\n].*\n)*)\t", re.MULTILINE)
_PARAGRAPH = regex(r"(?:^[^\S\n]*+\S.*\n?)+", re.MULTILINE)
_WORD = regex(r"\S+")


class _Version(NamedTuple):
    commit: str
    """Empty for a text that is not committed."""
    path: str
    text: str


def line_ages(repository: str, path: str, text: str) -> Callable[[int], LineAge] | None:
    """The age of the line at each offset of `text`, which is what the file at `path` now says.

    None if git does not hold the file. Rewrapping or moving a paragraph does not renew its lines.
    """
    if not tracks(repository, path):
        return None
    blame, before = cache(partial(_blame, repository)), cache(partial(_before, repository))
    is_shallow = head_of(repository)[1]

    def age_at(offset: int) -> LineAge:
        version = _Version("", path, text)
        while lines := blame(version):
            commit, about = lines[min(version.text.count("\n", 0, offset), len(lines) - 1)]
            earlier = before(about.get("previous", ""))
            if (same := _same_word(version.text, offset, earlier.text)) is None:
                # A shallow clone gives all older lines to its first commit.
                day = None if is_shallow and "boundary" in about else _day(about)
                return LineAge(commit, day) if commit.strip("0") else LineAge()
            version, offset = earlier, same
        return LineAge()

    return age_at


def is_before(repository: str, age: LineAge, commit: str) -> bool:
    """Whether the line was there before `commit`, by ancestry and not by any clock."""
    return age.commit not in ("", commit) and not required(repository, "rev-list", "-1", age.commit, f"^{commit}", "--")


def _blame(repository: str, version: _Version) -> list[tuple[str, dict[str, str]]]:
    """Each line's commit, and what git says of it. A partial clone may have no answer."""
    source = (version.commit,) if version.commit else ("--contents", "-")
    blame = output(repository, *_BLAME, *source, "--", version.path, given="" if version.commit else version.text)
    return [
        (commit, {row.partition(" ")[0]: row.partition(" ")[2] for row in rows.split("\n")})
        for commit, rows in _BLAMED_LINE.findall(blame)
    ]


def _before(repository: str, previous: str) -> _Version:
    """The version that blame names as `COMMIT PATH`. Its text is empty if there is none."""
    commit, _, path = previous.partition(" ")
    text = output(repository, "cat-file", "blob", f"{commit}:{path}") if previous else ""
    return _Version(commit, path, text)


def _same_word(text: str, offset: int, earlier: str) -> int | None:
    """Where `earlier` has the word at `offset`, if it has that word's paragraph too, however it is wrapped."""
    now, then = _paragraphs(text), _paragraphs(earlier)
    for words, places in now.items():
        if len(places) == len(then.get(words, ())) == 1 and places[0][0] <= offset < places[0][-1] + len(words[-1]):
            return then[words][0][sum(start <= offset for start in places[0]) - 1]
    return None


@lru_cache(maxsize=8)
def _paragraphs(text: str) -> dict[tuple[str, ...], list[list[int]]]:
    """For the words of each paragraph, their offsets in each place that has them."""
    found: dict[tuple[str, ...], list[list[int]]] = {}
    for paragraph in _PARAGRAPH.finditer(text := text.replace(BOM, " ")):
        words = list(_WORD.finditer(text, *paragraph.span()))
        found.setdefault(tuple(word[0] for word in words), []).append([word.start() for word in words])
    return found


def _day(about: dict[str, str]) -> date | None:
    """The day in the author's own zone."""
    try:
        hours, minutes = divmod(abs(zone := int(about["author-tz"])), 100)
        shift = timedelta(hours=hours, minutes=minutes)
        return (datetime.fromtimestamp(int(about["author-time"]), UTC) + (shift if zone > 0 else -shift)).date()
    except (KeyError, ValueError, OverflowError, OSError):
        return None

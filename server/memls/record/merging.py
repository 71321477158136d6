"""Taking one change back out of a text that has changed again since.

It goes line by line. `git merge-file` gives up where two changes touch, as two sessions' rows of an index always do.
"""

from collections.abc import Iterator
from typing import NamedTuple

from memls.record.purging import ERASED
from memls.record.versions import bare_lines, same_lines
from memls.safety.secrets import mask_secrets
from memls.text.lines import BOM, newline_of, split_lines


class Merged(NamedTuple):
    text: str
    is_complete: bool
    """False if a line of the change was changed again later, and so was left as it is."""


def take_back(before: str, after: str, current: str) -> Merged:
    """`current` without the change from `before` to `after`. Those two may have their secrets masked."""
    masked = mask_secrets(current)
    if masked == after:
        return Merged(as_restored(before, current), is_complete=True)
    old, new, now = bare_lines(before), bare_lines(after), bare_lines(masked)
    place = same_lines(new, now)
    removed, added, is_complete = set[int](), dict[int, list[str]](), True
    for start, end, wanted in _hunks(old, new):
        first = next((place[line] + 1 for line in range(start - 1, -1, -1) if line in place), 0)
        last = next((place[line] for line in range(end, len(new)) if line in place), len(now))
        own = [place[line] for line in range(start, end) if line in place]
        others = [now[line] for line in range(first, last) if line not in own]
        lacking = [line for line in wanted if line != ERASED and line not in others]
        if len(own) < end - start and (lacking or (others and not wanted)):
            is_complete = False
            if wanted:
                continue
        removed.update(own)
        added.setdefault(own[0] if own else first, []).extend(lacking)
    return Merged(_rebuilt(current, removed, added), is_complete)


def _hunks(old: list[str], new: list[str]) -> Iterator[tuple[int, int, list[str]]]:
    """Each run of lines in `new` that the change wrote, with the lines that it replaced."""
    then, now = 0, 0
    for same_then, same_now in (*same_lines(old, new).items(), (len(old), len(new))):
        if same_then - then == same_now - now:
            yield from ((now + step, now + step + 1, [old[then + step]]) for step in range(same_now - now))
        else:
            yield now, same_now, old[then:same_then]
        then, now = same_then + 1, same_now + 1


def _rebuilt(text: str, removed: set[int], added: dict[int, list[str]]) -> str:
    newline, body = newline_of(text), text.removeprefix(BOM)
    is_open = bool(body) and not body.endswith(("\r", "\n"))
    parts: list[str] = []
    for number, line in enumerate([*split_lines(body + newline if is_open else body), ""]):
        parts += (new + newline for new in added.get(number, ()))
        parts += [] if number in removed else [line]
    joined = text.removesuffix(body) + "".join(parts)
    return joined.removesuffix(newline) if is_open else joined


def as_restored(version: str, current: str) -> str:
    """A kept text as it is written back. A masked line that the file still has keeps its secret, and erased ones go."""
    lines, real, masked = split_lines(version), bare_lines(current), bare_lines(mask_secrets(current))
    for then, now in same_lines(bare_lines(version), masked).items() if masked != real else ():
        lines[then] = lines[then].replace(masked[now], real[now])
    return "".join(line for line in lines if bare_lines(line) != [ERASED])

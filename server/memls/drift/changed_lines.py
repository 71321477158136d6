"""The lines that differ between two versions of a file, in any order. It is far quicker than a diff."""

from bisect import bisect_left
from collections import Counter


def changed_lines(before: bytes, after: bytes) -> tuple[bytes, bytes]:
    """The lines that only `before` has, and those that only `after` has. A repeated line counts each time."""
    if not before or not after:
        return before, after
    # Most commits change one place in a file, so the lines before and after it are passed over unread.
    view, size = memoryview(before), min(len(before), len(after))
    same_start = bisect_left(range(1, size + 1), True, key=lambda length: not after.startswith(view[:length]))
    start = before.rfind(b"\n", 0, same_start) + 1
    same_end = bisect_left(range(1, size - start + 1), True, key=lambda length: not after.endswith(view[-length:]))
    tail = len(before) - before.find(b"\n", len(before) - same_end) if b"\n" in before[len(before) - same_end :] else 0
    old, new = (Counter(text[start : len(text) - tail].split(b"\n")) for text in (before, after))
    return _surplus(old, new), _surplus(new, old)


def _surplus(lines: Counter[bytes], others: Counter[bytes]) -> bytes:
    return b"".join((line + b"\n") * (count - others[line]) for line, count in lines.items() - others.items())

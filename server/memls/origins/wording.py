"""How unverified lines are named, wherever a note is served."""

from collections import defaultdict
from collections.abc import Iterable

from memls.origins.ledger import Found
from memls.text.prose import list_first_few

_MOST_LINES = 8
_MOST_SOURCES = 5


def remarks(found: Iterable[Found], text: str) -> list[str]:
    """One for each source, such as "lines 7 and 9 came from https://…"."""
    lines = defaultdict[str, set[int]](set)
    for each in found:
        lines[each.source].update(each.lines_in(text))
    said = [f"{_named(sorted(numbers))} came from {source}" for source, numbers in lines.items()]
    rest = sorted(set[int]().union(*list(lines.values())[_MOST_SOURCES:]))
    return said[:_MOST_SOURCES] + ([f"{_named(rest)} came from other outside sources"] if rest else [])


def _named(lines: list[int]) -> str:
    return f"{'lines' if lines[1:] else 'line'} {list_first_few(list(map(str, lines)), _MOST_LINES)}"

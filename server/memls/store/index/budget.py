"""How much of its budget an index uses."""

from typing import NamedTuple

from memls.model.entry import Entry
from memls.store.index.rows import listed_paths
from memls.store.store import Store
from memls.text.lines import line_start, split_lines, width


class Usage(NamedTuple):
    lines: int
    units: int
    cut: int | None
    """The offset of the first line past the limit, if there is one."""
    exceeded: str
    """The limit that is exceeded at `cut`, in words."""


def lost_entries(store: Store, cut: int) -> list[str]:
    """The live entries that the index reaches only after the offset `cut`."""
    lost = listed_paths(store) - listed_paths(store, cut)
    return sorted(path for path in lost if (facts := store.facts(path)) and facts.is_live)


def lines_past_limit(store: Store) -> int:
    """How many lines with text the agent does not read."""
    path = store.layout.index
    used = usage(store, store.entry(path)) if path and path in store.files else None
    if path is None or used is None or used.cut is None:
        return 0
    return sum(bool(line.strip()) for line in split_lines(store.entry(path).text[used.cut :]))


def usage(store: Store, index: Entry) -> Usage | None:
    """How much of its budget `index` uses. None unless it is the main index and the layout gives it a budget."""
    budget, limits, text = store.layout.budget, store.settings.limits, index.text
    if budget is None or index.path != store.layout.index:
        return None
    offset, skipped = index.document.lines.starts[0], set[int]()
    if budget.truncates:
        offset = len(text) - len(text[index.document.content_start :].lstrip())
        for block in index.document.blocks:
            content = text[block.start : block.end].strip()
            if block.kind == "html" and content.startswith("<!--") and content.endswith("-->"):
                lines = index.document.lines
                skipped.update(lines.starts[lines.line(block.start) : lines.line(block.end - 1) + 1])
    count = units = 0
    cut, exceeded = None, ""
    for line in split_lines(text[offset:].rstrip()):
        if offset not in skipped:
            units += width(line.rstrip("\r\n"), "utf-16") + (count > 0)
            count += 1
            if cut is None and count > limits.index_lines:
                cut, exceeded = offset, f"{limits.index_lines:,} lines"
            elif cut is None and budget.truncates and units > limits.index_units:
                cut, exceeded = offset, f"{limits.index_units:,} characters"
        offset += len(line)
    return Usage(count, units, cut, exceeded)


def instruction_cut(store: Store, entry: Entry) -> int | None:
    """The start of the line at which an agent stops reading an instruction file, if it does."""
    known = store.settings.instructions.get(entry.path)
    if known is None or known.limit is None:
        return None
    used = sum(len(store.entry(path).text.encode(errors="replace")) for path in known.limit.earlier)
    return byte_cut(entry.text, known.limit.total - used)


def byte_cut(text: str, room: int) -> int | None:
    """The start of the line in which `room` bytes of UTF-8 end. None if nothing but white space is left out."""
    kept = len(text.encode(errors="replace")[: max(0, room)].decode(errors="ignore"))
    return line_start(text, kept) if text[kept:].strip() else None

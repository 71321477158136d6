"""Span replacements. Offsets count code points of the text as stored, BOM and CR included."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from memls.text.lines import split_lines


class Span(NamedTuple):
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    @classmethod
    def insert(cls, offset: int, text: str) -> "Edit":
        return cls(offset, offset, text)


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Sort by position; insertions at one offset keep the order they were given in."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for edit in in_order(edits):
        if edit.start < done:
            raise ValueError(f"edits overlap at offset {edit.start}")
        parts += (text[done : edit.start], edit.text)
        done = edit.end
    return "".join(parts) + text[done:]


def invert(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """The edits that turn `apply_edits(text, edits)` back into `text`."""
    inverse = []
    shift = 0
    for start, end, new in in_order(edits):
        inverse.append(Edit(start + shift, start + shift + len(new), text[start:end]))
        shift += len(new) - (end - start)
    return inverse


def edits_between(before: str, after: str) -> list[Edit]:
    """Small edits that turn `before` into `after`. None of them splits a CRLF."""
    # Most runs never get here, and the import is slow.
    from rapidfuzz.distance import Levenshtein

    old, new = split_lines(before), split_lines(after)
    starts = [0, *accumulate(map(len, old))]
    edits = []
    for tag, first, last, new_first, new_last in Levenshtein.opcodes(old, new).as_list():
        if tag == "replace":
            pairs = zip(range(first, last), new[new_first:new_last], strict=True)
            edits += [_within_line(starts[number], old[number], line) for number, line in pairs]
        elif tag != "equal":
            edits.append(Edit(starts[first], starts[last], "".join(new[new_first:new_last])))
    return edits


def _within_line(offset: int, old: str, new: str) -> Edit:
    # Most runs never get here, and the import is slow.
    from rapidfuzz.distance import Postfix, Prefix

    old_text, new_text = old.rstrip("\r\n"), new.rstrip("\r\n")
    head = Prefix.similarity(old_text, new_text)
    if old[len(old_text) :] != new[len(new_text) :]:
        return Edit(offset + head, offset + len(old), new[head:])
    tail = Postfix.similarity(old_text[head:], new_text[head:])
    return Edit(offset + head, offset + len(old_text) - tail, new_text[head : len(new_text) - tail])

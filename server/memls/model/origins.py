"""A passage of a note that came from outside the conversation in which an agent wrote it."""

from typing import NamedTuple


class OutsideText(NamedTuple):
    start: int
    end: int
    source: str
    """An address, or the tool that brought it."""
    is_reviewed: bool

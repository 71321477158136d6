"""What a user can do next, as data. Each front end words it in its own way: as a flag, an argument or a button."""

from collections.abc import Callable
from typing import NamedTuple


class Remedy(NamedTuple):
    action: str
    """What the remedy achieves. It completes "To …", as in "choose another store"."""
    argument: str = ""
    command: str = ""
    """Another command to run. Without one, `argument` belongs to the command at hand."""
    is_switch: bool = False
    """Whether it is enough to repeat the request with `argument` set to true."""
    value: str = ""
    """What to give as `argument`, where that is known. The remedy is then another way to do the request."""
    about: tuple[tuple[str, str], ...] = ()
    """Other arguments of `command` that are known, so that a button remembers what it was offered for."""
    candidates: tuple[str, ...] = ()
    """The files that may be given as `argument`. Each gets a button."""
    shortcut: str = ""
    """A switch of the command at hand that does the same, for a caller that has it."""


Wording = Callable[[Remedy], str]
"""Turns a remedy into a sentence."""


def release_of(path: str) -> Remedy:
    action = "release it, once you have read it and found it harmless"
    return Remedy(action, argument="release", command="review", about=(("entry", path),))

"""The files that a shell command plainly reads. Codex has no other way to read one."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memls.safety.shell_commands import simple_commands
from memls.system.folders import native

_PRINTING = ("cat", "bat", "nl", "head", "tail", "less", "more", "sed", "type", "get-content", "gc")
_SEARCHING = ("rg", "grep", "egrep", "awk", "select-string")
_MOST_FILES = 20


class ReadFile(NamedTuple):
    path: str
    is_only_searched: bool = False


def files_read_by(line: str, folder: str) -> list[ReadFile]:
    return list(dict.fromkeys(islice(_read_files(line, folder), _MOST_FILES)))


def _read_files(line: str, folder: str) -> Iterator[ReadFile]:
    for program, *arguments in simple_commands(line):
        operands = [word for word in arguments if not word.startswith("-")]
        if program == "cd" and operands:
            folder = located(folder, operands[0])
        elif program in _PRINTING or program in _SEARCHING:
            # A pattern may be the name of a file. An option's value seldom is.
            names = operands[1:] if program in _SEARCHING else operands
            found = (path for name in names if os.path.isfile(path := located(folder, name)))
            yield from (ReadFile(path, program in _SEARCHING) for path in found)


def located(folder: str, name: str) -> str:
    return os.path.abspath(os.path.join(folder, native(name)))

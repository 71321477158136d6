"""Starting an agent as a plain model. A source is untrusted, so the agent gets no tools, hooks or memory."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple


class Launch(NamedTuple):
    command: tuple[str, ...]
    variables: Mapping[str, str] = MappingProxyType({})
    needs_escaped_at_signs: bool = False
    """Whether it would otherwise send the files that a source names as `@path`."""


class WriterCall(NamedTuple):
    """The user's command for the writer, where it names an agent."""

    program: tuple[str, ...]
    arguments: tuple[str, ...]
    users_home: Path
    """The user's own folder for the agent."""
    folder: Path
    """The empty folder in which it starts, and where it may get its settings."""
    run: Callable[[Launch], str]
    """Runs a command in that folder, and returns what it prints."""

    def options(self, *names: str) -> Iterator[tuple[str, str]]:
        """Each option of these names with its value, whether a space or `=` joins them."""
        for word, following in zip(self.arguments, (*self.arguments[1:], ""), strict=False):
            name, sign, value = word.partition("=")
            if name in names:
                yield name, value if sign else following

    def kept(self, *names: str) -> list[str]:
        return [word for option in self.options(*names) for word in option]


def share_files(users_folder: Path, folder: Path, names: Iterable[str]) -> None:
    """Link the user's files into `folder`. A sign-in that the agent renews then stays the user's."""
    folder.mkdir(exist_ok=True)
    link = os.link if os.name == "nt" else os.symlink  # A symlink needs a privilege on Windows.
    for name in names:
        if (users_folder / name).is_file():
            link((users_folder / name).resolve(), folder / name)

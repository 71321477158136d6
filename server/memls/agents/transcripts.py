"""Reading any agent's transcript into the same few events.

No transcript's format is promised, so a reader skips each row and field that it does not know. An event holds the
conversation's text, which is the user's secret: callers keep paths, times and digests of it, and nothing else.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple

from memls.agents.downloads import download_in, named_files, plain_address, writes_text
from memls.agents.reading import files_read_by, located

Row = dict[str, Any]
Kind = Literal["prompt", "page", "search", "download", "mcp", "local", "written", "ran"]
"""The user's words; four kinds of outside text; a file or a command's output; and what the agent wrote or ran."""

OUTSIDE = ("page", "search", "download", "mcp")
_ROWS_TO_FOLDER = 50
_KEPT_OUTPUT = re.compile(r"""(?:[A-Za-z]:)?[/\\][^\s"'<>]{0,400}[/\\]tool-(?:results|outputs)[/\\][^\s"'<>]*\w""")
"""Where an agent has put a result that was too long to show."""


class Event(NamedTuple):
    kind: Kind
    text: str
    source: str = ""
    """For outside text, its address without credentials or query, or else the tool that brought it."""
    read: tuple[str, ...] = ()
    """The files that the agent opened and was shown."""
    files: tuple[str, ...] = ()
    """For outside text, the files and folders in which it was saved. For local text, those that the call names."""
    call: str = ""
    """The agent's id of the call. One call may give several events, and a resumed session may repeat them."""
    time: str = ""
    """In ISO 8601, or empty."""
    row: int = 0
    """The offset of its row."""


class Place(NamedTuple):
    """How far a transcript was read. It holds no text, and comes back from JSON as `Place(*stored)`."""

    offset: int = 0
    open_ids: dict[str, int] | None = None
    """The ids that the reader must still know, each with the offset of its row."""


class Transcript:
    """One file. Each agent has a subclass, which `CodingAgent.transcripts` gives."""

    def __init__(self, path: str, place: Place | None = None) -> None:
        self.path = path
        self.offset, open_ids = place or Place()
        self.open_ids = dict(open_ids or {})

    @classmethod
    def all_in(cls, home: str) -> list[str]:
        """The transcripts of all projects in the agent's own folder, with those of subagents."""
        raise NotImplementedError

    def relatives(self) -> list[str]:
        """The other files of this conversation that are known from what was read: a subagent's, and its parent's."""
        raise NotImplementedError

    def _events_in(self, row: Row, offset: int) -> Iterable[Event]:
        raise NotImplementedError

    def _folder_in(self, row: Row) -> object:
        raise NotImplementedError

    @property
    def place(self) -> Place:
        return Place(self.offset, dict(self.open_ids))

    @cached_property
    def folder(self) -> str:
        """The folder in which the session started, or empty. Only the first rows are read for it."""
        for (_, line), _ in zip(self._lines(0), range(_ROWS_TO_FOLDER), strict=False):
            if (folder := self._folder_in(_parsed(line))) and isinstance(folder, str):
                return folder
        return ""

    def events(self, most_bytes: float = float("inf")) -> Iterator[Event]:
        """Those after `place`, which moves on with each whole row. A file that has shrunk is read anew."""
        if self.offset > size_of(self.path):
            self.offset, self.open_ids = 0, {}
        end = self.offset + most_bytes
        for offset, line in self._lines(self.offset):
            yield from self._known_events(line, offset)
            self.offset = offset + len(line)
            if self.offset >= end:
                return

    def _row_at(self, offset: int) -> Row:
        return _parsed(next((line for _, line in self._lines(offset)), b""))

    def _known_events(self, line: bytes, offset: int) -> list[Event]:
        row = _parsed(line)
        time = string(row.get("timestamp"))
        try:
            return [event._replace(row=offset, time=event.time or time) for event in self._events_in(row, offset)]
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            return []  # A known kind of row, in a shape that is not known.

    def _lines(self, offset: int) -> Iterator[tuple[int, bytes]]:
        """A last line that is still being written is left for later."""
        if not os.path.isfile(self.path):
            return
        try:
            with open(self.path, "rb", buffering=1 << 16) as file:
                file.seek(offset)
                for line in file:
                    if line.endswith(b"\n") or _parsed(line):
                        yield offset, line
                    offset += len(line)
        except OSError:
            return


def size_of(path: str) -> int:
    try:
        return os.path.getsize(path)
    except (OSError, ValueError):
        return 0


def _parsed(line: bytes) -> Row:
    try:
        row = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return row if isinstance(row, dict) else {}


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def text_in(value: object) -> str:
    """All the text in a value of any shape, without images and the names of kinds."""
    if isinstance(value, dict):
        if value.get("type") in ("image", "input_image", "audio", "base64"):
            return ""
        value = [inner for key, inner in value.items() if key not in ("type", "blob", "inlineData")]
    return "\n".join(filter(None, map(text_in, value))) if isinstance(value, list) else string(value)


def outside(kind: Kind, source: str, text: str, call: str, saved: Iterable[str] = ()) -> Event:
    kept = _KEPT_OUTPUT.findall(text) if "tool-results" in text or "tool-outputs" in text else []
    return Event(kind, text, source, files=(*saved, *kept), call=call)


def page(addresses: str, text: str, call: str) -> Event:
    return outside("page", plain_address(addresses) or "a web page", text, call)


def search(text: str, call: str) -> Event:
    return outside("search", "a web search", text, call)


def mcp_events(server: str, tool: str, given: object, text: str, call: str) -> list[Event]:
    # Claude Code puts the name of a plugin before that of its server.
    if server in ("memls", "plugin_memls_memls"):
        return [Event("written", text_in(given), call=call), Event("local", text, call=call)]
    address = plain_address(string(given.get("url"))) if isinstance(given, dict) else ""
    name = re.sub(r"[^\w./-]", "", f"{server}/{tool}")[:80]
    return [outside("mcp", address or f"the MCP tool {name}", text, call)]


def file_read(name: str, folder: str, text: str, call: str) -> Event:
    path = (located(folder, name),)
    return Event("local", text, read=path, files=path, call=call)


def command_events(command: str, folder: str, output: str, call: str, has_failed: bool = False) -> Iterator[Event]:
    yield Event("written" if writes_text(command) else "ran", command, call=call)
    if download := download_in(command, folder):
        yield outside("download", download.source, output, call, download.saved)
    else:
        opened = [] if has_failed else files_read_by(command, folder)
        shown = (file.path for file in opened if not file.is_only_searched)
        yield Event("local", output, read=tuple(shown), files=named_files(command, folder), call=call)

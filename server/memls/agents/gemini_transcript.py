"""Gemini CLI's transcripts. A message is written again whenever one of its calls changes."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from memls.agents import transcripts
from memls.agents.agent import nested
from memls.agents.reading import located
from memls.agents.transcripts import Event, Row, Transcript, string, text_in

_SEARCHING_FILES = ("grep_search", "search_file_content", "glob", "list_directory", "read_many_files")
_HOOKS_WORDS = re.compile(r"(?s)<hook_context>.*?</hook_context>")
_MCP_TOOL = re.compile(r"(.+) \((.+) MCP Server\)")
_MOST_KNOWN_CALLS = 64


class GeminiTranscript(Transcript):
    @classmethod
    def all_in(cls, home: str) -> list[str]:
        return sorted(glob.glob(os.path.join(glob.escape(home), "tmp", "*", "chats", "**", "*.jsonl"), recursive=True))

    def relatives(self) -> list[str]:
        subagents = os.path.join(self._chats, os.path.basename(string(self._header.get("sessionId"))) or "none")
        return sorted(glob.glob(os.path.join(glob.escape(subagents), "*.jsonl")))

    @cached_property
    def _header(self) -> Row:
        return self._row_at(0)

    @property
    def _chats(self) -> str:
        """A subagent's file lies one folder deeper."""
        above = os.path.dirname(self.path)
        return os.path.dirname(above) if self._header.get("kind") == "subagent" else above

    def _folder_in(self, row: Row) -> object:
        with suppress(OSError, ValueError), open(located(self._chats, "../.project_root"), encoding="utf-8") as file:
            return file.read().strip()
        return None

    def _events_in(self, row: Row, offset: int) -> Iterator[Event]:
        if row.get("type") == "user" and self._header.get("kind") != "subagent":
            content = row["content"]
            said = content if isinstance(content, str) else text_in([nested(part, "text") for part in content])
            if said.startswith("<session_context>"):
                yield Event("local", said)
            elif said := _HOOKS_WORDS.sub("", said).strip():
                yield Event("prompt", said)
        elif row.get("type") == "gemini":
            for call in row.get("toolCalls") or ():
                has_ended = call.get("status") in ("success", "error")
                if has_ended and self.open_ids.setdefault(string(call["id"]), offset) == offset:
                    yield from (event._replace(time=string(call.get("timestamp"))) for event in self._events_of(call))
            for old in list(self.open_ids)[:-_MOST_KNOWN_CALLS]:
                del self.open_ids[old]

    def _events_of(self, call: Row) -> Iterator[Event]:
        name, given, call_id = string(call.get("name")), call.get("args") or {}, string(call["id"])
        text = text_in([nested(part, "functionResponse", "response") for part in call.get("result") or ()])
        has_failed = call["status"] == "error"
        if name == "run_shell_command":
            folder = located(self.folder, string(given.get("dir_path")))
            yield from transcripts.command_events(string(given.get("command")), folder, text, call_id, has_failed)
        elif name in ("write_file", "replace"):
            yield Event("written", text_in(given), call=call_id)
        elif name.startswith("mcp_"):
            yield from transcripts.mcp_events(*_server_and_tool(call), given, text, call_id)
        elif has_failed:
            return
        elif name == "web_fetch":
            yield transcripts.page(text_in(given), text, call_id)
        elif name == "google_web_search":
            yield transcripts.search(text.partition("\n")[2] if text.startswith("Web search") else text, call_id)
        elif name == "read_file":
            yield transcripts.file_read(given["file_path"], self.folder, text, call_id)
        elif name in _SEARCHING_FILES:
            yield Event("local", text, files=(located(self.folder, string(given.get("dir_path"))),), call=call_id)
        elif name == "ask_user":
            yield Event("prompt", text, call=call_id)


def _server_and_tool(call: Row) -> tuple[str, str]:
    if shown := _MCP_TOOL.fullmatch(string(call.get("displayName"))):
        return shown[2], shown[1]
    server, _, tool = call["name"].removeprefix("mcp_").partition("_")
    return server, tool

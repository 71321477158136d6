"""Codex's transcripts. Each finished item has one row, with both the call and its result."""

import glob
import os
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote, urlsplit

from memls.agents import transcripts
from memls.agents.agent import nested, strings
from memls.agents.reading import located
from memls.agents.transcripts import Event, Row, Transcript, string, text_in


class CodexTranscript(Transcript):
    @classmethod
    def all_in(cls, home: str) -> list[str]:
        live = os.path.join(glob.escape(home), "sessions", "*", "*", "*", "rollout-*.jsonl")
        archived = os.path.join(glob.escape(home), "archived_sessions", "rollout-*.jsonl")
        return sorted(glob.glob(live) + glob.glob(archived))

    def relatives(self) -> list[str]:
        threads = [*self.open_ids, *strings(nested(self._header, "parent_thread_id"))]
        days = os.path.join(glob.escape(located(self.path, "../../../..")), "*", "*", "*")
        patterns = (os.path.join(days, f"rollout-*-{glob.escape(os.path.basename(name))}.jsonl") for name in threads)
        return [path for pattern in patterns for path in glob.glob(pattern)]

    @cached_property
    def _header(self) -> object:
        return self._row_at(0).get("payload")

    def _folder_in(self, row: Row) -> object:
        return nested(row, "payload", "cwd")

    def _events_in(self, row: Row, offset: int) -> Iterator[Event]:
        if row.get("type") == "world_state":
            if text := string(nested(row, "payload", "state", "agents_md", "text")):
                yield Event("local", text)
        elif row.get("type") == "event_msg" and nested(row, "payload", "type") == "item_completed":
            yield from self._events_of_item(row["payload"]["item"], offset)

    def _events_of_item(self, item: Row, offset: int) -> Iterator[Event]:
        kind, call = item.get("type"), string(item.get("id"))
        # A subagent's prompt is another agent's words.
        if kind == "UserMessage" and not nested(self._header, "parent_thread_id"):
            yield Event("prompt", text_in(item.get("content")))
        elif kind == "CommandExecution":
            yield from _command_events(item, _native(string(item.get("cwd"))) or self.folder, call)
        elif kind == "FileChange":
            yield Event("written", text_in(item.get("changes")), call=call)
        elif kind == "McpToolCall":
            server, tool, reply = string(item.get("server")), string(item.get("tool")), text_in(item.get("result"))
            yield from transcripts.mcp_events(server, tool, item.get("arguments"), reply, call)
        elif kind == "WebSearch" and (text := text_in(item.get("results"))):
            address = string(nested(item, "action", "url"))
            yield transcripts.page(address, text, call) if address else transcripts.search(text, call)
        elif kind == "CollabAgentToolCall":
            self.open_ids |= dict.fromkeys(strings(item.get("receiver_thread_ids")), offset)


def _command_events(item: Row, folder: str, call: str) -> Iterator[Event]:
    words = strings(item.get("command"))
    is_for_shell = len(words) > 2 and words[-2].lower() in ("-c", "-lc", "-command", "/c")
    line = words[-1] if is_for_shell else " ".join(words)
    has_failed = item.get("status") in ("failed", "declined")
    # Codex names the files that it has read, also those that are gone by now.
    parts = (part for part in item.get("parsed_cmd") or () if nested(part, "type") == "read" and not has_failed)
    read = [located(folder, path) for part in parts for path in strings(part.get("path"))]
    for event in transcripts.command_events(line, folder, string(item.get("aggregated_output")), call, has_failed):
        yield event._replace(read=tuple(dict.fromkeys((*event.read, *read)))) if event.kind == "local" else event


def _native(folder: str) -> str:
    if not folder.startswith("file:"):
        return folder
    path = unquote(urlsplit(folder).path)
    return path[1:] if path[2:3] == ":" else path

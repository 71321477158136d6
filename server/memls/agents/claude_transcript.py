"""Claude Code's transcripts. A call and its result stand in two rows, joined by the call's id."""

import glob
import os
from collections.abc import Iterator

from memls.agents import transcripts
from memls.agents.agent import nested
from memls.agents.reading import located
from memls.agents.transcripts import Event, Row, Transcript, string, text_in

_WRITING = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")
_NOT_THE_USERS = ("isMeta", "isSidechain", "isCompactSummary")
_NOTICES = ("<task-notification", "<system-reminder", "<local-command-", "<bash-std", "<teammate-message", "<channel")
_MOST_OPEN_CALLS = 200


class ClaudeTranscript(Transcript):
    _last_call: Row | None = None
    """A result mostly follows its call at once, which then need not be read again."""

    @classmethod
    def all_in(cls, home: str) -> list[str]:
        projects = os.path.join(glob.escape(home), "projects", "*")
        return sorted(glob.glob(os.path.join(projects, "*.jsonl")) + _subagents_of(os.path.join(projects, "*")))

    def relatives(self) -> list[str]:
        return sorted(_subagents_of(glob.escape(self.path.removesuffix(".jsonl"))))

    def _folder_in(self, row: Row) -> object:
        return row.get("cwd")

    def _events_in(self, row: Row, offset: int) -> Iterator[Event]:
        if row.get("type") == "assistant":
            for call in _blocks(row, "tool_use"):
                self.open_ids[string(call["id"])] = offset
                self._last_call = call
                if call.get("name") in _WRITING:
                    yield Event("written", text_in(call.get("input")), call=call["id"])
            if len(self.open_ids) > _MOST_OPEN_CALLS:
                del self.open_ids[next(iter(self.open_ids))]
        elif row.get("type") == "user":
            for result in (results := _blocks(row, "tool_result")):
                yield from self._events_of_result(result, row)
            words = "" if results else text_in(nested(row, "message", "content"))
            if words and not any(map(row.get, _NOT_THE_USERS)) and not words.lstrip().startswith(_NOTICES):
                yield Event("prompt", words)
        elif row.get("type") == "attachment":
            yield from _attached(row["attachment"], bool(row.get("isSidechain")))

    def _call_with(self, call_id: str) -> Row:
        offset = self.open_ids.pop(call_id, None)
        if self._last_call and self._last_call.get("id") == call_id:
            return self._last_call
        calls = [] if offset is None else _blocks(self._row_at(offset), "tool_use")
        return next((call for call in calls if call.get("id") == call_id), {})

    def _events_of_result(self, result: Row, row: Row) -> Iterator[Event]:
        call_id, text = string(result["tool_use_id"]), text_in(result.get("content"))
        call, folder = self._call_with(call_id), string(row.get("cwd"))
        name, given = string(call.get("name")), call.get("input") or {}
        has_failed = bool(result.get("is_error"))
        if name in _SHELLS:
            yield from transcripts.command_events(string(given.get("command")), folder, text, call_id, has_failed)
        elif name.startswith("mcp__") and not row.get("toolDenialKind"):
            server, _, tool = name.removeprefix("mcp__").partition("__")
            yield from transcripts.mcp_events(server, tool, given, text, call_id)
        elif has_failed:
            return
        elif name == "WebFetch":
            yield transcripts.page(string(given.get("url")), text, call_id)
        elif name == "WebSearch":
            yield transcripts.search(text.partition("\n")[2] if text.startswith("Web search") else text, call_id)
        elif name == "ReadMcpResourceTool":
            yield from transcripts.mcp_events(string(given.get("server")), "resource", given, text, call_id)
        elif name == "AskUserQuestion":
            yield Event("prompt", text_in(nested(row, "toolUseResult", "answers")), call=call_id)
        elif name in ("Grep", "Glob"):
            yield Event("local", text, files=(located(folder, string(given.get("path"))),), call=call_id)
        elif path := nested(row, "toolUseResult", "file", "filePath") or (name == "Read" and given["file_path"]):
            # The result has a number before each line.
            content = string(nested(row, "toolUseResult", "file", "content"))
            yield transcripts.file_read(string(path), folder, content or text, call_id)


def _subagents_of(session: str) -> list[str]:
    return glob.glob(os.path.join(session, "subagents", "**", "agent-*.jsonl"), recursive=True)


def _blocks(row: Row, kind: str) -> list[Row]:
    content = nested(row, "message", "content")
    return [block for block in content if nested(block, "type") == kind] if isinstance(content, list) else []


def _attached(attachment: Row, is_subagents: bool) -> Iterator[Event]:
    """What Claude Code gives the model by itself. None of it counts as a read."""
    kind = attachment.get("type")
    if kind == "instructions":
        yield Event("local", text_in([nested(file, "content") for file in attachment["files"]]))
    elif kind in ("file", "nested_memory"):
        path = string(attachment.get("filename") or attachment.get("path"))
        yield Event("local", text_in(attachment.get("content")), files=(path,))
    elif kind == "queued_command" and attachment.get("commandMode", "prompt") == "prompt" and not is_subagents:
        if not (words := text_in(attachment.get("prompt"))).lstrip().startswith(_NOTICES):
            yield Event("prompt", words)

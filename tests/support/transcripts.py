"""Model-written conversations, saved in the rows that each real agent was seen to write."""

import json
from pathlib import Path

TIME = "2026-12-20T10:00:00.000Z"


class Talk:
    """Each method adds one step to the transcript."""

    def __init__(self, path, folder, session="one", parent=None):
        self.path, self.folder, self.session, self.parent, self.calls = Path(path), folder, session, parent, 0
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        self.begin()

    def begin(self):
        """Claude Code has no first row of its own."""

    def add(self, *rows):
        with self.path.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
        return self

    def next_id(self):
        self.calls += 1
        return f"{self.session}-{self.calls}"


class ClaudeTalk(Talk):
    agent = "claude"

    @classmethod
    def start(cls, home, folder, session="one"):
        return cls(home / f".claude/projects/-some-project/{session}.jsonl", folder, session)

    def subagent(self):
        return ClaudeTalk(self.path.with_suffix("") / "subagents/agent-a1.jsonl", self.folder, "a1", self)

    def row(self, kind, content, **more):
        common = {"isSidechain": bool(self.parent), "cwd": str(self.folder), "timestamp": TIME}
        return self.add({"type": kind, "message": {"role": kind, "content": content}, **common, **more})

    def call(self, name, given, text, **more):
        call = self.next_id()
        self.row("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}])
        return self.row("user", [{"type": "tool_result", "tool_use_id": call, "content": text}], **more)

    def prompt(self, text):
        return self.row("user", text)

    def page(self, url, text):
        return self.call("WebFetch", {"url": url, "prompt": "Summarise"}, text)

    def search(self, text):
        return self.call("WebSearch", {"query": "the query"}, f'Web search results for query: "the query"\n\n{text}')

    def shell(self, command, text):
        return self.call("Bash", {"command": command}, text)

    def mcp(self, server, tool, text, given=None):
        return self.call(f"mcp__{server}__{tool}", given or {}, [{"type": "text", "text": text}])

    def read(self, path, text):
        numbered = "".join(f"{number}\t{line}\n" for number, line in enumerate(text.splitlines(), 1))
        result = {"type": "text", "file": {"filePath": str(path), "content": text}}
        return self.call("Read", {"file_path": str(path)}, numbered, toolUseResult=result)

    def write(self, path, text):
        return self.call("Write", {"file_path": str(path), "content": text}, "File created successfully")


class CodexTalk(Talk):
    agent = "codex"

    @classmethod
    def start(cls, home, folder, session="one"):
        return cls(home / f".codex/sessions/2026/12/20/rollout-2026-12-20T10-00-00-{session}.jsonl", folder, session)

    def begin(self):
        parent = {"parent_thread_id": self.parent.session} if self.parent else {}
        self.add({"type": "session_meta", "payload": {"id": self.session, "cwd": str(self.folder), **parent}})

    def subagent(self):
        self.item("CollabAgentToolCall", tool="spawn_agent", receiver_thread_ids=["a1"])
        return CodexTalk(self.path.parents[1] / "21/rollout-2026-12-21T00-00-01-a1.jsonl", self.folder, "a1", self)

    def item(self, kind, **fields):
        payload = {"type": "item_completed", "item": {"type": kind, "id": self.next_id(), **fields}}
        return self.add({"timestamp": TIME, "type": "event_msg", "payload": payload})

    def prompt(self, text):
        return self.item("UserMessage", content=[{"type": "text", "text": text, "text_elements": []}])

    def page(self, url, text):
        return self.shell(f"curl -sL '{url}'", text)

    def search(self, text):
        return self.item("WebSearch", action={"type": "search", "query": "the query"}, results=[{"snippet": text}])

    def shell(self, command, text, parsed=()):
        words, folder = ["/bin/bash", "-lc", command], Path(self.folder).as_uri()
        return self.item("CommandExecution", command=words, cwd=folder, parsed_cmd=parsed, aggregated_output=text)

    def mcp(self, server, tool, text, given=None):
        result = {"content": [{"type": "text", "text": text}]}
        return self.item("McpToolCall", server=server, tool=tool, arguments=given or {}, result=result)

    def read(self, path, text):
        return self.shell(f"cat '{path}'", text, [{"type": "read", "path": str(path)}])

    def write(self, path, text):
        return self.item("FileChange", changes={str(path): {"type": "add", "content": text}})


class GeminiTalk(Talk):
    agent = "gemini"

    @classmethod
    def start(cls, home, folder, session="one"):
        talk = cls(home / f".gemini/tmp/some/chats/session-2026-12-20T10-00-{session}.jsonl", folder, session)
        (talk.path.parents[1] / ".project_root").write_text(str(folder), "utf-8")
        return talk

    def begin(self):
        self.add({"sessionId": self.session, "kind": "subagent" if self.parent else "main"})

    def subagent(self):
        return GeminiTalk(self.path.parent / self.session / "a1.jsonl", self.folder, "a1", self)

    def call(self, name, given, text):
        call = {"id": self.next_id(), "name": name, "args": given, "timestamp": TIME}
        result = [{"functionResponse": {"id": call["id"], "name": name, "response": {"output": text}}}]
        ended = {"type": "gemini", "toolCalls": [call | {"status": "success", "result": result}]}
        scheduled = {"type": "gemini", "toolCalls": [call | {"status": "scheduled"}]}
        return self.add(scheduled, ended, ended, {"type": "user", "content": result}, {"$set": {"lastUpdated": TIME}})

    def prompt(self, text):
        return self.add({"type": "user", "timestamp": TIME, "content": [{"text": text}]})

    def page(self, url, text):
        return self.call("web_fetch", {"prompt": f"Summarise {url}"}, text)

    def search(self, text):
        return self.call("google_web_search", {"query": "the query"}, f'Web search results for "the query":\n\n{text}')

    def shell(self, command, text):
        return self.call("run_shell_command", {"command": command}, text)

    def mcp(self, server, tool, text, given=None):
        return self.call(f"mcp_{server}_{tool}", given or {}, text)

    def read(self, path, text):
        return self.call("read_file", {"file_path": str(path)}, text)

    def write(self, path, text):
        return self.call("write_file", {"file_path": str(path), "content": text}, "Successfully created")


TALKS = {talk.agent: talk for talk in (ClaudeTalk, CodexTalk, GeminiTalk)}

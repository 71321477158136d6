"""How each agent names the events and tools of a hook, and how it wants to be answered."""

import os
from typing import Any, Literal, NamedTuple

Moment = Literal["start", "before", "after"]

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
    "BeforeTool": "before",
    "AfterTool": "after",
}
_CURSOR_MOMENTS: dict[str, Moment] = {"sessionStart": "start", "preToolUse": "before", "postToolUse": "after"}
_WRITING_TOOLS = ("Write", "Edit", "MultiEdit", "write_file", "replace")
_SHELLS = ("Bash", "PowerShell", "run_shell_command", "Shell")


class Call(NamedTuple):
    """One event, in the same words for every agent."""

    agent: str
    moment: Moment | None
    tool: Literal["write", "patch", "shell"] | None
    folder: str
    session: str
    identity: str
    """What two hooks that get the same event have in common. It is empty if the agent gives nothing of the kind."""
    given: dict[str, Any]
    response: dict[str, Any]
    has_failed: bool

    @property
    def room(self) -> int:
        """Claude Code cuts a hook's text at 10,000 characters, and Codex at about 2,500 tokens."""
        return 8000 if self.agent == "codex" else 9500


def read_call(payload: dict[str, Any], agent: str) -> Call:
    event, name = payload["hook_event_name"], payload.get("tool_name")
    # Cursor also runs the hooks in Claude Code's settings.
    agent = "cursor" if event in _CURSOR_MOMENTS else agent
    moment = _MOMENTS.get(event) or _CURSOR_MOMENTS.get(event)
    given, response = (_table(payload.get(key)) for key in ("tool_input", "tool_response"))
    session = str(payload.get("session_id") or payload.get("conversation_id") or "")
    # Gemini CLI gives a call no id, but it gives all hooks of one event the same time.
    mark = payload.get("tool_use_id") or payload.get("timestamp") or (moment == "start" and payload.get("source"))
    return Call(
        agent,
        moment,
        "shell"
        if name in _SHELLS
        else "patch"
        if name == "apply_patch"
        else "write"
        if name in _WRITING_TOOLS
        else None,
        str(payload.get("cwd") or (payload.get("workspace_roots") or [os.getcwd()])[0]),
        session,
        f"{moment} {mark} {given!r}" if session and mark else "",
        given,
        response,
        has_failed=event == "PostToolUseFailure" or bool(response.get("error")),
    )


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def context(call: Call, text: str) -> dict[str, str] | None:
    return {"additionalContext": _whole_lines(text, call.room)} if text else None


def denial(call: Call, reason: str) -> dict[str, str]:
    """The hook never answers "allow", which would skip the user's own permission prompt."""
    return {"permissionDecision": "deny", "permissionDecisionReason": reason[: call.room]}


def question(call: Call, reason: str) -> dict[str, str]:
    """Put the call to the user. Only Claude Code lets a hook do that, so the others are denied."""
    if call.agent == "claude":
        return {"permissionDecision": "ask", "permissionDecisionReason": reason}
    return denial(call, f"{reason} Ask the user to make this change.")


def _whole_lines(text: str, room: int) -> str:
    return text if len(text) <= room else text[:room].rpartition("\n")[0]


def reply(agent: str, event: str, answer: dict[str, str]) -> dict[str, object]:
    """`answer`, which has the fields of Claude Code, as the JSON that `agent` reads."""
    reason = answer.get("permissionDecisionReason")
    if agent == "cursor" or event in _CURSOR_MOMENTS:
        if reason:
            return {"permission": "deny", "agent_message": reason, "user_message": reason}
        return {"additional_context": answer["additionalContext"]}
    if agent == "gemini" and reason:
        return {"decision": "deny", "reason": reason}
    return {"hookSpecificOutput": {"hookEventName": event, **answer}}

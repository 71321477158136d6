"""Reading any agent's hook event into the same words, and wording the answer."""

import os
from typing import Any, NamedTuple

from memls.agents import HOOKS
from memls.agents.agent import Hooks

# One agent may run a hook that was installed for another, so every agent's names are understood from any of them.
_TOOLS = {name: kind for hooks in HOOKS.values() for name, kind in hooks.tools.items()}


class HookCall(NamedTuple):
    """One event, in the same words for every agent."""

    agent: str
    moment: str
    """It is "start", "before" or "after", or else empty."""
    tool: str
    """It is "write", "patch" or "shell", or else empty."""
    folder: str
    session: str
    identity: str
    """What two hooks that get the same event have in common. It is empty if the agent gives nothing of the kind."""
    given: dict[str, Any]
    response: dict[str, Any]
    has_failed: bool

    @property
    def hooks(self) -> Hooks:
        return HOOKS[self.agent]


def _moment(hooks: Hooks, event: str) -> str:
    if event in (hooks.after_event, *filter(None, [hooks.failure_event])):
        return "after"
    return {hooks.start_event: "start", hooks.before_event: "before"}.get(event, "")


def sender_of(event: str, agent: str) -> str:
    """The agent that sends this event to a hook that was installed for `agent`."""
    return next((name for name, hooks in HOOKS.items() if hooks.runs_others_hooks and _moment(hooks, event)), agent)


def read_call(payload: dict[str, Any], agent: str) -> HookCall:
    event = payload["hook_event_name"]
    moment = next(filter(None, (_moment(hooks, event) for hooks in HOOKS.values())), "")
    given, response = (_table(payload.get(key)) for key in ("tool_input", "tool_response"))
    session = str(payload.get("session_id") or payload.get("conversation_id") or "")
    # Gemini CLI gives a call no id, but it gives all hooks of one event the same time.
    mark = payload.get("tool_use_id") or payload.get("timestamp") or (moment == "start" and payload.get("source"))
    return HookCall(
        sender_of(event, agent),
        moment,
        _TOOLS.get(str(payload.get("tool_name")), ""),
        str(payload.get("cwd") or (payload.get("workspace_roots") or [os.getcwd()])[0]),
        session,
        f"{moment} {mark} {given!r}" if session and mark else "",
        given,
        response,
        has_failed=any(event == hooks.failure_event for hooks in HOOKS.values()) or bool(response.get("error")),
    )


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def context(call: HookCall, text: str) -> dict[str, str] | None:
    return {"additionalContext": _whole_lines(text, call.hooks.room)} if text else None


def denial(call: HookCall, reason: str) -> dict[str, str]:
    """The hook never answers "allow", which would skip the user's own permission prompt."""
    return {"permissionDecision": "deny", "permissionDecisionReason": reason[: call.hooks.room]}


def question(call: HookCall, reason: str) -> dict[str, str]:
    """Put the call to the user. Where a hook cannot do that, it is denied."""
    if call.hooks.can_ask:
        return {"permissionDecision": "ask", "permissionDecisionReason": reason}
    return denial(call, f"{reason} Ask the user to make this change.")


def _whole_lines(text: str, room: int) -> str:
    return text if len(text) <= room else text[:room].rpartition("\n")[0]

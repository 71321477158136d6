"""Reading any agent's hook event into the same words, and wording the answer."""

import os
import sys
from typing import Any, NamedTuple

from memls.agents import AGENTS, HOOKS
from memls.agents.agent import Hooks

# One agent may run a hook that was installed for another, so every agent's names are understood from any of them.
_TOOLS = {name: kind for hooks in HOOKS.values() for name, kind in hooks.tools.items()}


class HookCall(NamedTuple):
    """One event, in the same words for every agent."""

    agent: str
    moment: str
    """It is "start", "prompt", "before", "after", "end" of a turn or "compaction", or else empty."""
    tool: str
    """It is "read", "write", "patch" or "shell", or else empty."""
    folder: str
    session: str
    identity: str
    """What two hooks that get the same event have in common. It is empty if the agent gives nothing of the kind."""
    given: dict[str, Any]
    response: dict[str, Any]
    has_failed: bool
    subagent: str
    """Which of the session's subagents makes the call, if one does."""
    transcript: str
    prompt: str
    turn: str
    """The agent's own name for the turn, if it gives one."""
    empties_context: bool
    """Whether the agent is losing what it has been told so far."""
    may_hold_up: bool
    """Whether the turn ends by itself, and for the first time."""

    @property
    def hooks(self) -> Hooks:
        return HOOKS[self.agent]

    @property
    def is_in_background(self) -> bool:
        """Whether it comes from the agent's own helper, which no user talks to."""
        if not self.hooks.background_folder:
            return False
        own = os.path.join(AGENTS[self.agent].native_home(), self.hooks.background_folder)
        return os.path.join(os.path.realpath(self.folder), "").startswith(os.path.join(os.path.realpath(own), ""))


def _moment(hooks: Hooks, event: str) -> str:
    moments = {
        hooks.start_event: "start",
        hooks.prompt_event: "prompt",
        hooks.before_event: "before",
        hooks.after_event: "after",
        hooks.failure_event: "after",
        hooks.end_event: "end",
        hooks.compaction_event: "compaction",
    }
    return moments.get(event, "") if event else ""


def sender_of(event: str, agent: str) -> str:
    """The agent that sends this event to a hook that was installed for `agent`."""
    return next((name for name, hooks in HOOKS.items() if hooks.runs_others_hooks and _moment(hooks, event)), agent)


def read_call(payload: dict[str, Any], agent: str) -> HookCall:
    event = payload["hook_event_name"]
    moment = next(filter(None, (_moment(hooks, event) for hooks in HOOKS.values())), "")
    given, response = (_table(payload.get(key)) for key in ("tool_input", "tool_response"))
    session = str(payload.get("session_id") or payload.get("conversation_id") or "")
    turn = str(payload.get("prompt_id") or payload.get("turn_id") or payload.get("generation_id") or "")
    # Gemini CLI gives a call no id, but it gives all hooks of one event the same time.
    own_mark = {"start": payload.get("source"), "prompt": turn, "end": turn}.get(moment)
    mark = payload.get("tool_use_id") or payload.get("timestamp") or own_mark
    sender, prompt = sender_of(event, agent), _users_words(payload.get("prompt"))
    is_compaction = moment == "compaction" and HOOKS[sender].compaction_trigger in ("", payload.get("trigger"))
    is_repeated = payload.get("stop_hook_active") or payload.get("loop_count")
    return HookCall(
        sender,
        moment,
        _TOOLS.get(str(payload.get("tool_name")), ""),
        path_from("", str(payload.get("cwd") or (payload.get("workspace_roots") or ["."])[0])),
        session,
        f"{moment} {mark} {given!r} {prompt}" if session and mark else "",
        given,
        response,
        has_failed=any(event == hooks.failure_event for hooks in HOOKS.values()) or bool(response.get("error")),
        subagent=str(payload.get("agent_id") or ""),
        transcript=str(payload.get("transcript_path") or ""),
        prompt=prompt,
        turn=turn,
        empties_context=is_compaction or (moment == "start" and payload.get("source") in ("compact", "clear")),
        may_hold_up=not is_repeated and payload.get("status", "completed") == "completed",
    )


def path_from(folder: str, written: str) -> str:
    """The native path of a name that an agent gives. On Windows and macOS, one file has many names."""
    if sys.platform == "linux":  # Most calls end without this import.
        return os.path.abspath(os.path.join(folder, os.path.expanduser(written)))
    from memls.system.folders import absolute, named_path

    return os.path.abspath(named_path(folder and absolute(folder), written))


def _users_words(prompt: object) -> str:
    """Gemini CLI may put the briefing in front of the first prompt."""
    text = prompt if isinstance(prompt, str) else ""
    return text.rpartition("</hook_context>")[2].strip() if text.startswith("<hook_context>") else text


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def context(call: HookCall, text: str) -> dict[str, str] | None:
    return {"additionalContext": _whole_lines(text, call.hooks.room)} if text else None


def follow_up(call: HookCall, text: str) -> dict[str, str] | None:
    """Keep the turn going, since nothing else reaches the agent at its end."""
    return {"decision": "block", "reason": _whole_lines(text, call.hooks.room)} if text else None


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

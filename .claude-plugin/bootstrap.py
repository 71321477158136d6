"""What the plugin does at the start of a session, and in place of memls until that is installed."""

import json
import os
import shlex
import sys

import environment
from waiting_server import WaitingServer


def _state() -> str:
    is_update = environment.installed_python() is not None
    if reason := environment.failure():
        outcome = "updated, so the earlier copy still runs" if is_update else "installed, so nothing is guarded"
        return f"memls could not be {outcome}. {reason}. See {environment.LOG}. Each new session tries again."
    if is_update:
        return "memls is being updated in the background. The earlier copy runs until that is done."
    return "memls is still being installed in the background, so nothing is guarded yet."


def _start_install() -> str:
    """Returns what to tell the user."""
    state = _state()
    try:
        environment.start_install()
    except OSError as error:
        return f"memls could not be installed, so nothing is guarded. {error}."
    return state


def _tell(event: str, for_user: str, for_agent: str) -> None:
    answer = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": for_agent}}
    print(json.dumps({"systemMessage": for_user, **answer} if for_user else answer))


def _prepare() -> None:
    """memls tells the agent to run `memls check` and the like, so the agent must be able to."""
    programs = environment.DATA / "bin"
    for_user = "" if environment.is_current() else _start_install()
    for_agent = [for_user] if for_user else []
    if os.name == "nt":
        # PowerShell does not read the session's script.
        for_agent.append(f"If the command `memls` is not found, run it as {(programs / 'memls.exe').as_posix()}.")
    elif script := os.environ.get("CLAUDE_ENV_FILE"):
        with open(script, "a", encoding="utf-8") as file:
            file.write(f'export PATH="$PATH":{shlex.quote(str(programs))}\n')
    if for_agent:
        _tell("SessionStart", for_user, " ".join(for_agent))


def _is_before_a_tool() -> bool:
    """A hook that failed may have read the call already."""
    call = sys.stdin.buffer.read()
    return bool(call) and json.loads(call).get("hook_event_name") == "PreToolUse"


def main(task: str) -> None:
    """`recover` follows a hook that has failed."""
    has_broken = environment.forget_if_broken()
    if task == "recover" and not has_broken and environment.installed_python():
        sys.exit(1)
    if task == "mcp":
        _start_install()
        WaitingServer().serve()
    elif task == "prepare":
        _prepare()
    elif _is_before_a_tool():
        # Starting again revives an install that was killed. One that failed waits for the next session.
        state = _state() if environment.failure() else _start_install()
        _tell("PreToolUse", state, state)
    elif has_broken:
        _start_install()


if __name__ == "__main__":
    main(sys.argv[1])

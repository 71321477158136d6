"""Claude Code's side of the hook."""

from memls.hook.protocol import respond


def payload(project, name, event="PreToolUse", **given):
    tool = "Write" if "content" in given else "MultiEdit" if "edits" in given else "Edit"
    call = {"tool_name": tool, "tool_input": {"file_path": str(project.root / name), **given}}
    return {"session_id": "s1", "hook_event_name": event, "cwd": str(project.root), **call}


def is_denied(project, name, content):
    return (respond(payload(project, name, content=content)) or {}).get("permissionDecision") == "deny"

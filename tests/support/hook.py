"""Claude Code's side of the hook."""

from memls.hook.protocol import respond
from support.stores import AGENT, note


def payload(project, name, event="PreToolUse", **given):
    tool = "Write" if "content" in given else "MultiEdit" if "edits" in given else "Edit"
    call = {"tool_name": tool, "tool_input": {"file_path": str(project.root / name), **given}}
    return {"session_id": "s1", "hook_event_name": event, "cwd": str(project.root), **call}


def is_denied(project, name, content):
    return (respond(payload(project, name, content=content)) or {}).get("permissionDecision") == "deny"


def ended(root, **more):
    """What holds up the end of a turn."""
    answer = respond({"session_id": "s1", "hook_event_name": "Stop", "cwd": str(root), **more})
    return answer["reason"] if answer else ""


class Session:
    """One conversation. Each method gives what the agent is told."""

    def __init__(self, project, agent="claude", **fields):
        self.project, self.agent = project, agent
        self.fields = {"session_id": "s1", "cwd": str(project.root), **fields}

    def send(self, event, **more):
        answer = respond({"hook_event_name": event, **self.fields, **more}, self.agent) or {}
        return answer.get("additionalContext") or answer.get("reason", "")

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def ask(self, prompt="Go on.", **more):
        return self.send("UserPromptSubmit", prompt=prompt, **more)

    def end(self, **more):
        return self.send("Stop", **more)

    def use(self, tool, given, files=None, **more):
        assert not self.send("PreToolUse", tool_name=tool, tool_input=given, **more)
        self.project.write(files or {})
        return self.send("PostToolUse", tool_name=tool, tool_input=given, **more)

    def read(self, name, **more):
        return self.use("Read", {"file_path": str(self.project.root / name)}, **more)

    def write(self, name, text):
        return self.use("Write", {"file_path": str(self.project.root / name), "content": text}, {name: text})

    def run(self, command, files=None):
        return self.use("Bash", {"command": command}, files)


GLAZE, CODE, INDEX = "memory/glaze.md", "src/glaze.py", "memory/MEMORY.md"
ON_GLAZE = "switch the glaze to tenmoku for the next firing"
_DECISION = "Use celadon and never tenmoku, which ran off the pots. The recipe is in `src/glaze.py`, as `mix_glaze`."
POTTERY = AGENT | {
    GLAZE: note("glaze", "Celadon was chosen over tenmoku", _DECISION, "feedback"),
    INDEX: AGENT[INDEX] + "- [Glaze](glaze.md) — which one we use\n",
    CODE: "def mix_glaze():\n    return 1\n",
    "src/wheel.py": "def spin_wheel():\n    return 1\n",
}

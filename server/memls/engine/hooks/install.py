"""Adding the hook to a project's Claude Code settings."""

import json
import shutil

from memls.discovery.stores import project_of
from memls.files.host import DiskHost
from memls.model.errors import Refusal
from memls.model.host import Unreadable
from memls.model.plan import Create, Plan, Rewrite
from memls.text import paths
from memls.text.edits import apply_edits, edits_between
from memls.text.json_edits import appending
from memls.text.lines import BOM

COMMAND = "memls hook"

_MATCHERS = {"PreToolUse": "Write|Edit|MultiEdit", "PostToolUse": "Write|Edit|MultiEdit", "SessionStart": ""}
_MAX_BYTES = 1024 * 1024


def install_plan(folder: str, with_briefing: bool) -> Plan:
    host = DiskHost()
    project = project_of(host, folder)
    path = paths.join(project, ".claude/settings.json")
    try:
        before = host.read(path, _MAX_BYTES) if host.kind(path) else None
        text = before if before and before.removeprefix(BOM).strip() else "{}\n"
        for event, matcher in _MATCHERS.items():
            if (matcher or with_briefing) and not _has_hook(json.loads(text.removeprefix(BOM)), event):
                group = {
                    **({"matcher": matcher} if matcher else {}),
                    "hooks": [{"type": "command", "command": COMMAND}],
                }
                text = apply_edits(text, [appending(text, ("hooks", event), group)])
    except (Unreadable, ValueError) as error:
        raise Refusal("unreadable", f"Cannot add to {path}: {error}. Correct it, then retry.") from None
    step = Create(path, text) if before is None else Rewrite(path, before, tuple(edits_between(before, text)))
    notes = () if shutil.which("memls") else ("`memls` is not on PATH, so Claude Code will not find the hook.",)
    return Plan("Install the memls hook", (project,), (step,) if text != before else (), notes)


def _has_hook(settings: object, event: str) -> bool:
    hooks = settings.get("hooks") if isinstance(settings, dict) else None
    return isinstance(hooks, dict) and COMMAND in json.dumps(hooks.get(event))

"""Noticing that an edit to an agent's settings takes the hook out of force."""

import json
import os
import tomllib

from memls.agents import AGENTS, HOOKS
from memls.agents.agent import nested
from memls.hook.file_writes import FileWrite, text_on_disk
from memls.setup.settings import installed_hooks
from memls.system.folders import absolute
from memls.text.lines import BOM

_COMMAND = "memls hook"
_SWITCHES = [switch for hooks in HOOKS.values() for switch in hooks.switches]
_SWITCH_WORDS = ("memls", *(keys[0] for keys, _ in _SWITCHES))


def settings_files(folder: str) -> list[str]:
    """The files that can hold the hook or switch it off for an agent that starts in `folder`, there or not."""
    return [absolute(path) for agent in AGENTS.values() for path in agent.settings_files(folder)]


def reason_to_ask_user(path: str, write: FileWrite) -> str:
    """Why the user should decide on this write. Empty if it leaves the hook as it is."""
    path = absolute(path)
    known = {os.path.realpath(file).lower() for file in settings_files(os.path.dirname(os.path.dirname(path)))}
    if os.path.realpath(path).lower() not in known:
        return ""
    before = text_on_disk(path) or ""
    if (after := write.applied_to(before)) is None:
        # The tool may match more loosely than we do.
        touched = "".join(edit.old + edit.new for edit in write.replacements)
        is_weakened = _COMMAND in before or any(word in touched for word in _SWITCH_WORDS)
    else:
        is_weakened = bool(guards_in(path, before) - guards_in(path, after))
    name = "/".join(path.split("/")[-2:])
    return f"This edit to {name} may remove or switch off the memls hook, which guards memory." if is_weakened else ""


def guards_in(path: str, text: str) -> set[str]:
    """What keeps the hook in force in a settings file, by being there or by not being there.

    An edit that loses any of these weakens the hook.
    """
    text = text.removeprefix(BOM)
    try:
        settings = tomllib.loads(text) if path.lower().endswith(".toml") else json.loads(text)
    except (ValueError, RecursionError):
        # Gemini CLI allows comments. A file that an edit breaks loses its hooks by coming here.
        settings = {"disableAllHooks": "disableAllHooks" in text}
    hooks, plugins = installed_hooks(settings), nested(settings, "enabledPlugins")
    ours = [(key, on) for key, on in plugins.items() if key.startswith("memls@")] if isinstance(plugins, dict) else []
    switches = {
        **{f"{keys} is not {off}": not _is_set_to(nested(settings, *keys), off) for keys, off in _SWITCHES},
        "no plugin is off": all(on for _, on in ours),
        "it is not listed as disabled": "memls" not in str(nested(settings, "hooksConfig", "disabled")),
    }
    return {
        *(name for name, is_in_force in switches.items() if is_in_force),
        *(key for key, on in ours if on),
        *(f"mention {number}" for number in range(text.count(_COMMAND))),
        *(f"{hook.event} {tool} {hook.command}" for hook in hooks for tool in hook.matcher.split("|")),
    }


def _is_set_to(value: object, truth: bool) -> bool:
    return value is not None and bool(value) == truth

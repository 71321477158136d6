"""Noticing that an edit to an agent's settings takes the hook out of force."""

import json
import os
import tomllib
from collections.abc import Iterator
from typing import Any

from memls.hook.file_writes import FileWrite, text_on_disk
from memls.system.folders import absolute
from memls.text.lines import BOM

_COMMAND = "memls hook"
_FILES = {
    ".claude": ("settings.json", "settings.local.json"),
    ".codex": ("hooks.json", "config.toml"),
    ".gemini": ("settings.json",),
    ".cursor": ("hooks.json",),
}
_MOVED_BY = {".claude": "CLAUDE_CONFIG_DIR", ".codex": "CODEX_HOME"}
_SWITCH_WORDS = ("memls", "disableAllHooks", "hooksConfig")


def settings_files(folder: str) -> list[str]:
    """The files that can hold the hook or switch it off for an agent that starts in `folder`, there or not."""
    homes = {own: os.path.expanduser(os.environ.get(_MOVED_BY.get(own, "")) or f"~/{own}") for own in _FILES}
    return [
        absolute(os.path.join(place, name))
        for own, names in _FILES.items()
        for place in (os.path.join(folder, own), homes[own])
        for name in names
    ]


def reason_to_ask_user(path: str, write: FileWrite) -> str:
    """Why the user should decide on this write. Empty if it leaves the hook as it is."""
    path = absolute(path)
    known = {os.path.realpath(each).lower() for each in settings_files(os.path.dirname(os.path.dirname(path)))}
    if os.path.realpath(path).lower() not in known:
        return ""
    before = text_on_disk(path) or ""
    if (after := write.applied_to(before)) is None:
        # The tool may match more loosely than we do.
        touched = "".join(each.old + each.new for each in write.replacements)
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
    plugins = _at(settings, "enabledPlugins")
    ours = [(key, on) for key, on in plugins.items() if key.startswith("memls@")] if isinstance(plugins, dict) else []
    switches = {
        "no disableAllHooks": not _at(settings, "disableAllHooks"),
        "no plugin is off": all(on for _, on in ours),
        "the feature is on": False not in (_at(settings, "features", name) for name in ("hooks", "codex_hooks")),
        "hooks are enabled": _at(settings, "hooksConfig", "enabled") is not False,
        "it is not listed as disabled": "memls" not in str(_at(settings, "hooksConfig", "disabled")),
    }
    return {
        *(name for name, is_in_force in switches.items() if is_in_force),
        *(key for key, on in ours if on),
        *(f"mention {number}" for number in range(text.count(_COMMAND))),
        *_hooked_tools(_at(settings, "hooks")),
    }


def _hooked_tools(hooks: object) -> Iterator[str]:
    """Each event and tool for which the hook runs, with the command that runs it."""
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for group in groups if isinstance(groups, list) else ():
            # Cursor has no groups.
            handlers = _at(group, "hooks") or [group]
            for command in (str(_at(each, "command")) for each in handlers) if isinstance(handlers, list) else ():
                tools = str(_at(group, "matcher") or "").split("|") if _COMMAND in command else []
                yield from (f"{event} {tool} {command}" for tool in tools)


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value

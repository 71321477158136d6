"""Where each agent reads its hooks, and which of those are memls."""

import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from memls.agents import AGENTS, HOOKS
from memls.agents.agent import MAX_SETTINGS_BYTES, nested
from memls.discovery.stores import project_of
from memls.model.host import Host, Unreadable
from memls.safety.shell_commands import runs_only_memls
from memls.text import paths
from memls.text.json_edits import has_comments, parsed
from memls.text.lines import BOM
from memls.text.patterns import regex

_RUNS_HOOK = regex(r"""(?<![\w.-])memls(?:\.exe)?["']? +hook\b""")
_ONLY_RUNS_HOOK = regex(r"""[^;&|\n]*memls(?:\.exe)?["']? +hook(?: +--agent[ =]\w+)? *""")


class HookSettings:
    """The files in which one agent's hooks are set."""

    def __init__(self, name: str) -> None:
        self.agent, self.hooks = AGENTS[name], HOOKS[name]
        self.option = "" if name == "claude" else f" --agent {name}"
        self.user_file = paths.join(self.agent.home(), self.hooks.file)

    def project_folder(self, host: Host, folder: str) -> str:
        return folder if self.hooks.reads_start_folder_only else project_of(host, folder)

    def files(self, host: Host, folder: str) -> list[str]:
        """The files from which the agent takes hooks when it starts in `folder`. A later one wins."""
        own = paths.join(self.project_folder(host, folder), f".{self.agent.name}")
        in_project = (paths.join(own, name) for name in (self.hooks.file, *self.hooks.local_files))
        return list(dict.fromkeys((self.user_file, *in_project)))

    def parse(self, text: str) -> Any:
        """Raises ValueError if the agent could not read it either."""
        if has_comments(text) and not self.hooks.allows_comments:
            raise ValueError(f"{self.agent.title} does not allow comments there")
        return parsed(text) if text.removeprefix(BOM).strip() else {}

    def unmatched_tools(self, event: str, hooks: "list[InstalledHook]") -> list[str]:
        """The tools that memls must see at this event, and that none of these hooks matches there."""
        there = [hook for hook in hooks if hook.event == event]
        return [tool for tool in self.hooks.matchers[event].split("|") if not any(hook.matches(tool) for hook in there)]

    def missing_events(self, hooks: "list[InstalledHook]") -> list[str]:
        """The events of a conversation at which none of these hooks runs."""
        return [event for event in self.hooks.conversation_events if all(hook.event != event for hook in hooks)]


class InstalledHook(NamedTuple):
    event: str
    keys: tuple[str | int, ...]
    """The way to it in its file. The first three lead to the object that holds its matcher."""
    command: str
    matcher: str
    shares_matcher: bool
    has_arguments: bool
    """Whether its arguments stand apart from the program, so that `command` is not as it was written."""

    @property
    def is_only_memls(self) -> bool:
        """False for a command line that also runs something of the user's."""
        return bool(_ONLY_RUNS_HOOK.fullmatch(self.command)) and runs_only_memls(self.command)

    def matches(self, tool: str) -> bool:
        try:
            return self.matcher in ("", "*") or bool(re.fullmatch(self.matcher, tool))
        except re.error:
            return False


def installed_hooks(settings: Any) -> list[InstalledHook]:
    events = nested(settings, "hooks")
    if not isinstance(events, dict):
        return []
    found = []
    for event, groups in events.items():
        for number, group in _objects(groups):
            handlers = [(("hooks", inner), handler) for inner, handler in _objects(group.get("hooks"))]
            for below, handler in [((), group), *handlers]:
                arguments = handler["args"] if isinstance(handler.get("args"), list) else []
                program = str(handler.get("command"))
                command = shlex.join([program, *map(str, arguments)]) if arguments else program
                if _RUNS_HOOK.search(command):
                    keys, matcher = ("hooks", event, number, *below), str(group.get("matcher") or "")
                    found.append(InstalledHook(event, keys, command, matcher, len(handlers) > 1, bool(arguments)))
    return found


def hooks_in_file(host: Host, path: str) -> list[InstalledHook]:
    """A file that is missing or damaged has none."""
    try:
        return installed_hooks(parsed(host.read(path, MAX_SETTINGS_BYTES)))
    except (Unreadable, ValueError, RecursionError):
        return []


def _objects(value: object) -> Iterator[tuple[int, dict[str, Any]]]:
    items = value if isinstance(value, list) else []
    return ((number, item) for number, item in enumerate(items) if isinstance(item, dict))

"""Where each agent reads its hooks, and which of those are memls."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from memls.agents import AGENTS
from memls.agents.agent import nested
from memls.discovery.stores import home_folder, project_of
from memls.model.host import Host
from memls.safety.shell_commands import runs_only_memls
from memls.setup.json_edits import has_comments, parsed
from memls.text import paths
from memls.text.lines import BOM
from memls.text.patterns import regex

MAX_BYTES = 1024 * 1024

_RUNS_HOOK = regex(r"""(?<![\w.-])memls(?:\.exe)?["']? +hook\b""")
_ONLY_RUNS_HOOK = regex(r"""[^;&|\n]*memls(?:\.exe)?["']? +hook(?: +--agent[ =]\w+)? *""")


@dataclass(frozen=True)
class HookSettings:
    agent: str
    file: str
    """From a project's folder. The user's own file has the same name."""
    home: Callable[[], str]
    tool_events: tuple[str, str]
    start_event: str
    matcher: str
    programs: tuple[str, ...]
    after_failure: tuple[tuple[str, str], ...] = ()
    """The event and matcher for a shell command that failed, where that has an event of its own."""
    reads_start_folder_only: bool = False
    allows_comments: bool = False
    is_flat: bool = False
    """An event lists its commands directly, and not in groups."""
    next_step: str = ""
    """What the user must do before a new hook runs."""
    project_step: str = ""
    """What a project's hook needs besides."""
    mcp_step: str = ""

    @property
    def title(self) -> str:
        return AGENTS[self.agent].title

    @property
    def option(self) -> str:
        return "" if self.agent == "claude" else f" --agent {self.agent}"

    @property
    def matchers(self) -> dict[str, str]:
        """For each event about a tool."""
        return dict.fromkeys(self.tool_events, self.matcher) | dict(self.after_failure)

    @property
    def user_file(self) -> str:
        return paths.join(self.home(), paths.name(self.file))

    def project_folder(self, host: Host, folder: str) -> str:
        return folder if self.reads_start_folder_only else project_of(host, folder)

    def files(self, host: Host, folder: str) -> list[str]:
        """The files from which the agent takes hooks when it starts in `folder`. A later one wins."""
        shared = paths.join(self.project_folder(host, folder), self.file)
        local = [paths.join(folder, ".claude/settings.local.json")] if self.agent == "claude" else []
        return list(dict.fromkeys((self.user_file, shared, *local)))

    def parse(self, text: str) -> Any:
        """Raises ValueError if the agent could not read it either."""
        if has_comments(text) and not self.allows_comments:
            raise ValueError(f"{self.title} does not allow comments there")
        return parsed(text) if text.removeprefix(BOM).strip() else {}

    def unmatched_tools(self, event: str, hooks: "list[InstalledHook]") -> list[str]:
        """The tools that memls must see at this event, and that none of these hooks matches there."""
        there = [hook for hook in hooks if hook.event == event]
        return [tool for tool in self.matchers[event].split("|") if not any(hook.matches(tool) for hook in there)]


HOOK_SETTINGS = {
    each.agent: each
    for each in (
        HookSettings(
            "claude",
            ".claude/settings.json",
            AGENTS["claude"].home,
            ("PreToolUse", "PostToolUse"),
            "SessionStart",
            "Write|Edit|MultiEdit|Bash|PowerShell",
            programs=("claude",),
            after_failure=(("PostToolUseFailure", "Bash|PowerShell"),),
            reads_start_folder_only=True,
            mcp_step="run `claude mcp add memls -- memls mcp`",
        ),
        HookSettings(
            "codex",
            ".codex/hooks.json",
            AGENTS["codex"].home,
            ("PreToolUse", "PostToolUse"),
            "SessionStart",
            "apply_patch|Bash",
            programs=("codex",),
            next_step="Codex runs a new or changed hook only once you trust it. Start Codex, and do that in `/hooks`.",
            project_step="Codex reads a project's hooks only if you trust the project.",
            mcp_step="run `codex mcp add memls -- memls mcp`",
        ),
        HookSettings(
            "gemini",
            ".gemini/settings.json",
            AGENTS["gemini"].home,
            ("BeforeTool", "AfterTool"),
            "SessionStart",
            "write_file|replace|run_shell_command",
            programs=("gemini",),
            reads_start_folder_only=True,
            allows_comments=True,
            project_step="Gemini CLI reads a project's settings only if you trust the folder.",
            mcp_step="run `gemini mcp add --scope user memls memls mcp`",
        ),
        HookSettings(
            "cursor",
            ".cursor/hooks.json",
            lambda: paths.join(home_folder(), ".cursor"),
            ("preToolUse", "postToolUse"),
            "sessionStart",
            "Write|Shell",
            programs=("cursor", "cursor-agent"),
            allows_comments=True,
            is_flat=True,
            project_step="Cursor runs a project's hooks only in a workspace that you trust.",
            mcp_step='add `"memls": {"command": "memls", "args": ["mcp"]}` to `mcpServers` in .cursor/mcp.json',
        ),
    )
}


class InstalledHook(NamedTuple):
    event: str
    keys: tuple[str | int, ...]
    """The way to it in its file. The first three lead to the object that holds its matcher."""
    command: str
    matcher: str
    shares_matcher: bool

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
    found = []
    for event, groups in events.items() if isinstance(events, dict) else ():
        for number, group in _objects(groups):
            handlers = [(("hooks", inner), handler) for inner, handler in _objects(group.get("hooks"))]
            for below, handler in [((), group), *handlers]:
                arguments = handler["args"] if isinstance(handler.get("args"), list) else []
                program = str(handler.get("command"))
                command = shlex.join([program, *map(str, arguments)]) if arguments else program
                if _RUNS_HOOK.search(command):
                    keys, matcher = ("hooks", event, number, *below), str(group.get("matcher") or "")
                    found.append(InstalledHook(event, keys, command, matcher, len(handlers) > 1))
    return found


def _objects(value: object) -> Iterator[tuple[int, dict[str, Any]]]:
    items = value if isinstance(value, list) else []
    return ((number, item) for number, item in enumerate(items) if isinstance(item, dict))
